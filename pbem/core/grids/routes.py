"""Finds the cheapest routes across any kind of map."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count, groupby
from typing import TypeVar

Place = TypeVar("Place", bound=Hashable)


def spread(
    start: Place,
    exits: Callable[[Place], Iterable[tuple[Place, int]]],
    estimate: Callable[[Place], int] | None = None,
) -> Iterator[tuple[Place, int, Place]]:
    """Explores the map outwards from `start`, taking the cheapest places first.

    For each place it yields (place, total cost, previous place). `exits(place)` must give the
    place's neighbours, each with the cost of entering it.
    """
    best = {start: 0}
    arrivals = count()
    frontier = [(0, next(arrivals), 0, start, start)]
    while frontier:
        # Places come out cheapest first, counting any `estimate`.
        _, _, cost, place, before = heappop(frontier)
        if cost > best[place]:
            continue
        yield place, cost, before
        for neighbour, price in exits(place):
            total = cost + price
            # If costs are equal, the neighbour listed first wins.
            if neighbour not in best or total < best[neighbour]:
                best[neighbour] = total
                # `estimate` steers the search by guessing the cost from here to a goal. The guess
                # must never be too high.
                rank = total + estimate(neighbour) if estimate else total
                heappush(frontier, (rank, next(arrivals), total, neighbour, place))


def cheapest_route(
    start: Place,
    is_goal: Callable[[Place], bool],
    exits: Callable[[Place], Iterable[tuple[Place, int]]],
    estimate: Callable[[Place], int] | None = None,
) -> list[Place] | None:
    """Returns the places after `start` on the cheapest route to any goal, or else None."""
    came_from: dict[Place, Place] = {}
    for place, _, before in spread(start, exits, estimate):
        came_from[place] = before
        if is_goal(place):
            route = []
            while place != start:
                route.append(place)
                place = came_from[place]
            return route[::-1]
    return None


def in_short(directions: Iterable[str]) -> str:
    """Writes a route's directions with the repeats counted: N N N NE gives "N x3, NE"."""
    runs = ((direction, len(list(run))) for direction, run in groupby(directions))
    return ", ".join(f"{direction} x{n}" if n > 1 else direction for direction, n in runs)
