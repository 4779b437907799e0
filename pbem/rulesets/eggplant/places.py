"""Functions on places.

A place is a region's coordinates as text: "12,7", or "12,7u" underground.
"""

from functools import cache, lru_cache

from pbem.core.grids import hexes

Place = str

UP, DOWN = "UP", "DOWN"
DIRECTIONS = (*hexes.DIRECTIONS, UP, DOWN)


def place_at(at: hexes.Hex, *, underground: bool = False) -> Place:
    return f"{at[0]},{at[1]}u" if underground else f"{at[0]},{at[1]}"


@cache
def hex_of(place: Place) -> hexes.Hex:
    x, y = place.removesuffix("u").split(",")
    return int(x), int(y)


def is_underground(place: Place) -> bool:
    return place[-1] == "u"


def other_level(place: Place) -> Place:
    return place[:-1] if is_underground(place) else place + "u"


@cache
def around(place: Place) -> tuple[Place, ...]:
    """The six places next to this one on its level, whether or not a region is there."""
    level = "u" if is_underground(place) else ""
    return tuple([f"{x},{y}{level}" for x, y in hexes.neighbours(hex_of(place))])


def towards(place: Place, direction: str) -> Place | None:
    """Returns the next place in a direction, or None if there is no level above or below."""
    if direction in (UP, DOWN):
        return other_level(place) if is_underground(place) == (direction == UP) else None
    return around(place)[hexes.DIRECTIONS.index(direction)]


@lru_cache(16_384)
def direction(here: Place, there: Place) -> str:
    if there == other_level(here):
        return DOWN if is_underground(there) else UP
    return hexes.DIRECTIONS[around(here).index(there)]


@lru_cache(16_384)
def distance(a: Place, b: Place) -> int:
    across = hexes.distance(hex_of(a), hex_of(b))
    return across if is_underground(a) == is_underground(b) else across + 1


@cache
def map_order(place: Place) -> tuple[bool, hexes.Hex]:
    """A sort key for places: the surface first, then by x, then by y."""
    return is_underground(place), hex_of(place)
