"""Finds routes using only what one faction knows of the map, never the true state."""

from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from pbem.core.grids.routes import spread
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.places import (
    Place,
    around,
    direction,
    hex_of,
    is_underground,
)
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.state import Region


class Chart(Struct, dict=True):
    rules: Rules
    width: int
    height: int
    regions: Mapping[Place, Region]  # each as it was last seen
    closed: frozenset[Place]  # towns that the faction's armies may not enter
    dangers: frozenset[Place]  # where an army would have to fight
    shunned: frozenset[Place]  # where no scout goes

    def may_exist(self, place: Place) -> bool:
        """Whether a region could exist at the place, as far as the faction knows."""
        if place in self.regions:
            return True
        x, y = hex_of(place)
        if not (0 <= x < self.width and 0 <= y < self.height):
            return False
        # Underground, no region lies behind a known wall of rock.
        return not is_underground(place) or all(
            direction(beside, place) in self.regions[beside].tunnels
            for beside in around(place)
            if beside in self.regions
        )

    def guessed(self, gait: travel.Gait) -> Mapping[Place, Region]:
        """Returns the faction's map, assuming that every unseen place is easy to cross."""
        guesses = [Region(terrain, coast=True) for terrain in self.rules.terrain]
        easiest = min(guesses, key=lambda r: (not gait.can_enter(r, r), gait.effort(r.terrain)))
        return _GuessedMap(self, easiest)

    def way(
        self, gait: travel.Gait, start: Place, goal: Place, *, army: bool, guess: bool
    ) -> list[Place] | None:
        """Returns the quickest route to the goal, or None if there is no route.

        If an army cannot stay at the goal, its route stops short.
        """
        regions = self.guessed(gait) if guess else self.regions
        if start not in regions or goal not in regions:
            return None
        if is_underground(start) != is_underground(goal) and not self._knows_a_cave():
            return None  # or the whole level would be searched
        if not army:
            return travel.find_route(gait, regions, start, goal)
        # An army must avoid the towns that it may not enter.
        route = travel.find_route(gait, regions, start, goal, self.closed - {goal}, self.dangers)
        # If the army cannot stay at the goal, the route ends just short of it.
        while route and (route[-1] in self.closed or not gait.can_stop(regions[route[-1]])):
            route.pop()
        return route

    def _knows_a_cave(self) -> bool:
        return any(region.cave for region in self.regions.values())

    def scouting_way(
        self, gait: travel.Gait, start: Place, taken: Collection[Place] = ()
    ) -> list[Place]:
        """Returns a scout's best route for revealing unseen regions, or [] if there is none."""
        regions = self.guessed(gait)

        def ways_on(here: Place) -> Iterator[tuple[Place, int]]:
            region = regions[here]
            for there in travel.exits(regions, here):
                if there in routes or there in self.shunned:
                    continue
                if not gait.obstacle(region, beyond := regions[there]):
                    yield there, max(gait.effort(beyond.terrain))

        routes: dict[Place, list[Place]] = {start: []}
        best: list[Place] = []
        most = 0
        for place, effort, before in spread(start, ways_on):
            # Look beyond one turn's march only while no route reveals anything.
            if best and effort > gait.allowance:
                break
            if place != start:
                routes[place] = [*routes[before], place]
                # Other scouts are about to see the regions in `taken`, so those do not count.
                shown = len(self.unseen_from(routes[place]).difference(taken))
                if shown > most and gait.can_stop(regions[place]):
                    best, most = routes[place], shown
        return best

    def unseen_from(self, route: Collection[Place]) -> set[Place]:
        """Returns the unexplored regions that a unit would discover along this route."""
        beside = [there for place in route if not is_underground(place) for there in around(place)]
        return {at for at in (*route, *beside) if at not in self.regions and self.may_exist(at)}


class _GuessedMap(Mapping[Place, Region]):
    """A faction's map, with a guessed region for each unseen place that could exist."""

    def __init__(self, chart: Chart, guess: Region) -> None:
        self._chart, self._guess = chart, guess

    def __getitem__(self, place: Place) -> Region:
        if (known := self._chart.regions.get(place)) is not None:
            return known
        if not self._chart.may_exist(place):
            raise KeyError(place)
        return self._guess

    def __iter__(self) -> Iterator[Place]:
        return iter(self._chart.regions)

    def __len__(self) -> int:
        return len(self._chart.regions)
