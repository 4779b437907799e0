"""Reads a scenario, reports its mistakes by line number, and adapts a ruleset to play it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pbem.core.dice import Dice, seed_from_number
from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.ruleset import AnyRuleset, Scenarios, Seat, Seats, Wish
from pbem.core.scenario import Mistake, Scenario
from pbem.core.seating import seat_from_list
from pbem.core.text import split_lines, tidy
from pbem.loading.rulesets import find_ruleset, installed, load_rules, tables_folder
from pbem.loading.toml_files import (
    Data,
    UnknownKey,
    convert,
    folded,
    overlay,
    parse_toml,
    read_text,
)
from pbem.loading.toml_lines import DEEPEST_KEY, Lines, line_of_long_key

LARGEST_SCENARIO = 2_000_000  # bytes
TILED_SUFFIXES = (".tmx", ".tmj")


def scenarios_of(ruleset: AnyRuleset) -> Scenarios:
    if not ruleset.scenarios:
        raise PbemError(
            f"{ruleset.title} has no scenarios. Change its tables in game.toml instead."
        )
    return ruleset.scenarios


def shipped_scenarios() -> dict[str, Path]:
    folders = (tables_folder(find_ruleset(name)) / "scenarios" for name in installed())
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def find_scenario(name: str) -> Path:
    """Returns the path of a scenario, given a file's path or the name of a shipped scenario."""
    path = Path(name)
    if path.suffix.lower() in TILED_SUFFIXES:
        path = path.with_suffix(".toml")
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return path
    shipped = shipped_scenarios()
    if found := shipped.get(name.strip().lower()):
        return found
    here = [file.name for file in Path().glob("*.toml") if file.stem == name]
    hint = did_you_mean(name, shipped) or did_you_mean(f"{name}.toml", here)
    hint = hint or f" Give {either(['a file', *shipped])}."
    raise PbemError(f"There is no file or shipped scenario called '{name}'.{hint}")


def tiles_beside(tiled: Path) -> Path:
    """Returns the path of a Tiled map's tile image: isle.tmx gives isle-tiles.png."""
    return tiled.with_name(f"{tiled.stem}-tiles.png")


def read_scenario(path: Path) -> "ScenarioFile":
    return ScenarioFile(read_text(path, LARGEST_SCENARIO), str(path), path.parent)


@lru_cache(maxsize=4)
def recorded_scenario(text: str) -> "ScenarioFile":
    """Parses the scenario text stored in a game's history. The text must not name other files."""
    if len(text) > 2 * LARGEST_SCENARIO:  # a Tiled map is part of it
        raise PbemError("Its scenario is larger than any may be.")
    return ScenarioFile(text, "The scenario")


