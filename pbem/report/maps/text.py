"""Draws the map in a plain-text report, using a few characters for each tile."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from pbem.core.picture import Layer, Mark, Picture, Point, Shape
from pbem.report.columns import WIDTH
from pbem.report.maps.legend import (
    Window,
    bounds,
    close_ups,
    letters_for,
    short,
    sides_in,
    word_for,
)
from pbem.report.outline import underlined

# A tile shows the first of these that it holds; a battle takes the place of its terrain.
_GLYPHS: Mapping[Shape, str] = {
    "battle": "X", "capital": "@", "fort": "&", "monument": "$", "town": "*", "armour": "t",
    "army": "a", "fleet": "f", "person": "p", "token": "o", "ruin": "r", "cave": "c",
    "building": "+",
}  # fmt: skip
_RANKS = {shape: rank for rank, shape in enumerate(_GLYPHS)}
_OWNERLESS = ("ruin", "cave")
_REMEMBERED = "?"
_CELL = 4
_COLUMNS, _ROWS = 17, 11


def draw_text(picture: Picture) -> str:
    """Returns a text map of the land near the viewer's pieces, or "" if the map is not a grid."""
    if picture.grid == "cards":
        return ""
    known = [layer for layer in picture.layers if layer.tiles]
    lived_in = [layer for layer in known if any(m.owner == picture.viewer for m in layer.marks)]
    layers = [
        _cropped(layer, next(close_ups(layer, picture.viewer, _COLUMNS, _ROWS)))
        for layer in lived_in or known
    ]
    drawn = _drawn(picture, layers, [bounds(tile.at for tile in layer.tiles) for layer in layers])
    shown, whole = (sum(len(layer.tiles) for layer in part) for part in (layers, known))
    if shown < whole:
        drawn += f"\nCropped to {shown:,} of the {whole:,} places you know. The picture has all."
    return drawn


def draw_whole_text(picture: Picture) -> str:
    """The text map of the whole world, cut into strips as wide as the page."""
    if picture.grid == "cards":
        return ""
    windows, layers = [], []
    for layer in (layer for layer in picture.layers if layer.tiles):
        whole = bounds(tile.at for tile in layer.tiles)
        for left in whole.columns[::_COLUMNS]:
            right = min(left + _COLUMNS - 1, whole.right)
            windows.append(Window(left, whole.top, right, whole.bottom))
            layers.append(_cropped(layer, windows[-1]))
    return _drawn(picture, layers, windows)


def _drawn(picture: Picture, layers: list[Layer], windows: list[Window]) -> str:
    letters = letters_for(picture, sides_in(picture, layers))
    lines = underlined(picture.title)
    for layer, window in zip(layers, windows, strict=True):
        lines += [layer.title] if len(layers) > 1 or layer.suffix else []
        lines += [*_grid(picture, _cells(picture, layer, letters), window), ""]
    return "\n".join([*lines, *_legend(picture, layers, letters)])


def _cropped(layer: Layer, window: Window) -> Layer:
    marks: dict[tuple[Point, bool], Mark] = {}
    inside = set(product(window.columns, window.rows))  # quicker than `holds` for each tile
    for mark in sorted(layer.marks, key=lambda mark: _RANKS[mark.shape]):
        if mark.at in inside:
            marks.setdefault((mark.at, mark.shape == "battle"), mark)
    tiles = [tile for tile in layer.tiles if tile.at in inside]
    return Layer(layer.title, tiles, list(marks.values()), suffix=layer.suffix)


def _cells(picture: Picture, layer: Layer, letters: Mapping[str, str]) -> dict[Point, str]:
    marks = {mark.at: mark for mark in layer.marks if mark.shape != "battle"}
    battles = {mark.at for mark in layer.marks if mark.shape == "battle"}
    cells = {}
    for tile in layer.tiles:
        mark = marks.get(tile.at)
        land = _GLYPHS["battle"] if tile.at in battles else picture.terrains[tile.terrain].glyph
        unmarked = _REMEMBERED if tile.remembered else ""
        sign = _GLYPHS[mark.shape] if mark else unmarked
        owner = letters.get(mark.owner if mark and mark.shape not in _OWNERLESS else tile.owner, "")
        cells[tile.at] = f"{land}{sign}{owner}"[:_CELL]
    return cells


def _grid(picture: Picture, cells: Mapping[Point, str], window: Window) -> Iterator[str]:
    """Yields the lines of a text map, starting with the column numbers."""
    is_hexes = picture.grid == "hexes"
    # On a line of hexes every other column is empty, so columns need only hold their numbers.
    pitch = _CELL - 1 if is_hexes and max(window.right, window.bottom) < 100 else _CELL
    yield (" " * pitch + "".join(f"{picture.column(x):<{pitch}}" for x in window.columns)).rstrip()
    lines: dict[tuple[int, int], str] = {}  # by row, and 1 for the lower line of a row
    for (x, y), cell in sorted(cells.items()):
        # A row of hexes takes two lines, as odd columns sit half a hex lower.
        key = y, x % 2 if is_hexes else 0
        lines[key] = lines.get(key, str(y)).ljust((x - window.left + 1) * pitch) + cell
    yield from (lines[key] for key in sorted(lines))


def _legend(picture: Picture, layers: list[Layer], letters: Mapping[str, str]) -> Iterator[str]:
    tiles = [tile for layer in layers for tile in layer.tiles]
    terrains = {tile.terrain for tile in tiles}
    shapes = {mark.shape for layer in layers for mark in layer.marks}
    signs = [f"{_GLYPHS[shape]} {word_for(picture, shape)}" for shape in _GLYPHS if shape in shapes]
    if any(tile.remembered for tile in tiles):
        signs.append(f"{_REMEMBERED} out of sight")
    land = (f"{t.glyph} {t.name}" for key, t in picture.terrains.items() if key in terrains)
    yield from _packed("Land:", land)
    yield from _packed("On it:", signs)
    yield from _packed("Whose:", (f"{c} {short(picture.sides[h])}" for h, c in letters.items()))


def _packed(label: str, items: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for item in items:
        if not lines or len(lines[-1]) + 2 + len(item) > WIDTH:
            lines.append(("" if lines else label).ljust(6))
        lines[-1] += f"  {item}"
    return lines
