"""What all rulesets' scenarios share: basic fields, a text map and the `Mistake` error."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta

from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.picture import Point
from pbem.core.ruleset import Table
from pbem.core.text import split_lines, tidy

# The keys and list indexes that lead to a value in the file.
Key = tuple[str | int, ...]
# The terrain of each place on one level of a map.
Level = dict[Point, str]

Name = Annotated[str, Meta(max_length=40, pattern=r"\A[^\x00-\x1f\x7f]*\Z")]

MOST_PLACES = 100_000  # on one level
LONGEST_SIDE = 1_000
ROCK = "rock"  # in a legend: no region at all, on a level that may have gaps
_MOST_CHOICES = 20
_SPARE_GLYPHS = "abcdefhkmopqrstxzABCDEFGHIJKLMNOPQRSTUVWXYZ123456789"
_FIRST_ACCENTED = 0x100
# A start that has at most this share of what the best start has is called unfair.
_FAIR_PERCENT = 50


class Mistake(PbemError):
    """An error in a scenario file."""

    def __init__(self, key: Key, text: str, row: int | None = None) -> None:
        super().__init__(text)
        self.key = key  # the TOML key at fault
        self.row = row  # of a map drawn in text, counted from 0


class Map(Table, frozen=True, omit_defaults=True):
    """The base class for the [map] table in a ruleset's scenarios."""

    legend: dict[str, str] = {}
    surface: str = ""


class Scenario(Table, frozen=True, omit_defaults=True):
    """The base class for a ruleset's scenarios. A subclass adds `map` and any other fields."""

    ruleset: str
    title: Name = ""
    introduction: Annotated[str, Meta(max_length=10_000)] = ""
    guide: bool = True  # whether the welcome also has the ruleset's usual advice
    other_factions: bool = False  # whether players may bring factions that are not listed
    settings: dict[str, Any] = {}
    rules: dict[str, Any] = {}


def known(key: Key, what: str, written: str, names: Collection[str]) -> str:
    """Looks up `written` in `names`, ignoring case. Raises a Mistake if it is not there."""
    if written in names:
        return written
    wanted = tidy(written).casefold()
    for name in names:
        if tidy(name).casefold() == wanted:
            return name
    raise Mistake(key, f"There is no {what} '{tidy(written)[:40]}'.{choices_for(wanted, names)}")


def choices_for(wrong: str, names: Collection[str]) -> str:
    """Returns a hint for a wrong name, such as " Did you mean X?", with a leading space."""
    if hint := did_you_mean(wrong, names):
        return hint
    alike = [name for name in names if len(wrong) > 2 and wrong.casefold() in name.casefold()]
    if 0 < len(alike) <= _MOST_CHOICES:
        return f" Did you mean {either(alike)}?"
    if 0 < len(names) <= _MOST_CHOICES:
        return f" Choose {either(names)}."
    return " Choose one that `pbem rules` lists, and that you have not switched off or renamed."


def read_point(key: Key, written: str, width: int, height: int) -> Point:
    """Parses "x,y" into a point, and raises Mistake if that is not on a map of the given size."""
    found = re.fullmatch(r"\(?(-?[0-9]{1,6}) ?, ?(-?[0-9]{1,6})\)?", tidy(written))
    if not found:
        raise Mistake(key, f"'{written[:40]}' is not a place. Write column,row, such as \"3,0\".")
    at = int(found[1]), int(found[2])
    if not (0 <= at[0] < width and 0 <= at[1] < height):
        raise Mistake(
            key,
            f"{as_text(at)} is off the map. Give a column from 0 to {width - 1}, then a row "
            f"from 0 to {height - 1}.",
        )
    return at


def as_text(at: Point) -> str:
    return f"{at[0]},{at[1]}"


def size_of(level: Level) -> tuple[int, int]:
    return max(x for x, _ in level) + 1, max(y for _, y in level) + 1


def read_level(drawn: Map, name: str, terrains: Collection[str]) -> Level:
    """Reads the map level called `name`, such as "surface". Returns the terrain at each point."""
    key = ("map", name)
    rows = [row for line in split_lines(getattr(drawn, name)) if (row := tidy(line))]
    if not rows:
        raise Mistake(key, f'The map needs a {name}. Draw its rows between """ and """.')
    lengths = [len(row) for row in rows]
    if max(len(rows), *lengths) > LONGEST_SIDE or sum(lengths) > MOST_PLACES:
        raise Mistake(
            key,
            f"A level has at most {MOST_PLACES:,} places, and {LONGEST_SIDE:,} on a side. "
            "Draw a smaller one.",
        )
    legend = _read_legend(drawn, terrains)
    width = Counter(lengths).most_common(1)[0][0]
    for y, row in enumerate(rows):
        for x, glyph in enumerate(row):
            if glyph not in legend:
                remedy = "Take it out" if glyph == " " else "Change it, or add it to map.legend"
                text = (
                    f"Row {y}, column {x} of the {name} is '{glyph}', which is not in the legend."
                )
                raise Mistake(key, f"{text} {remedy}.", y)
        if len(row) != width:
            text = f"Row {y} of the {name} has {len(row)} characters, and others have {width}."
            raise Mistake(key, f"{text} Make all rows the same length.", y)
    return {(x, y): legend[row[x]] for x in range(width) for y, row in enumerate(rows)}


def _read_legend(drawn: Map, terrains: Collection[str]) -> dict[str, str]:
    if not drawn.legend:
        example = f'legend = {{ "." = "{next(iter(terrains))}" }}'
        raise Mistake(("map",), f"The map needs a legend. Add a line such as {example}.")
    legend = {}
    for written, terrain in drawn.legend.items():
        key, glyph = ("map", "legend", written), tidy(written)
        if len(glyph) != 1 or glyph in legend:
            text = f"'{written[:40]}' cannot be in the legend."
            raise Mistake(key, f"{text} Give each terrain one character of its own, not a space.")
        legend[glyph] = known(key, "terrain", terrain, terrains)
    return legend


def legend_for(terrains: Iterable[str], usual: Mapping[str, str]) -> dict[str, str]:
    """Makes a map legend, {character: terrain}, using the `usual` characters where it can."""
    accented = (chr(code) for code in range(_FIRST_ACCENTED, 0xD800))
    letters = (c for c in accented if c.isalpha() and tidy(c) == c)
    spare = (c for group in (_SPARE_GLYPHS, letters) for c in group if c not in usual.values())
    return {usual.get(name) or next(spare): name for name in dict.fromkeys(terrains)}


def draw_level(level: Level, width: int, height: int, legend: Mapping[str, str]) -> str:
    """Draws a level as rows of text. Any point that the level lacks is drawn as rock."""
    glyphs = {name: glyph for glyph, name in legend.items()}
    rows = ("".join(glyphs[level.get((x, y), ROCK)] for x in range(width)) for y in range(height))
    return "".join(f"{row}\n" for row in rows)


def unfair(what: str, amounts: Mapping[str, int], slack: int = 1) -> list[str]:
    """Returns a warning for each side that starts with far less than the richest side."""
    best = max(amounts, key=amounts.__getitem__, default="")
    return [
        f"{side} has an unfair start in {what}: {amount:,}, where {best} has {amounts[best]:,}."
        for side, amount in amounts.items()
        if amounts[best] - amount > slack and amount * 100 <= amounts[best] * _FAIR_PERCENT
    ]
