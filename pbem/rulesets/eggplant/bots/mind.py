"""What a bot works out from its view, and how it finds routes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import pairwise

from pbem.core.dice import Dice
from pbem.core.grids import hexes
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.bots.temperaments import Temperament
from pbem.rulesets.eggplant.factions.prerequisites import terrains_for
from pbem.rulesets.eggplant.orders.matching import unit_number
from pbem.rulesets.eggplant.places import (
    Place,
    around,
    direction,
    hex_of,
    is_underground,
    other_level,
)
from pbem.rulesets.eggplant.state import GARRISON, WILD, Character, Region, SeenArmy
from pbem.rulesets.eggplant.view import View
from pbem.rulesets.eggplant.view.records import OwnArmy

Unit = OwnArmy | Character
Route = list[Place]

GUARD = "A2"  # the army that keeps the capital
FIRST_GARRISON = 50  # armies numbered from this keep its other towns
_FRONTIERS_WEIGHED = 8


class Mind:
    def __init__(self, view: View, dice: Dice, temperament: Temperament) -> None:
        self.view, self.rules, self.me = view, view.rules, view.faction
        self.regions = view.knows.regions
        self.temperament = temperament
        self.dice = dice("bot")
        self.lines: list[str] = []
        self.marching: set[str] = set()

        rivals = [rival for rival in view.rivals if not rival.destroyed]
        self.enemies = [r.id for r in rivals if "enemy" in (r.my_stance, r.their_stance)]
        self.allies = [r.id for r in rivals if r.my_stance == r.their_stance == "ally"]
        self.strangers = [r.id for r in rivals if r.id not in (*self.enemies, *self.allies)]
        self.foreign_towns = [
            at for at, r in self.regions.items() if r.town and r.owner != self.me.id
        ]
        self.armies_at: dict[Place, list[SeenArmy]] = defaultdict(list)
        for army in view.knows.armies:
            self.armies_at[army.at].append(army)
        self.threats = [army for army in view.knows.armies if self.is_foe(army.owner)]

        self.garrisons = {
            army.at: army
            for army in self.me.armies.values()
            if unit_number(army.id) >= FIRST_GARRISON and army.at in (t.at for t in view.towns[1:])
        }
        posted = [GUARD, *(army.id for army in self.garrisons.values())]
        free = [army for army in self.me.armies.values() if army.id not in posted]
        self.foot = "Aquatic Warriors" if self.me.habitat == "aquatic" else "Medium Infantry"
        lone = [a for a in free if [(s.design.name, s.count) for s in a.stacks] == [(self.foot, 1)]]
        self.pioneers = lone[: temperament.pioneers]
        elements = self.rules.troops.elements
        self.fleets = [a for a in free if any(elements[s.design.element].ship for s in a.stacks)]
        self.columns = [a for a in free if a not in self.pioneers and a not in self.fleets]
        self.host = max(self.columns, key=lambda army: army.ts, default=None)

    def say(self, line: str) -> None:
        self.lines.append(line)

    def is_foe(self, owner: str) -> bool:
        return owner in self.enemies or (owner in WILD and owner != GARRISON)

    def hired(self, kind: str) -> int:
        """How many characters of a class the bot has, counting those in the queue."""
        serving = sum(character.kind == kind for character in self.me.characters.values())
        return serving + sum(work.what == kind for work in self.me.queue)

    @cached_property
    def buildings(self) -> Counter[str]:
        """How many of each building the bot has, counting those in the queue."""
        standing = Counter(name for at in self.view.land for name in self.regions[at].buildings)
        return standing + Counter(work.what for work in self.me.queue if work.kind == "building")

    def ground_for(self, building: str) -> list[str]:
        return terrains_for(self.rules, building, self.me.habitat, self.me.home_terrain)

    def gait(self, unit: Unit) -> travel.Gait:
        if isinstance(unit, Character):
            return travel.character_gait(self.rules, self.me.habitat)
        return travel.army_gait(self.rules, unit.stacks)

    @cached_property
    def _dangers(self) -> set[Place]:
        """The places to avoid: regions with an enemy army, and ruins that are out of sight."""
        seen, turn = self.view.knows.last_seen, self.view.turn
        # A ruin out of sight may have guards that the bot cannot see.
        ruins = {at for at, region in self.regions.items() if region.ruin and seen[at] < turn}
        return ruins | {army.at for army in self.threats}

    @cached_property
    def _closed(self) -> set[Place]:
        return {at for at in self.foreign_towns if self.regions[at].owner in self.strangers}

    def reachable(self, unit: Unit, reach: int) -> Iterator[tuple[Place, Callable[[Place], Route]]]:
        """Yields each region that the unit can reach in `reach` steps, nearest first.

        Each comes with a function: call it with the region to get the route there.
        """
        gait, regions = self.gait(unit), self.regions
        is_army = isinstance(unit, OwnArmy)
        closed: Collection[Place] = self._closed if is_army else ()
        dangers: Collection[Place] = self._dangers if is_army else ()
        came_from = {unit.at: unit.at}

        def route_to(place: Place) -> Route:
            route = []
            while place != unit.at:
                route.append(place)
                place = came_from[place]
            return route[::-1]

        ring = [unit.at] if unit.at in regions else []
        for _ in range(reach + 1):
            outer = []
            for here in ring:
                yield here, route_to
                # An army's route may end in a dangerous region, but never passes through one.
                if here in dangers and here != unit.at:
                    continue
                region = regions[here]
                for there in travel.exits(regions, here) if region.cave else around(here):
                    if (
                        there not in came_from
                        and there in regions
                        and there not in closed
                        and gait.can_enter(region, regions[there])
                    ):
                        came_from[there] = here
                        outer.append(there)
            ring = outer

    def way_to(self, unit: Unit, goals: Collection[Place], reach: int = 30) -> Route | None:
        """The route to the nearest of the goals, or None if none is in reach."""
        if goals:
            for place, route_to in self.reachable(unit, reach):
                if place in goals:
                    return route_to(place)
        return None

    def march(self, unit: Unit, route: Route) -> None:
        """Orders the unit along a route, or halts it if the route is empty."""
        if route:
            self.marching.add(unit.id)
        if not route and unit.route:
            self.say(f"HALT {unit.id}")
        elif route != unit.route:
            steps = (direction(a, b) for a, b in pairwise([unit.at, *route]))
            self.say(f"MOVE {unit.id} {' '.join(steps)}")

    def explore(self, unit: Unit) -> None:
        """Sends an idle unit to the edge of the known map, preferring a rival's border."""
        if unit.route:
            return
        best: tuple[int, Route] = (0, [])
        weighed = 0
        for place, route_to in self.reachable(unit, reach=20):
            unknown = self._unknown_beside(place)
            if unknown and place not in self._dangers:
                route = route_to(place)
                foreign = self.regions[place].owner not in ("", self.me.id)
                merit = 30 + 2 * len(unknown) + 12 * foreign - 2 * len(route) + self.dice.die(4)
                merit -= self._off_centre(place)
                best = max(best, (merit, [*route, *self._step_into_unknown(unit, place, unknown)]))
                weighed += 1
                if weighed == _FRONTIERS_WEIGHED:
                    break
        if best[1]:
            self.march(unit, best[1])

    def _off_centre(self, place: Place) -> int:
        return hexes.distance(hex_of(place), (self.view.width // 2, self.view.height // 2)) // 2

    def _unknown_beside(self, place: Place) -> list[Place]:
        region: Region = self.regions[place]
        if is_underground(place):
            beside = [around(place)[hexes.DIRECTIONS.index(way)] for way in region.tunnels]
        else:
            beside = [at for at in around(place) if at not in self.regions and self._on_map(at)]
        beside += [other_level(place)] * region.cave
        return [there for there in beside if there not in self.regions]

    def _on_map(self, place: Place) -> bool:
        x, y = hex_of(place)
        return 0 <= x < self.view.width and 0 <= y < self.view.height

    def _step_into_unknown(self, unit: Unit, edge: Place, unknown: list[Place]) -> Route:
        """Picks a scout's next step, from `edge` into one of the `unknown` places.

        Returns it as a one-step route, or [] if the unit can see them all from `edge`.
        """
        # On the surface, an army sees neighbouring regions without entering them.
        blind = [place for place in unknown if is_underground(place) or is_underground(edge)]
        options = blind if isinstance(unit, OwnArmy) else unknown
        surface = [place for place in options if not is_underground(place)]
        return [self.dice.choice(surface or options)] if options else []
