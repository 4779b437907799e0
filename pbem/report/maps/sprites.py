"""Draws and caches the small images that make up a map.

Each is drawn large and then shrunk, to smooth its edges.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import pairwise
from math import ceil, hypot
from pathlib import Path

from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont

from pbem.core.grids.hexes import DIRECTIONS
from pbem.core.picture import Shape, Terrain
from pbem.report.maps.art import ICONS, MOTIFS, Spot
from pbem.report.maps.lattice import Lattice

Colour = tuple[int, int, int]

NIGHT: Colour = (29, 37, 48)
INK: Colour = (20, 24, 30)
PAPER: Colour = (250, 247, 238)
MIST: Colour = (176, 186, 200)
_FOG: Colour = (58, 72, 98)
_ROCK: Colour = (150, 122, 92)
_ZOOM = 3  # how many times larger a sprite is drawn before it is shrunk
_DRAFT = "RGBa"  # premultiplied, or Pillow converts the whole of it before shrinking
_FONT = Path(__file__).parent / "fonts" / "DejaVuSans-Bold.ttf"


def colour_of(text: str) -> Colour:
    red, green, blue = ImageColor.getrgb(text)[:3]
    return red, green, blue


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def ink_on(ground: Colour) -> Colour:
    red, green, blue = ground
    return INK if 3 * red + 6 * green + blue > 1_300 else PAPER


class _Pen:
    """Draws lines and shapes on a new small image, with (0, 0) at the image's centre."""

    def __init__(self, width: float, height: float) -> None:
        self._half = ceil(width / 2), ceil(height / 2)
        self._image = Image.new(_DRAFT, (2 * self._half[0] * _ZOOM, 2 * self._half[1] * _ZOOM))
        self._draw = ImageDraw.Draw(self._image)

    def _fine(self, points: Sequence[Spot], scale: float) -> list[Spot]:
        left, top = self._half
        return [
            ((x * scale + left) * _ZOOM - 0.5, (y * scale + top) * _ZOOM - 0.5) for x, y in points
        ]

    def fill(self, points: Sequence[Spot], colour: Colour, scale: float = 1) -> None:
        self._draw.polygon(self._fine(points, scale), colour)

    def line(self, points: Sequence[Spot], colour: Colour, width: float, scale: float = 1) -> None:
        fine, reach = self._fine(points, scale), width * _ZOOM / 2
        self._draw.line(fine, colour, max(round(2 * reach), 1))
        for x, y in fine if reach > 2 else ():
            self._draw.ellipse((x - reach + 0.5, y - reach + 0.5, x + reach, y + reach), colour)

    def done(self) -> Image.Image:
        return self._image.reduce(_ZOOM).convert("RGBA")


@lru_cache(512)
def tile(lattice: Lattice, terrain: Terrain, remembered: bool, bare: bool = False) -> Image.Image:
    """Draws one map tile in its terrain's colour and pattern."""
    ground = colour_of(terrain.colour)
    if remembered:
        ground = mix(ground, _FOG, 0.48)
    # A bare tile has a faint pattern, so that pieces on it stand out.
    dark = mix(ground, INK, 0.14 if bare else 0.26 if remembered else 0.36)
    light = mix(ground, PAPER, 0.15 if bare or remembered else 0.45)
    corners, size = lattice.corners, lattice.radius
    pen = _Pen(2 * size + 2, 2 * size + 2)
    pen.fill(corners, ground)
    pen.line([*corners, corners[0]], mix(ground, INK, 0.2), 1 if size < 20 else 1.4)
    for stroke in MOTIFS[terrain.motif]:
        if stroke.ink == "line":
            pen.line(stroke.points, dark, max(size / 22, 0.8), size)
        else:
            pen.fill(stroke.points, light if stroke.ink == "light" else dark, size)
    return pen.done()


@cache
def _edge(lattice: Lattice, index: int, depth: float) -> Image.Image:
    """Draws a mask in the shape of a strip along one edge of a tile.

    The strip lies inside the tile and is `depth` pixels wide.
    """
    corners = lattice.corners
    # Edges are numbered clockwise, from 0 at the top.
    before, start, end, after = (corners[(index + k) % len(corners)] for k in (-1, 0, 1, 2))
    share = depth / hypot(end[0] - start[0], end[1] - start[1])
    pen = _Pen(2 * lattice.radius + 2, 2 * lattice.radius + 2)
    # The strip's ends are slanted, to join the strips on the neighbouring edges.
    pen.fill([start, end, _between(end, after, share), _between(start, before, share)], PAPER)
    return pen.done().getchannel("A")


@lru_cache(1024)
def border(lattice: Lattice, edges: tuple[bool, ...], colour: Colour) -> Image.Image:
    """Draws a territory's border along the chosen `edges` of one tile."""
    depth = max(3.2, lattice.radius / 6)
    # The border is a band of colour just inside the edge, with a thin dark line beside the band.
    whole, band = (
        reduce(
            ImageChops.lighter, (_edge(lattice, n, deep) for n, ends in enumerate(edges) if ends)
        )
        for deep in (depth + 1.2, depth)
    )
    image = Image.new("RGB", whole.size, INK)
    image.paste(colour, mask=band)
    image.putalpha(whole)
    return image


