"""Places the capitals on a regular grid, so that all are equally far from their neighbours."""

from math import isqrt

from pbem.core.dice import Stream
from pbem.core.errors import PbemError
from pbem.core.grids import hexes
from pbem.core.grids.hexes import Hex

HOME_RADIUS = 2
# Capitals closer than this would have overlapping homes.
_CLOSEST = 2 * HOME_RADIUS + 1
_RING = 6


def capital_sites(dice: Stream, width: int, height: int, count: int, spacing: int) -> list[Hex]:
    """Chooses `count` evenly spread sites for capitals, `spacing` hexes apart if there is room."""
    for apart in range(max(spacing, _CLOSEST), _CLOSEST - 1, -1):
        for slant in dice.shuffled(range(apart)):
            sites = _centred(_lattice(count, apart - slant, slant), width, height)
            if sites:
                return dice.shuffled(sites)
    raise PbemError(f"The map is too small for {count} factions. Raise settings.regions.")


def _lattice(count: int, a: int, b: int) -> list[Hex]:
    """Returns `count` evenly spaced hexes around (0, 0), in axial coordinates."""
    reach = range(-isqrt(count) - 2, isqrt(count) + 3)
    # (a, b) is the step to a neighbouring point, so neighbours are a + b hexes apart.
    points = [(i * a - j * b, i * b + j * (a + b)) for i in reach for j in reach]

    def from_middle(point: Hex) -> tuple[int, int]:
        q, r = point
        across, down = abs(2 * q), abs(2 * r + q)
        if count > _RING + 1:  # many fill a square, as the map is one
            return max(across, down), across + down
        # A few stand in a ring or a huddle, with nobody surrounded.
        in_ring = count >= _RING - 1
        q, r = (q, r) if in_ring else (3 * q - (a - b), 3 * r - (a + 2 * b))
        return int(in_ring and point == (0, 0)), q * q + q * r + r * r

    return sorted(points, key=from_middle)[:count]


def _centred(points: list[Hex], width: int, height: int) -> list[Hex]:
    """Moves a group of points to the middle of the map, or returns [] if they do not fit.

    The points come in as axial hex coordinates (q, r), and go out as map coordinates (x, y).
    """
    left, right = min(q for q, _ in points), max(q for q, _ in points)
    shift = (width - 1 - left - right) // 2
    sites = [(q + shift, r + ((q + shift) >> 1)) for q, r in points]
    top, bottom = min(y for _, y in sites), max(y for _, y in sites)
    if right - left + _CLOSEST > width or bottom - top + _CLOSEST > height:
        return []
    return [(x, y + (height - 1 - top - bottom) // 2) for x, y in sites]


def roads(sites: list[Hex]) -> list[tuple[int, int, list[Hex]]]:
    """Plans straight roads that connect all the capitals in `sites`.

    Each road is (index of one capital, index of the other, the hexes between them).
    """
    nearest = dict.fromkeys(range(1, len(sites)), 0)
    found = []
    while nearest:
        joining = min(nearest, key=lambda i: hexes.distance(sites[i], sites[nearest[i]]))
        joined = nearest.pop(joining)
        found.append((joined, joining, _between(sites[joined], sites[joining])))
        for other, closest in nearest.items():
            if hexes.distance(sites[other], sites[joining]) < hexes.distance(
                sites[other], sites[closest]
            ):
                nearest[other] = joining
    return found


def _between(start: Hex, end: Hex) -> list[Hex]:
    def remaining(at: Hex) -> tuple[int, int]:
        across, down = at[0] - end[0], 2 * (at[1] - end[1]) + (at[0] & 1) - (end[0] & 1)
        return hexes.distance(at, end), 3 * across * across + down * down

    way = [start]
    while way[-1] != end:
        way.append(min(hexes.neighbours(way[-1]), key=remaining))
    return way[1:-1]
