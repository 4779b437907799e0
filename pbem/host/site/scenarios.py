"""Reads, copies and writes the scenario files of a site's games.

Once a game starts, its scenario is read from the database instead of the file.
"""

from collections.abc import Mapping
from pathlib import Path

from pbem.host.site import memos
from pbem.host.site.files import write_private
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import GameSettings, game_file, load_game_settings
from pbem.host.site.site import Site
from pbem.loading.scenarios import ScenarioFile, read_scenario, recorded_scenario, tiles_beside
from pbem.store.games import Game

SCENARIO_FILE = "scenario.toml"


def scenario_file(folder: Path, game: str, name: str = SCENARIO_FILE) -> Path:
    return game_file(folder, game).parent / name


def scenario_before_start(site: Site, game: Game, settings: GameSettings) -> ScenarioFile | None:
    """Reads the scenario file that game.toml names, or returns None if it names none."""
    if not settings.scenario:
        return None
    scenario = read_scenario(scenario_file(site.folder, game.name, settings.scenario))
    scenario.require_ruleset(game.ruleset)
    return scenario


def scenario_on_record(site: Site, game: Game) -> ScenarioFile | None:
    text = memos.SCENARIO.get(site.store, game.name)
    return recorded_scenario(text) if text else None


def record_scenario(site: Site, game: Game, scenario: ScenarioFile | None) -> None:
    memos.SCENARIO.set(site.store, scenario.record if scenario else "", game.name)


def copy_scenario(site: Site, game: str, scenario: ScenarioFile, name: str) -> None:
    """Copies a scenario into a new game's folder, along with any Tiled map and tiles."""
    settings = game_file(site.folder, game)
    if settings.exists() and load_game_settings(site.folder, game).scenario != name:
        raise Refusal("scenario_not_named", path=settings, file=name)
    files = {name: f"{scenario.text}\n".encode()}
    if tiled := scenario.tiled:
        files[tiled.name] = tiled.read_bytes()
        if (tiles := tiles_beside(tiled)).is_file() and not tiles.is_symlink():
            files[tiles.name] = tiles.read_bytes()
    write_new_files({scenario_file(site.folder, game, n): data for n, data in files.items()})


def write_new_files(files: Mapping[Path, bytes]) -> None:
    """Writes a scenario's files, but refuses if that would overwrite different contents."""
    for path, data in files.items():
        if path.is_file() and path.read_bytes() not in (b"", data):
            raise Refusal("scenario_exists", path=path)
    for path, data in files.items():
        write_private(path, data)
