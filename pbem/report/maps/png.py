"""Draws the map as a PNG: a panel for each layer, close-ups of large layers, and the legend."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain, islice
from math import ceil

from PIL import Image

from pbem.core.picture import Layer, Picture, Terrain
from pbem.report.maps import sprites
from pbem.report.maps.cards import paint_cards
from pbem.report.maps.colours import SideColours
from pbem.report.maps.lattice import Lattice
from pbem.report.maps.legend import SHAPES, Window, bounds, close_ups, short, word_for
from pbem.report.maps.panel import MARGIN, Panel
from pbem.report.maps.sprites import MIST, NIGHT, PAPER, chip, icon, lettering, stamp, write

# About three pixels to each point of a phone's screen.
_WIDTH = 1_000
# Only a few sizes, so that one player's sprites serve the next.
_RADII = (100, 72, 62, 54, 48, 42, 38, 34, 30, 26, 22, 18, 14, 12, 10)
_TALLEST = 1_500  # of one panel
_TALLEST_SHAPE = 2.5  # the height of a single column, in widths
_LEAST_READABLE_RADIUS = 30
_CLOSE_COLUMNS, _CLOSE_ROWS, _MOST_CLOSE_UPS = 12, 9, 2
_CAPTION, _LEGEND_ROW, _LEGEND_ICON, _LEGEND_TEXT = 52, 44, 56, 23
_MOST_SIDES_IN_LEGEND = 40

Part = list[Image.Image]  # images that stay together, one below the other


def draw_png(picture: Picture) -> bytes:
    colours = SideColours(picture)
    layers = [layer for layer in picture.layers if layer.tiles]
    panels = list(_panels(picture, colours, layers))
    width = max([_WIDTH, *(image.width for _, image in panels)])
    parts = [[_caption(title, width), image] for title, image in panels]
    parts.append([_legend(list(_legend_items(picture, colours, layers)), width)])
    columns = _in_columns(parts, width)
    canvas = Image.new("RGB", (width * len(columns), max(map(_height, columns))), NIGHT)
    for number, column in enumerate(columns):
        top = 0
        for image in chain.from_iterable(column):
            canvas.paste(image, (number * width + (width - image.width) // 2, top))
            top += image.height
    return _encoded(canvas)


def _height(parts: Sequence[Part]) -> int:
    return sum(image.height for part in parts for image in part)


def _in_columns(parts: list[Part], width: int) -> list[list[Part]]:
    """Arranges the map's panels in one column, or in two if a single column is too tall."""
    # A single column is easier to read on a phone.
    if _height(parts) <= _TALLEST_SHAPE * width:
        return [parts]
    splits = [[parts[:cut], parts[cut:]] for cut in range(1, len(parts))]
    return min(splits, key=lambda columns: max(map(_height, columns)))


