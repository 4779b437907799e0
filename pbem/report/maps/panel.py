"""Paints one rectangle of one map layer: the ground, then borders, moves, marks and names."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from pbem.core.picture import Layer, Mark, Picture, Point, Shape
from pbem.report.maps import sprites
from pbem.report.maps.colours import SideColours
from pbem.report.maps.lattice import Lattice
from pbem.report.maps.legend import SITES, UNITS, Window, short
from pbem.report.maps.sprites import MIST, NIGHT, PAPER, chip, icon, stamp, write

MARGIN = 44
# The least radius at which a tile has room for its coordinates, and for units' numbers.
_NUMBERED, _LABELLED = 30, 26
_RULER_SIZE, _LARGEST_TEXT = 22, 27
# Where the small marks sit, in radii from a tile's centre, and how large they are.
_ASIDE: dict[Shape, tuple[float, float, float]] = {
    "building": (-0.6, -0.2, 0.36),
    "cave": (0.58, -0.14, 0.42),
    "battle": (0.52, -0.4, 0.66),
}
_MOST_STACKS = 3
_SMALLEST_SITE = 18
_BAND = 32

Box = tuple[float, float, float, float]


class Panel:
    def __init__(
        self, picture: Picture, colours: SideColours, layer: Layer, window: Window, lattice: Lattice
    ) -> None:
        self._terrains = picture.terrains
        self._column = picture.column
        self._colours = colours
        self._layer = layer
        self._window = window
        self._lattice = lattice
        self._radius = lattice.radius
        self._centres = lattice.centres(window, MARGIN)
        self._tiles = [tile for tile in layer.tiles if tile.at in self._centres]
        self._marks: dict[Point, list[Mark]] = {}
        for mark in layer.marks:
            if mark.at in self._centres:
                self._marks.setdefault(mark.at, []).append(mark)
        # The boxes that names must not cover, indexed by horizontal band of the canvas.
        self._reserved: dict[int, list[Box]] = {}
        width, height = lattice.size(window)
        self._canvas = Image.new("RGB", (width + 2 * MARGIN, height + 2 * MARGIN), NIGHT)

    def paint(self, frames: Sequence[Window] = ()) -> Image.Image:
        """Paints the panel.

        `frames` are the areas that have close-ups. Each is outlined and numbered.
        """
        self._paint_ground()
        self._paint_borders()
        self._paint_walls()
        self._paint_rulers()
        self._paint_coordinates()
        self._paint_frames(frames)
        self._paint_moves()
        for at, marks in self._marks.items():
            self._paint_marks(at, marks)
        self._paint_names()
        return self._canvas

    def _paint_ground(self) -> None:
        covered = {
            at for at, marks in self._marks.items() if any(m.shape not in _ASIDE for m in marks)
        }
        for tile in self._tiles:
            terrain = self._terrains[tile.terrain]
            sprite = sprites.tile(self._lattice, terrain, tile.remembered, tile.at in covered)
            stamp(self._canvas, sprite, *self._centres[tile.at])

    def _paint_borders(self) -> None:
        owners = {tile.at: tile.owner for tile in self._layer.tiles if tile.owner}
        for tile in self._tiles:
            if tile.owner:
                edges = tuple(
                    owners.get(at) != tile.owner for at in self._lattice.neighbours(tile.at)
                )
                if any(edges):
                    sprite = sprites.border(self._lattice, edges, self._colours.colour(tile.owner))
                    stamp(self._canvas, sprite, *self._centres[tile.at])

    def _paint_walls(self) -> None:
        for tile in (tile for tile in self._tiles if tile.walls):
            stamp(self._canvas, sprites.walls(self._lattice, tile.walls), *self._centres[tile.at])

    def _paint_rulers(self) -> None:
        window, canvas = self._window, self._canvas
        every = next(n for n in (1, 2, 5, 10) if n * self._lattice.across >= 2 * _RULER_SIZE)
        for x in (x for x in window.columns if self._column(x) % every == 0):
            for height in (MARGIN - 18, canvas.height - MARGIN + 18):
                spot = self._centres[x, window.top][0], height
                write(canvas, str(self._column(x)), _RULER_SIZE, MIST, spot, 0.5)
        for y in (y for y in window.rows if y % every == 0):
            for x, edge in ((window.left, MARGIN // 2), (window.right, canvas.width - MARGIN // 2)):
                write(canvas, str(y), _RULER_SIZE, MIST, (edge, self._centres[x, y][1]), 0.5)

    def _paint_coordinates(self) -> None:
        if self._radius < _NUMBERED:
            return
        size, rise = _text_size(self._radius * 0.33, 11), self._radius * 0.55
        inks = {
            key: sprites.mix(ground, sprites.ink_on(ground), 0.72)
            for key, terrain in self._terrains.items()
            for ground in [sprites.colour_of(terrain.colour)]
        }
        for tile in self._tiles:
            x, y = self._centres[tile.at]
            ink = sprites.mix(PAPER, MIST, 0.5) if tile.remembered else inks[tile.terrain]
            # x and y are drawn apart, so that each cached sprite serves a whole column or row.
            across = sprites.lettering(f"{self._column(tile.at[0])},", size)
            down = sprites.lettering(f"{tile.at[1]}{self._layer.suffix}", size)
            left, top = x - (across.width + down.width) // 2 + 1, round(y - rise - down.height / 2)
            self._canvas.paste(ink, (left, top), across)
            self._canvas.paste(ink, (left + across.width - 2, top), down)

    def _paint_frames(self, frames: Sequence[Window]) -> None:
        wide, high = self._lattice.across // 2, self._lattice.down // 2
        for number, frame in enumerate(frames, 1):
            left, top = self._centres[frame.left, frame.top]
            right, bottom = self._centres[frame.right, frame.bottom]
            box = (left - wide, top - high, right + wide, bottom + high)
            ImageDraw.Draw(self._canvas).rectangle(box, outline=NIGHT, width=2)
            stamp(self._canvas, chip(str(number), _RULER_SIZE, NIGHT), *box[:2])

    def _paint_moves(self) -> None:
        width = max(self._radius / 9, 2)
        for move in sorted(self._layer.moves, key=lambda move: not move.planned):
            colour = self._colours.colour(move.owner)
            for number, (start, end) in enumerate(pairwise(move.path), 2):
                shown = start in self._centres and end in self._centres
                if shown and self._lattice.adjacent(start, end):
                    (x0, y0), (x1, y1) = self._centres[start], self._centres[end]
                    last = number == len(move.path)
                    sprite = sprites.arrow((x1 - x0, y1 - y0), width, colour, last, move.planned)
                    stamp(self._canvas, sprite, (x0 + x1) / 2, (y0 + y1) / 2)

    def _place(self, at: Point, sprite: Image.Image, right: float, down: float) -> None:
        """Pastes a sprite near a tile's centre, and reserves the spot so that no name covers it."""
        centre = self._centres[at]
        x, y = centre[0] + right * self._radius, centre[1] + down * self._radius
        stamp(self._canvas, sprite, x, y)
        self._reserve(_box(sprite, x, y, 0.6))

    def _reserve(self, box: Box) -> None:
        for band in _bands(box):
            self._reserved.setdefault(band, []).append(box)

    def _paint_marks(self, at: Point, marks: Sequence[Mark]) -> None:
        radius, small = self._radius, self._radius < _LABELLED
        site = min((m for m in marks if m.shape in SITES), key=_rank, default=None)
        units = [mark for mark in marks if mark.shape in UNITS]
        for mark in {m.shape: m for m in marks if m.shape in _ASIDE}.values():
            right, down, share = _ASIDE[mark.shape]
            if not small or mark.shape != "building":
                size = max(round(radius * share), 11)
                x, y = self._centres[at]
                stamp(self._canvas, self._icon(mark, size), x + right * radius, y + down * radius)
        if site:
            share = 1.4 if small else 0.8 if units or site.label else 1.0
            size = max(round(radius * share), _SMALLEST_SITE)
            self._place(at, self._icon(site, size), 0, 0 if small else 0.08 if share < 1 else 0.16)
        if units and small:
            shift, share = (0.55, 0.9) if site else (0, 1.2)
            self._place(at, self._icon(min(units, key=_rank), round(radius * share)), shift, shift)
        elif units:
            self._paint_units(at, units, beside_site=site is not None)

    def _icon(self, mark: Mark, size: int) -> Image.Image:
        return icon(mark.shape, size, self._colours.colour(mark.owner, mark.shape))

    def _paint_units(self, at: Point, units: Iterable[Mark], beside_site: bool) -> None:
        stacks: dict[tuple[str, Shape], list[Mark]] = {}
        for unit in sorted(units, key=_rank):
            stacks.setdefault((unit.owner, unit.shape), []).append(unit)
        shown = list(stacks.values())[:_MOST_STACKS]
        size = _text_size(self._radius * (0.36 if beside_site or len(shown) > 1 else 0.48), 14)
        chips = [self._chip(stack, size, labelled=True) for stack in shown]
        if not beside_site and len(chips) < _MOST_STACKS:
            for sprite, down in zip(chips, (-0.06, 0.46) if chips[1:] else (0.1,), strict=True):
                self._place(at, sprite, 0, down)
            return
        while sum(sprite.width for sprite in chips) > 2.1 * self._radius and shown[1:]:
            stack = shown.pop()
            chips[len(shown)] = self._chip(stack, size, labelled=False)
        left = -sum(sprite.width for sprite in chips) / 2
        for sprite in chips:
            middle = (left + sprite.width / 2) / self._radius
            self._place(at, sprite, middle, 0.56 if beside_site else 0.1)
            left += sprite.width

    def _chip(self, stack: Sequence[Mark], size: int, labelled: bool) -> Image.Image:
        first = stack[0]
        text = self._colours.foreign_letter(first.owner) or short(first.label)[:5]
        if len(stack) > 1:
            text += "+"
        return chip(text if labelled else "", size, self._colours.colour(first.owner), first.shape)

    def _paint_names(self) -> None:
        """Paints the names of towns and similar places, wherever there is room."""
        size = _text_size(self._radius * 0.42, 19 if self._radius >= _LABELLED else 16)
        sites = [m for marks in self._marks.values() for m in marks if m.shape in SITES]
        for site in sorted(sites, key=lambda m: (m.owner != self._colours.viewer, _rank(m))):
            letter = self._colours.foreign_letter(site.owner)
            text = " · ".join(filter(None, [letter, short(site.label)]))
            colour = self._colours.colour(site.owner) if letter else PAPER
            placed = site.label and self._try_to_place_name(site.at, chip(text, size, colour))
            if letter and not placed:
                self._place(site.at, chip(letter, max(self._radius // 3, 8), colour), -0.45, 0.42)
        # A rival with land here but no town or other site gets its letter on one of its tiles.
        named = {site.owner for site in sites}
        for tile in self._tiles:
            letter = self._colours.foreign_letter(tile.owner)
            if letter and tile.owner not in named and tile.at not in self._marks:
                named.add(tile.owner)
                self._place(tile.at, chip(letter, size, self._colours.colour(tile.owner)), 0, 0.1)

    def _try_to_place_name(self, at: Point, sprite: Image.Image) -> bool:
        x, y = self._centres[at]
        wide, high = sprite.width / 2, sprite.height / 2
        clear = max(0.42 * self._radius, _SMALLEST_SITE / 2)
        for right, down in (
            (0, clear + high),
            (0, 1.8 * clear + high),
            (0, -1.7 * clear - high),
            (0, -2.4 * clear - high),
            (1.2 * clear + wide, 0),
            (-1.2 * clear - wide, 0),
            (0, 2.6 * clear + high),
        ):
            middle = min(max(x + right, wide), self._canvas.width - wide), y + down
            box = _box(sprite, *middle, 1)
            near = (other for band in _bands(box) for other in self._reserved.get(band, ()))
            if not any(_overlap(box, other) for other in near):
                stamp(self._canvas, sprite, *middle)
                self._reserve(box)
                return True
        return False


def _text_size(wanted: float, least: int) -> int:
    return min(max(round(wanted), least), _LARGEST_TEXT)


def _rank(mark: Mark) -> int:
    return (*SITES, *UNITS).index(mark.shape)


def _box(sprite: Image.Image, x: float, y: float, share: float) -> Box:
    wide, high = sprite.width * share / 2, sprite.height * share / 2
    return x - wide, y - high, x + wide, y + high


def _bands(box: Box) -> range:
    return range(int(box[1] // _BAND), int(box[3] // _BAND) + 1)


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
