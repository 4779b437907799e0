"""Works out routes and travel times for the strategist bot's units, over known land."""

from collections.abc import Collection, Iterator
from heapq import heappop, heappush

from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.bots.strategist.situation import Situation, Unit
from pbem.rulesets.eggplant.places import Place, around
from pbem.rulesets.eggplant.state import Character


class Roads:
    """Finds a unit's quickest routes from `start`.

    A route may end at a place in `stops`, but never passes through one.
    """

    def __init__(
        self, now: Situation, gait: travel.Gait, start: Place, stops: Collection[Place]
    ) -> None:
        self._regions, self._gait, self._start, self._stops = now.regions, gait, start, stops
        self._came_from = {start: start}

    def within(self, turns: float) -> Iterator[tuple[Place, float]]:
        """Yields (place, turns to get there) for places up to `turns` away, nearest first."""
        regions, gait, came_from = self._regions, self._gait, self._came_from
        # The cost of a step depends only on where it ends, so the first way found is the best.
        frontier = [(0.0, self._start)]
        costs: dict[str, float] = {}
        while frontier:
            spent, here = heappop(frontier)
            if spent > turns:
                return
            yield here, spent
            if here in self._stops and here != self._start:
                continue
            region = regions[here]
            for there in travel.exits(regions, here) if region.cave else around(here):
                if there in came_from or (beyond := regions.get(there)) is None:
                    continue
                if gait.can_enter(region, beyond):
                    if beyond.terrain not in costs:
                        effort = max(gait.effort(beyond.terrain))
                        costs[beyond.terrain] = min(effort / gait.allowance, 1)
                    came_from[there] = here
                    heappush(frontier, (spent + costs[beyond.terrain], there))

    def route_to(self, place: Place) -> list[Place]:
        """Returns the route to a place. The place must have been found by `within` first."""
        route = []
        while place != self._start:
            route.append(place)
            place = self._came_from[place]
        return route[::-1]


def roads_of(now: Situation, unit: Unit) -> Roads:
    """Returns a route finder for the unit. Routes may end at an enemy, but not go through."""
    if isinstance(unit, Character):
        hostile_towns = [at for at in now.foreign_towns if now.regions[at].owner in now.enemies]
        stops = {*hostile_towns, *(army.at for army in now.foes)}
    else:
        stops = now.dangers | barred_towns(now)
    return Roads(now, now.gait(unit), unit.at, stops)


def barred_towns(now: Situation) -> set[Place]:
    return {at for at in now.foreign_towns if now.regions[at].owner not in ("", *now.allies)}


def way_to(now: Situation, unit: Unit, goals: Collection[Place]) -> list[Place] | None:
    """Returns the route to the nearest of the goals, or None if all are too far away."""
    if goals:
        roads = roads_of(now, unit)
        for place, _ in roads.within(now.weights.horizon):
            if place in goals:
                return roads.route_to(place)
    return None
