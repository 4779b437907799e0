"""Writes a starting world as a TOML scenario. The map can go in a separate file, for Tiled."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli_w
from msgspec import Struct, structs, to_builtins

from pbem.core.ruleset import AnyRuleset, Seat
from pbem.core.scenario import ROCK, read_level, size_of
from pbem.loading.rulesets import load_rules
from pbem.loading.scenarios import scenarios_of, tiles_beside
from pbem.loading.tiled import LEVELS, TileSet, write_tmx
from pbem.loading.toml_files import Data
from pbem.report.maps.tile_set import draw_tile_set

_HEADING = """\
# A scenario for pbem. Places are "column,row", counted from 0 at the top left.
# Play it with: pbem new GAME --scenario FILE

"""


def scenario_files(
    ruleset: AnyRuleset, state: Any, seats: Sequence[Seat], path: Path, **heading: str
) -> dict[Path, bytes]:
    """Converts a state to a scenario, and returns {path: contents} for the files to be saved.

    `heading` holds the scenario's title and introduction.
    """
    described = structs.replace(scenarios_of(ruleset).describe(state, seats), **heading)
    changes = _changes(load_rules(ruleset), scenarios_of(ruleset).as_written(state.rules))
    settings = changes.pop("settings", {})
    data = to_builtins(structs.replace(described, settings=settings, rules=changes), str_keys=True)
    files = {}
    if path.suffix.lower() == ".tmx":
        files = _tiled_files(ruleset, state, described.map, path)
        kept = {key: value for key, value in data["map"].items() if key not in ("legend", *LEVELS)}
        data["map"], path = {"tiled": path.name, **kept}, path.with_suffix(".toml")
    return {path: (_HEADING + tomli_w.dumps(data, multiline_strings=True)).encode(), **files}


def _changes(old: Any, new: Any) -> Data:
    """Compares two sets of rule tables, and returns the parts of `new` that differ from `old`."""
    before, after = (structs.asdict(t) if isinstance(t, Struct) else t for t in (old, new))
    # A removed entry is written as `enabled = false`.
    gone = [key for key, value in before.items() if key not in after and hasattr(value, "enabled")]
    return {key: {"enabled": False} for key in gone} | {
        key: _changes(before[key], value) if _both_tables(before.get(key), value) else _plain(value)
        for key, value in after.items()
        if value != before.get(key) and value is not None
    }


def _both_tables(old: Any, new: Any) -> bool:
    return isinstance(old, dict | Struct) and isinstance(new, dict | Struct)


def _plain(value: Any) -> Any:
    """Converts a value to plain dicts and lists."""
    value = to_builtins(value, str_keys=True)
    if isinstance(value, dict):
        # TOML has no null.
        return {key: _plain(each) for key, each in value.items() if each is not None}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def _tiled_files(ruleset: AnyRuleset, state: Any, drawn: Any, path: Path) -> dict[Path, bytes]:
    assert ruleset.world_picture, "a ruleset with maps draws them"
    picture = ruleset.world_picture(state)
    hexes, image = picture.grid == "hexes", tiles_beside(path)
    png, *size = draw_tile_set(list(picture.terrains.values()), hexes=hexes)
    names = [terrain.name for terrain in picture.terrains.values()]
    levels = {
        name: read_level(drawn, name, [*names, ROCK]) if getattr(drawn, name) else {}
        for name in LEVELS
        if hasattr(drawn, name)
    }
    width, height = size_of(levels[LEVELS[0]])
    tiles = TileSet(image.name, names, size[0], size[1], hexes)
    return {path: write_tmx(levels, width, height, tiles), image: png}
