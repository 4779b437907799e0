"""The records with which a ruleset describes a map.

`pbem.report` draws the map from them, as an image and as text.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

Point = tuple[int, int]

# Hexes are those of `pbem.core.grids.hexes`. Cards are named areas, which list what is in them.
Grid = Literal["hexes", "squares", "cards"]

Motif = Literal[
    "none", "grass", "trees", "pines", "palms", "hills", "peaks", "dunes", "reeds", "snow",
    "waves", "ripples", "coral", "dots", "rocks", "arches", "mushrooms", "crystals", "flames",
]  # fmt: skip

Shape = Literal[
    "capital", "fort", "monument", "town", "ruin",  # in the middle of a tile
    "army", "armour", "fleet", "person", "token",  # along its foot
    "battle", "cave", "building",  # small, at its sides
]  # fmt: skip


class Terrain(Struct, frozen=True):
    name: str
    colour: str  # "#rrggbb"; pale is best, so that marks stand out
    motif: Motif
    glyph: str  # one character, for the text map


class Tile(Struct, frozen=True, gc=False):
    at: Point
    terrain: str  # a key of `Picture.terrains`
    owner: str = ""  # a key of `Picture.sides`
    remembered: bool = False  # seen once, but not now
    label: str = ""  # a card's title
    walls: tuple[str, ...] = ()  # the directions in which the hex cannot be left


class Mark(Struct, frozen=True, gc=False):
    at: Point
    shape: Shape
    owner: str = ""  # a key of `Picture.sides`; anything else is drawn as neutral
    label: str = ""  # a town's name, a unit's number; on a card, how many


class Move(Struct, frozen=True):
    path: Sequence[Point]  # includes the start; steps between distant tiles are not drawn
    owner: str = ""
    planned: bool = False  # still to be travelled


class Layer(Struct, frozen=True):
    title: str  # "Surface"; may be empty if it is the only one
    tiles: Sequence[Tile]  # only what is known: the map is cropped to them
    marks: Sequence[Mark] = ()
    moves: Sequence[Move] = ()
    suffix: str = ""  # printed after each tile's coordinates, like the u of "12,7u"


class Picture(Struct, frozen=True, kw_only=True):
    title: str
    grid: Grid
    terrains: Mapping[str, Terrain]
    # Handle to name. Colours go by position, so keep the order the same from turn to turn.
    sides: Mapping[str, str]
    layers: Sequence[Layer]
    # The side that the map is drawn for. The text map and the close-ups centre on its pieces.
    viewer: str = ""
    # The game's own word for a shape, for the legend: {"person": "priest"}.
    words: Mapping[Shape, str] = {}
    # "#rrggbb" by handle, for sides that have a colour of their own.
    colours: Mapping[str, str] = {}
    # The width of a world that wraps east to west. Each x is then printed modulo it, so a map
    # can be shifted east to put the viewer in the middle.
    wraps: int = 0

    def column(self, x: int) -> int:
        return x % self.wraps if self.wraps else x

    def place(self, layer: Layer, at: Point) -> str:
        """A tile's coordinates as the map prints them, such as "12,7u"."""
        # A map of cards prints no coordinates, but the atlas still uses them as keys.
        return f"{self.column(at[0])},{at[1]}{layer.suffix}"
