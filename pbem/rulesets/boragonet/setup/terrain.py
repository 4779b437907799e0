"""Decides which hexes are water, by making a height map and flooding its lowest hexes.

The ground is low at the edges and in a ring round the centre, and high where alliances start.
The arithmetic is all in integers, so a seed gives the same map on every machine.
"""

from collections.abc import Sequence

from pbem.core.dice import Stream
from pbem.core.grids.hexes import Hex, distance, neighbours
from pbem.rulesets.boragonet.chart import connected_areas, disc

# Each layer of hills: the hexes between its grid points, and its greatest height.
_LAYERS = ((12, 100), (6, 90), (3, 50))
_RIM_WIDTH, _RIM_SLOPE = 5, 14
_INNER_SEA_RADIUS, _INNER_SEA_WIDTH, _INNER_SEA_SLOPE = 9, 3, 34
_GULF_HEAD, _GULF_DEPTH = 8, 38
_UPLAND_RADIUS, _UPLAND_SLOPE = 7, 14
_SMALLEST_LAKE = 8


def draw_water(size: int, percent: int, starts: Sequence[Hex], stream: Stream) -> set[Hex]:
    centre = (size // 2, size // 2)
    height = {(x, y): 0 for y in range(size) for x in range(size)}
    for grain, top in _LAYERS:
        _add_hills(height, size, grain, top, stream)
    for x, y in height:
        from_edge = min(x, y, size - 1 - x, size - 1 - y)
        from_inner_sea = abs(distance((x, y), centre) - _INNER_SEA_RADIUS)
        height[x, y] -= _RIM_SLOPE * max(_RIM_WIDTH - from_edge, 0)
        height[x, y] -= _INNER_SEA_SLOPE * max(_INNER_SEA_WIDTH - from_inner_sea, 0)
    for at in (at for start in starts for at in _gulf(start, centre, stream)):
        for near in (at, *neighbours(at)):
            if near in height:
                height[near] -= _GULF_DEPTH
    for upland in (*starts, centre):
        for at in disc(upland, _UPLAND_RADIUS):
            if at in height:
                height[at] += _UPLAND_SLOPE * (_UPLAND_RADIUS - distance(at, upland))
    lowest = sorted(height, key=height.__getitem__)[: size * size * percent // 100]
    return {at for lake in connected_areas(lowest) if len(lake) >= _SMALLEST_LAKE for at in lake}


def _add_hills(height: dict[Hex, int], size: int, grain: int, top: int, stream: Stream) -> None:
    """Adds random hills to the height map, about `grain` hexes apart and at most `top` high."""
    points = range(size // grain + 2)
    lattice = [[stream.die(top) for _ in points] for _ in points]
    # The ground slopes evenly between the points of the lattice.
    for x, y in height:
        (column, east), (row, south) = divmod(x, grain), divmod(y, grain)
        above, below = lattice[row], lattice[row + 1]
        upper = above[column] * (grain - east) + above[column + 1] * east
        lower = below[column] * (grain - east) + below[column + 1] * east
        height[x, y] += (upper * (grain - south) + lower * south) // grain**2


def _gulf(start: Hex, centre: Hex, stream: Stream) -> list[Hex]:
    """Returns the hexes of a winding channel for ships, from near `start` to the central sea."""
    shores = [at for at in disc(start, _GULF_HEAD) if distance(at, start) == _GULF_HEAD]
    at = stream.choice(
        [at for at in shores if distance(at, centre) < distance(start, centre)] or shores
    )
    way = []
    while (left := distance(at, centre)) > _INNER_SEA_RADIUS:
        way.append(at)
        at = stream.choice([near for near in neighbours(at) if distance(near, centre) < left])
    return way