class ScenarioFile:
    """A scenario file that has been read. Its errors give the file's name and a line number."""

    def __init__(self, text: str, source: str, folder: Path | None = None) -> None:
        self.source = source
        self.text = "\n".join(split_lines(text))
        for reading in (self.text, "\n".join(map(tidy, split_lines(text)))):
            if line := line_of_long_key(reading):
                too_long = f"A key has at most {DEEPEST_KEY} parts. If that is a map's row"
                raise self._error(line, f'{too_long}, put the rows between """ and """.')
        data, self._valid_text = parse_toml(text, source)
        self.tiled: Path | None = None
        with self.locating():
            self.ruleset = _ruleset_named(data)
            self._scenarios = scenarios_of(self.ruleset)
            self._data = self._with_tiled_map(data, folder)
        with self._locating_tables():
            content = convert(self._data, self._scenarios.kind, source)
        assert isinstance(content, Scenario)
        self.content = content

    def _with_tiled_map(self, data: Data, folder: Path | None) -> Data:
        """Loads the Tiled map that the scenario names, if any, and returns `data` with it added.

        The map's path is kept in `self.tiled`.
        """
        drawn = _entry(data, "map")
        name = _entry(drawn, "tiled") if isinstance(drawn, dict) else None
        if name is None:
            return data
        from pbem.loading.tiled import read_tiled

        key = ("map", "tiled")
        is_map = isinstance(name, str) and Path(name).suffix.lower() in TILED_SUFFIXES
        if not (folder and is_map and name.isprintable() and Path(name).name == name):
            raise Mistake(key, "Name a .tmx or .tmj file in the scenario's own folder.")
        self.tiled = folder / name
        levels = read_tiled(self.tiled)
        rest = {k: value for k, value in drawn.items() if folded(k) != "tiled"}
        if twice := [k for k in rest if folded(k) in levels]:
            raise Mistake(("map", twice[0]), f"{name} has this too. Remove it, or `tiled`.")
        return {k: v for k, v in data.items() if folded(k) != "map"} | {"map": levels | rest}

    @property
    def record(self) -> str:
        """The scenario and any Tiled map as one TOML text, to be stored in a game's history."""
        if not self.tiled:
            return self.text
        import tomli_w

        return tomli_w.dumps(self._data, multiline_strings=True)

    def _error(self, line: int, text: str) -> PbemError:
        return PbemError(f"{self.source}{f', line {line}' if line else ''}: {text}")

    @contextmanager
    def locating(self) -> Iterator[None]:
        """A context manager that adds the file and the line to any Mistake raised inside it."""
        try:
            yield
        except Mistake as mistake:
            line = Lines(self._valid_text).of(mistake.key, mistake.row)
            raise self._error(line, str(mistake)) from None

    @contextmanager
    def _locating_tables(self) -> Iterator[None]:
        """A context manager that adds the line number to any error from `convert`."""
        try:
            yield
        except PbemError as error:
            if isinstance(error, UnknownKey):
                self._refuse_if_misplaced(error)
            text = str(error).removeprefix(self.source).removeprefix(": ")
            text = f"It{text}" if text.startswith(" ") else text[:1].upper() + text[1:]
            raise self._error(Lines(self._valid_text).named_in(text), text) from None

    def _refuse_if_misplaced(self, error: UnknownKey) -> None:
        """If an unknown key belongs elsewhere, raises an error that says where to move it."""
        key, lines = folded(error.key), Lines(self._valid_text)
        if error.table and key in self._scenarios.kind.__struct_fields__:
            line = lines.named_in(f"{error.table}{key}")
            remedy = "Move it to the top of the file, above the first [table]."
        elif not error.table and key in ("schedule", "hosting"):
            line, remedy = lines.of((key,)), "Move it to the game's game.toml."
        elif not error.table and key in self.ruleset.rules_type.__struct_fields__:
            line, remedy = lines.of((key,)), f"Write rules.{key} in its place."
        else:
            return
        raise self._error(line, f"{error.table}{error.key} does not belong here. {remedy}")

    def require_ruleset(self, name: str) -> None:
        """Raises PbemError if `name` is given and is not the scenario's ruleset."""
        if name and find_ruleset(name) is not self.ruleset:
            text = f"It is for {self.ruleset.name}, not {name}. Choose another scenario or ruleset."
            raise self._error(Lines(self._valid_text).of(("ruleset",)), text)

    def rules(
        self, overrides: Mapping[str, Any] | None = None, variant: str = "", source: str = ""
    ) -> Any:
        """Loads the rule tables, and applies `variant`, the scenario and `overrides` in turn."""
        content = self.content
        own = overlay(content.rules, {"settings": content.settings} if content.settings else {})
        if variant:
            load_rules(self.ruleset, variant=variant)  # a wrong name is not this file's mistake
        with self._locating_tables():
            rules = load_rules(self.ruleset, own, variant, self.source)
        if overrides:
            # An error in `overrides` names `source` as the file at fault.
            rules = load_rules(self.ruleset, overlay(own, overrides), variant, source)
        return rules

    def cast(self, rules: Any) -> list[Seat]:
        """Returns the seats that the scenario lists."""
        with self.locating():
            cast, seats = self._scenarios.cast(self.content, rules), self.ruleset.seats
            is_short = 0 < len(cast) < seats.fewest and not self.content.other_factions
            if is_short or len(cast) > seats.most:
                raise Mistake(
                    ("factions",),
                    f"List from {seats.fewest} to {seats.most} factions, or list fewer and add "
                    "other_factions = true at the top.",
                )
        return cast

    def setup(self, rules: Any, seats: Sequence[Seat], dice: Dice) -> Any:
        with self.locating():
            return self._scenarios.setup(self.content, rules, seats, dice)

    def fitted(self, rules: Any) -> AnyRuleset:
        """Returns a copy of the ruleset that uses the scenario's world and factions."""
        ruleset, cast = replace(self.ruleset, setup=self.setup), self.cast(rules)
        if not cast:
            return ruleset
        handles, count = [seat.handle for seat in cast], len(cast)
        if self.content.other_factions:
            seats = Seats(
                ruleset.seats.fewest, ruleset.seats.most, max(count, ruleset.seats.fewest)
            )
        else:
            seats = Seats(count, count, count, filled_by_bots=True)
        return replace(
            ruleset,
            seats=seats,
            seat=self._seat,
            factions=lambda rules: handles,
            factions_for_bots=None,
        )

    def _seat(self, rules: Any, taken: Sequence[Seat], wish: Wish) -> Seat:
        cast = {seat.handle: seat for seat in self.cast(rules)}
        names = {handle: seat.name for handle, seat in cast.items()}
        wanted = tidy(wish.faction).casefold()
        if wanted:
            is_listed = wanted in (*names, *map(str.casefold, names.values()))
        else:
            is_listed = bool(cast.keys() - {seat.handle for seat in taken})
        if self.content.other_factions and (wish.sheet or not is_listed):
            return self.ruleset.seat(rules, [*taken, *cast.values()], wish)
        if wish.sheet:
            raise PbemError(f"This scenario takes no sheets. Choose {either(names)}.")
        return cast[seat_from_list(names, taken, wish).handle]

    def try_out(self) -> None:
        """Makes a world from the scenario, to find any mistake before players are seated."""
        rules = self.rules()
        ruleset = self.fitted(rules)
        seats: list[Seat] = []
        for _ in range(max(ruleset.seats.fewest, len(self.cast(rules)))):
            seats.append(ruleset.seat(rules, seats, Wish()))
        ruleset.setup(rules, seats, Dice(seed_from_number(0)))


def _entry(table: Data, name: str) -> Any:
    return next((value for key, value in table.items() if folded(key) == name), None)


def _ruleset_named(data: Data) -> AnyRuleset:
    name = _entry(data, "ruleset")
    if not isinstance(name, str):
        raise Mistake(("ruleset",), 'A scenario begins with a line such as ruleset = "eggplant".')
    try:
        return find_ruleset(tidy(name))
    except PbemError as error:
        raise Mistake(("ruleset",), str(error)) from None
