"""Helpers that the PNG map and the text map share.

They choose which areas to zoom in on. They also give each side in the game its own letter.
"""

from collections.abc import Iterable, Iterator
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple, get_args

from pbem.core.picture import Layer, Picture, Point, Shape
from pbem.core.text import tidy

SHAPES: tuple[Shape, ...] = get_args(Shape)
SITES = SHAPES[: SHAPES.index("army")]
UNITS = SHAPES[len(SITES) : SHAPES.index("battle")]
_LONGEST_NAME = 22


class Window(NamedTuple):
    """A rectangle of map tiles. It includes the column `right` and the row `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    def holds(self, at: Point) -> bool:
        return self.left <= at[0] <= self.right and self.top <= at[1] <= self.bottom


def bounds(points: Iterable[Point]) -> Window:
    xs, ys = zip(*points, strict=True)
    return Window(min(xs), min(ys), max(xs), max(ys))


def _busiest(values: list[int], size: int, low: int, high: int) -> int:
    """Chooses where a close-up starts, along one axis, so that it shows the most pieces.

    `values` holds the pieces' coordinates on that axis, and `size` is the close-up's length.
    """
    ordered = sorted(values)
    best, first = (0, 0), 0
    for last, value in enumerate(ordered):
        while value - ordered[first] > size - 3:  # one tile to spare on each side
            first += 1
        if last - first > best[1] - best[0]:
            best = first, last
    # Centre the range on the values that it holds, but keep it between `low` and `high`.
    return max(low, min((ordered[best[0]] + ordered[best[1]] + 1 - size) // 2, high + 1 - size))


def close_ups(layer: Layer, viewer: str, columns: int, rows: int) -> Iterator[Window]:
    """Yields the parts of the map to zoom in on, busiest first.

    Together they cover all the viewer's pieces except buildings. If there are no such pieces, they
    cover the tiles in sight.
    """
    whole = bounds(tile.at for tile in layer.tiles)
    spots = (
        [mark.at for mark in layer.marks if mark.owner == viewer and mark.shape != "building"]
        or [tile.at for tile in layer.tiles if not tile.remembered]
        or [layer.tiles[0].at]
    )
    while spots:
        left = _busiest([x for x, _ in spots], columns, whole.left, whole.right)
        heights = [y for x, y in spots if left <= x < left + columns] or [whole.top]
        top = _busiest(heights, rows, whole.top, whole.bottom)
        right, bottom = min(left + columns - 1, whole.right), min(top + rows - 1, whole.bottom)
        window = Window(left, top, right, bottom)
        yield window
        spots = [at for at in spots if not window.holds(at)]


def short(name: str) -> str:
    name = tidy(name[:200])
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."


def word_for(picture: Picture, shape: Shape) -> str:
    return picture.words.get(shape, shape)


def sides_in(picture: Picture, layers: Iterable[Layer]) -> list[str]:
    """Lists the sides that own anything on these layers, starting with the viewer's side."""
    owners = {
        thing.owner
        for layer in layers
        for things in (layer.tiles, layer.marks, layer.moves)
        for thing in things
    }
    shown = [handle for handle in picture.sides if handle in owners]
    return sorted(shown, key=lambda handle: handle != picture.viewer)


def _initials(name: str) -> Iterator[str]:
    letters = [letter for letter in name.upper().removeprefix("THE ") if letter in ascii_uppercase]
    yield from letters
    yield from ascii_uppercase
    yield from (f"{(letters or 'X')[0]}{number}" for number in count(2))


def letters_for(picture: Picture, handles: Iterable[str]) -> dict[str, str]:
    """Gives each side a different letter, so that colour is never the only clue."""
    wanted = dict.fromkeys(handles)
    names = {handle: name for handle, name in picture.sides.items() if handle in wanted}
    owners: dict[str, str] = {}
    for handle, name in names.items():
        owners.setdefault(next(_initials(name)), handle)
    letters = {handle: letter for letter, handle in owners.items()}
    for handle, name in names.items():
        if handle not in letters:
            letters[handle] = next(free for free in _initials(name) if free not in owners)
            owners[letters[handle]] = handle
    return {handle: letters[handle] for handle in wanted}