@lru_cache(512)
def walls(lattice: Lattice, shut: tuple[str, ...]) -> Image.Image:
    corners, size = lattice.corners, lattice.radius
    pen = _Pen(2.4 * size, 2.4 * size)
    edges = dict(zip(DIRECTIONS, pairwise([*corners, corners[0]]), strict=True))
    for ink, width in ((INK, size / 6), (_ROCK, size / 11)):
        for direction in shut:
            pen.line(edges[direction], ink, width)
    return pen.done()


def _between(start: Spot, end: Spot, share: float) -> Spot:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


@lru_cache(1024)
def icon(shape: Shape, size: int, colour: Colour, outlined: bool = True) -> Image.Image:
    """Draws a map icon, such as an army or a town, in the given size and colour."""
    half, rim = size / 2, max(size / 16, 1) if outlined else 0
    pen = _Pen(size + 4 * rim + 2, size + 4 * rim + 2)
    solids = [stroke.points for stroke in ICONS[shape] if stroke.ink == "solid"]
    # A dark outline inside a pale one shows up on both light and dark terrain.
    for ink, width in ((PAPER, 3.6 * rim), (INK, 2 * rim)) if outlined else ():
        for points in solids:
            pen.line([*points, points[0]], ink, width, half)
    for stroke in ICONS[shape]:
        pen.fill(stroke.points, colour if stroke.ink == "solid" else INK, half)
    return pen.done()


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(4096)
def _letter(letter: str, size: int) -> tuple[Image.Image, float]:
    font = _font(size)
    mask = Image.new("L", (2 * size, round(size * 1.25)))
    ImageDraw.Draw(mask).text((1, round(size * 0.97)), letter, 255, font, "ls")
    return mask, font.getlength(letter)


@lru_cache(8192)
def lettering(text: str, size: int) -> Image.Image:
    """Draws text as a greyscale mask, to be pasted in any colour."""
    # Joining cached letters is five times as quick as drawing the text with FreeType.
    letters = [_letter(letter, size) for letter in text]
    mask = Image.new("L", (ceil(sum(step for _, step in letters)) + 2, round(size * 1.25)))
    left = 0.0
    for letter, step in letters:
        mask.paste(255, (round(left), 0), letter)
        left += step
    return mask


@lru_cache(2048)
def _plate(width: int, height: int, size: int, ground: Colour) -> Image.Image:
    fine = Image.new(_DRAFT, (width * _ZOOM, height * _ZOOM))
    box = (0, 0, fine.width - 1, fine.height - 1)
    ImageDraw.Draw(fine).rounded_rectangle(box, size * _ZOOM // 3, ground, INK, _ZOOM + size // 8)
    return fine.reduce(_ZOOM)


@lru_cache(2048)
def chip(text: str, size: int, ground: Colour, shape: Shape | None = None) -> Image.Image:
    """Draws text, an icon or both on a small rounded label of the colour `ground`."""
    ink, height, pad = ink_on(ground), round(size * 1.25) + 2, size // 4 + 1
    badge = icon(shape, size, ink, outlined=False) if shape else None
    words = lettering(text, size)
    width = max((size if badge else 0) + (words.width if text else 0) + 2 * pad, height)
    image = _plate(width, height, size, ground).convert("RGBA")
    if badge:
        left = pad - 1 if text else (width - badge.width) // 2
        image.alpha_composite(badge, (left, (height - badge.height) // 2))
    image.paste((*ink, 255), (pad + size if badge else (width - words.width) // 2, 1), words)
    return image


@lru_cache(1024)
def arrow(step: Spot, width: float, colour: Colour, last: bool, planned: bool) -> Image.Image:
    """Draws the part of a move's arrow that runs from one tile to the next.

    The image's centre lies midway between the two tiles.
    """
    length = hypot(*step)
    along = step[0] / length, step[1] / length

    def spot(forward: float, aside: float = 0) -> Spot:
        return along[0] * forward - along[1] * aside, along[1] * forward + along[0] * aside

    start, tip = -length / 2, length * (0.24 if last else 0.5)
    neck = tip - 2.6 * width if last else tip
    pen = _Pen(abs(step[0]) + 5 * width, abs(step[1]) + 5 * width)
    # A planned move is dashed.
    stops = [start + (neck - start) * k / 6 for k in range(7)] if planned else [start, neck]
    gap = width / 2 if planned else 0
    shaft = [[spot(a), spot(b - gap)] for a, b in pairwise(stops)][::2]
    head = [spot(tip), spot(neck, 1.5 * width), spot(neck, -1.5 * width)]
    for ink, rim in ((INK, max(width / 2, 1.6)), (colour, 0)):
        for dash in shaft:
            pen.line(dash, ink, width + rim)
        if last:
            pen.fill(head, ink)
            pen.line([*head, head[0]], ink, rim)
    return pen.done()


def stamp(canvas: Image.Image, sprite: Image.Image, x: float, y: float) -> None:
    """Pastes a small image onto the canvas, with its centre at (x, y)."""
    canvas.paste(sprite, (round(x) - sprite.width // 2, round(y) - sprite.height // 2), sprite)


def write(
    canvas: Image.Image, text: str, size: int, colour: Colour, at: Spot, align: float
) -> None:
    """Draws text at a point. `align` is 0 for left, 0.5 for centre and 1 for right."""
    mask = lettering(text, size)
    canvas.paste(colour, (round(at[0] - mask.width * align), round(at[1]) - mask.height // 2), mask)