def _encoded(canvas: Image.Image) -> bytes:
    """Encodes the image as a PNG with a palette, which makes the file a quarter of the size."""
    sample = canvas.resize((canvas.width // 4, canvas.height // 4), Image.Resampling.NEAREST)
    palette = sample.quantize(256, Image.Quantize.FASTOCTREE)
    file = BytesIO()
    canvas.quantize(palette=palette, dither=Image.Dither.NONE).save(file, "PNG", compress_level=2)
    return file.getvalue()


def _largest_lattice(picture: Picture, window: Window, largest: int = _RADII[0]) -> Lattice:
    """Chooses the largest tile size at which `window` fits in the image, and returns that grid."""
    room = _WIDTH - 2 * MARGIN if picture.viewer else 2 * _WIDTH
    for radius in _RADII[_RADII.index(largest) :]:
        lattice = Lattice(picture.grid == "hexes", radius)
        width, height = lattice.size(window)
        if width <= room and height <= max(_TALLEST, room):
            break
    return lattice


def _panels(
    picture: Picture, colours: SideColours, layers: Sequence[Layer]
) -> Iterator[tuple[str, Image.Image]]:
    largest = _RADII[0]
    for layer in layers:
        title = layer.title or picture.title
        if picture.grid == "cards":
            yield title, paint_cards(picture, colours, layer, _WIDTH)
            continue
        whole = bounds(tile.at for tile in layer.tiles)
        lattice = _largest_lattice(picture, whole, largest)
        largest = max(lattice.radius, _LEAST_READABLE_RADIUS)  # later layers keep to this scale
        windows = _close_up_windows(picture, layer, lattice)
        yield title, Panel(picture, colours, layer, whole, lattice).paint(frames=windows)
        for number, window in enumerate(windows, 1):
            close_up = Panel(picture, colours, layer, window, _largest_lattice(picture, window))
            yield f"Close-up {number}", close_up.paint()


def _close_up_windows(picture: Picture, layer: Layer, lattice: Lattice) -> list[Window]:
    present = picture.viewer and any(mark.owner == picture.viewer for mark in layer.marks)
    if lattice.radius >= _LEAST_READABLE_RADIUS or not present:
        return []
    found = close_ups(layer, picture.viewer, _CLOSE_COLUMNS, _CLOSE_ROWS)
    return list(islice(found, _MOST_CLOSE_UPS))


def _caption(title: str, width: int) -> Image.Image:
    image = Image.new("RGB", (width, _CAPTION + 8), NIGHT)
    write(image, title[:60], 28, PAPER, (width / 2, _CAPTION * 0.65), 0.5)
    return image


def _legend_items(
    picture: Picture, colours: SideColours, layers: Sequence[Layer]
) -> Iterator[list[tuple[Image.Image, str]]]:
    """Yields the legend's (image, label) pairs in three lists: sides, marks and terrains."""
    yield [
        (chip(letter, 22, colours.colour(side)), short(picture.sides[side]) + you)
        for side, letter in list(colours.letters.items())[:_MOST_SIDES_IN_LEGEND]
        for you in [" (you)" if side == picture.viewer else ""]
    ]
    shapes = {mark.shape for layer in layers for mark in layer.marks}
    marks = [
        (icon(shape, 28, colours.colour("", shape)), word_for(picture, shape))
        for shape in SHAPES
        if shape in shapes
    ]
    for planned in sorted({move.planned for layer in layers for move in layer.moves}):
        sprite = sprites.arrow((52, 0), 5, PAPER, True, planned)
        marks.append((sprite, "route ahead" if planned else "move"))
    yield marks
    swatch = Lattice(picture.grid != "squares", 22)
    shown = {tile.terrain for layer in layers for tile in layer.tiles}
    terrains: list[Terrain] = [kind for key, kind in picture.terrains.items() if key in shown]
    land = [(sprites.tile(swatch, terrain, False), terrain.name) for terrain in terrains]
    if any(tile.remembered for layer in layers for tile in layer.tiles):
        land.append((sprites.tile(swatch, terrains[0], True), "out of sight"))
    if any(tile.walls for layer in layers for tile in layer.tiles):
        land.append((sprites.walls(swatch, ("NW", "N", "NE")), "no way through"))
    yield land


def _legend(groups: Sequence[Sequence[tuple[Image.Image, str]]], width: int) -> Image.Image:
    """Draws the legend in columns: four on a map of the usual width, more on a wider one."""
    pitch = (_WIDTH - MARGIN) // 4
    placed, top = [], -_LEGEND_ROW // 2
    for group in filter(None, groups):
        left, top = 0, top + _LEGEND_ROW + 10
        for sprite, text in group:
            span = ceil((_LEGEND_ICON + lettering(text, _LEGEND_TEXT).width) / pitch) * pitch
            if left and left + span > width - MARGIN:
                left, top = 0, top + _LEGEND_ROW
            placed.append((sprite, text, left + MARGIN // 2, top))
            left += span
    image = Image.new("RGB", (width, max(top, 0) + _LEGEND_ROW), NIGHT)
    for sprite, text, left, middle in placed:
        stamp(image, sprite, left + _LEGEND_ICON / 2 - 2, middle)
        write(image, text, _LEGEND_TEXT, MIST, (left + _LEGEND_ICON, middle), 0)
    return image
