"""Finds where units may go on the map, and the shortest routes.

Terrain never changes, so a chart is made once and caches its distances.
"""

from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pbem.core.grids.hexes import Hex, neighbours, within
from pbem.rulesets.boragonet.state import WATER, City

_UNMEASURED, _BARRED = -1, -2


def connected_areas(hexes: Iterable[Hex]) -> list[set[Hex]]:
    """Splits hexes into connected areas, largest first."""
    left = dict.fromkeys(hexes)
    parts = []
    while left:
        part = [left.popitem()[0]]
        for at in part:
            for beside in neighbours(at):
                if beside in left:
                    del left[beside]
                    part.append(beside)
        parts.append(set(part))
    return sorted(parts, key=len, reverse=True)


@lru_cache(maxsize=8192)
def disc(centre: Hex, radius: int) -> tuple[Hex, ...]:
    """All hexes within `radius` of the centre."""
    return tuple(within(centre, radius))


class Medium:
    """The hexes that one kind of unit may enter: land for brigades, sea for squadrons."""

    def __init__(self, hexes: list[Hex]) -> None:
        self.hexes = hexes
        self.index = {at: number for number, at in enumerate(hexes)}
        self.exits = [[self.index[n] for n in neighbours(at) if n in self.index] for at in hexes]
        self._region = {
            at: number for number, part in enumerate(connected_areas(hexes)) for at in part
        }
        self.towards = lru_cache(maxsize=1024)(self._towards)

    def __contains__(self, at: Hex) -> bool:
        return at in self.index

    def beside(self, at: Hex) -> tuple[Hex, ...]:
        return tuple(n for n in neighbours(at) if n in self.index)

    def joins(self, start: Hex, goal: Hex) -> bool:
        """Whether any route leads from the start to the goal."""
        return goal in self.index and self._region[start] == self._region[goal]

    def _towards(self, goals: tuple[Hex, ...], barred: Hex | None = None) -> "Course":
        return Course(self, goals, barred)


class Course:
    """Finds the shortest way to a set of goal hexes, from any starting hex."""

    def __init__(self, medium: Medium, goals: tuple[Hex, ...], barred: Hex | None) -> None:
        self._medium = medium
        # Distances are cached, so units with the same goal share one Course.
        self._steps = array("h", [_UNMEASURED]) * len(medium.hexes)
        self._edge = [medium.index[goal] for goal in goals]
        for number in self._edge:
            self._steps[number] = 0
        if barred in medium.index:
            self._steps[medium.index[barred]] = _BARRED

    def distance(self, start: Hex) -> int | None:
        steps, exits, wanted = self._steps, self._medium.exits, self._medium.index[start]
        while steps[wanted] == _UNMEASURED and self._edge:
            further = steps[self._edge[0]] + 1
            edge = []
            for number in self._edge:
                for beside in exits[number]:
                    if steps[beside] == _UNMEASURED:
                        steps[beside] = further
                        edge.append(beside)
            self._edge = edge
        return steps[wanted] if steps[wanted] >= 0 else None

    def route(self, start: Hex) -> Iterator[Hex]:
        """Yields each hex on a shortest route from `start` to the nearest goal.

        `start` itself is left out. Yields nothing if no goal can be reached.
        """
        medium = self._medium
        here = medium.index[start]
        for left in reversed(range(self.distance(start) or 0)):
            # Ties go to the first of N, NE, SE, S, SW, NW.
            here = next(n for n in medium.exits[here] if self._steps[n] == left)
            yield medium.hexes[here]


class Chart:
    def __init__(self, terrain: tuple[str, ...], cities: tuple[Hex, ...]) -> None:
        ground = {(x, y): mark for y, row in enumerate(terrain) for x, mark in enumerate(row)}
        self.around = {at: neighbours(at) for at in ground}
        water = [at for at, mark in ground.items() if mark == WATER]
        self.water = frozenset(water)
        self.land = Medium([at for at in ground if at not in self.water])
        self.sea = Medium([*water, *cities])

    def __contains__(self, at: Hex) -> bool:
        return at in self.around

    def medium(self, sails: bool) -> Medium:
        return self.sea if sails else self.land

    def is_coast(self, at: Hex) -> bool:
        return not self.water.isdisjoint(self.around[at])


_charts = lru_cache(maxsize=4)(Chart)


def chart_of(terrain: tuple[str, ...], cities: Iterable[City]) -> Chart:
    return _charts(terrain, tuple(city.at for city in cities))
