"""Draws a map that has no grid, as one card for each named area."""

from PIL import Image, ImageDraw

from pbem.core.picture import Layer, Mark, Picture, Point, Tile
from pbem.report.maps import sprites
from pbem.report.maps.colours import SideColours
from pbem.report.maps.lattice import Lattice
from pbem.report.maps.legend import SHAPES, bounds, short
from pbem.report.maps.sprites import INK, NIGHT, PAPER, chip, icon, stamp, write

_GAP, _HEAD, _ROW = 16, 62, 48
_TEXT = 26


def paint_cards(picture: Picture, colours: SideColours, layer: Layer, width: int) -> Image.Image:
    window = bounds(tile.at for tile in layer.tiles)
    held: dict[Point, dict[str, list[Mark]]] = {tile.at: {} for tile in layer.tiles}
    battles = {mark.at for mark in layer.marks if mark.shape == "battle"}
    for mark in layer.marks:
        if mark.shape != "battle":
            held[mark.at].setdefault(mark.owner, []).append(mark)
    shapes = sorted({mark.shape for mark in layer.marks} - {"battle"}, key=SHAPES.index)
    pitch = (width - _GAP) // len(window.columns)
    tops = [0]
    for y in window.rows:
        rows = max((len(sides) for at, sides in held.items() if at[1] == y), default=0)
        tops.append(tops[-1] + _HEAD + max(rows, 1) * _ROW + 2 * _GAP)
    canvas = Image.new("RGB", (width, tops[-1]), NIGHT)
    for tile in layer.tiles:
        row = tile.at[1] - window.top
        card = _card(picture, colours, tile, pitch - _GAP, tops[row + 1] - tops[row] - _GAP)
        if tile.at in battles:
            burst = icon("battle", 36, colours.colour("", "battle"))
            stamp(card, burst, card.width - 30, _HEAD / 2)
        for line, (owner, marks) in enumerate(held[tile.at].items()):
            middle = _HEAD + _GAP / 2 + (line + 0.5) * _ROW
            colour = colours.colour(owner)
            stamp(card, chip(colours.letters.get(owner, "–"), _TEXT, colour), 34, middle)
            for mark in marks:
                left = 92 + shapes.index(mark.shape) * min((card.width - 72) // len(shapes), 120)
                stamp(card, icon(mark.shape, 30, colour), left, middle)
                write(card, short(mark.label), _TEXT, INK, (left + 22, middle), 0)
        canvas.paste(card, (_GAP + (tile.at[0] - window.left) * pitch, tops[row]), _mask(card))
    return canvas


def _card(
    picture: Picture, colours: SideColours, tile: Tile, width: int, height: int
) -> Image.Image:
    terrain = picture.terrains[tile.terrain]
    ground = sprites.colour_of(terrain.colour)
    card = Image.new("RGB", (width, height), sprites.mix(ground, PAPER, 0.7))
    head = colours.colour(tile.owner) if tile.owner else ground
    card.paste(head, (0, 0, width, _HEAD))
    stamp(card, sprites.tile(Lattice(True, 26), terrain, False), 36, _HEAD / 2)
    title = short(tile.label)
    size = next((n for n in (30, 26, 22) if sprites.lettering(title, n).width < width - 126), 18)
    write(card, title, size, sprites.ink_on(head), (72, _HEAD / 2), 0)
    return card


def _mask(card: Image.Image) -> Image.Image:
    mask = Image.new("L", (2 * card.width, 2 * card.height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), 24, 255)
    return mask.reduce(2)
