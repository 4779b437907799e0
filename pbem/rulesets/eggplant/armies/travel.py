"""Where a unit can go and how quickly. The turn, the order check and the bots all use this."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from math import lcm
from typing import NamedTuple

from msgspec import Struct

from pbem.core.events import Reason, because
from pbem.core.grids.routes import cheapest_route
from pbem.rulesets.eggplant.places import Place, around, distance, other_level
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import Design, Element, Habitat
from pbem.rulesets.eggplant.state import Army, Character, Faction, Region, Stack

# A route goes this many turns out of its way to avoid a known danger.
_DETOUR = 2


class _Pace(NamedTuple):
    on_land: int
    on_water: int
    mounted: bool = False
    flying: bool = False


class Gait(Struct, dict=True):
    """How a unit moves: its speeds, and the kinds of ground that it can cross."""

    rules: Rules
    # An army has a pace for each kind of troops that moves under its own power.
    paces: tuple[_Pace, ...]
    favored: Collection[str]
    enters_land: bool
    crosses_water: bool
    rests_on_water: bool
    has_ships: bool = False
    hugs_coast: bool = False
    _efforts: dict[str, tuple[int, ...]] = {}

    @property
    def speed(self) -> int:
        return min(pace.on_land for pace in self.paces)

    @cached_property
    def allowance(self) -> int:
        """The movement points that the unit has in one turn."""
        return lcm(*self.rules.movement.speeds.values())

    def effort(self, name: str) -> tuple[int, ...]:
        """Returns the cost in movement points of entering a terrain, for each kind of troops."""
        if name not in self._efforts:
            terrain, efforts = self.rules.terrain[name], []
            for pace in self.paces:
                cost = max(terrain.cost, terrain.mounted_cost) if pace.mounted else terrain.cost
                cost = 1 if pace.flying or name in self.favored else cost
                speed = pace.on_land if terrain.medium == "land" else pace.on_water
                efforts.append(cost * self.allowance // speed)
            self._efforts[name] = tuple(efforts)
        return self._efforts[name]

    def can_stop(self, region: Region) -> bool:
        return self.rests_on_water or self.rules.terrain[region.terrain].medium != "water"

    def obstacle(self, here: Region, there: Region) -> str:
        """Names what blocks a step from `here` to `there`, such as "water", or returns ""."""
        medium = self.rules.terrain[there.terrain].medium
        if medium == "water":
            if not self.crosses_water:
                return "water"
            return "open sea" if self.hugs_coast and not there.coast else ""
        if medium == "shore":
            return ""
        if not self.enters_land:
            return "land"
        overland = self.has_ships and self.rules.terrain[here.terrain].medium == "land"
        return "overland" if overland else ""

    def can_enter(self, here: Region, there: Region) -> bool:
        """Whether the unit may enter the region and end its turn there."""
        return not self.obstacle(here, there) and self.can_stop(there)


def spare_room(rules: Rules, stacks: Sequence[Stack]) -> int:
    """Returns how much more weight the ships can carry. It is negative if they are overloaded."""
    elements = [(rules.troops.elements[stack.design.element], stack.count) for stack in stacks]
    return sum(count * (e.room if e.floats else -e.weight) for e, count in elements)


def _all_ride(rules: Rules, stacks: Sequence[Stack]) -> bool:
    """Whether the army has enough Mounts and Draft Teams to carry all its foot troops."""
    spare = {rules.movement.mounts: 0, rules.movement.draft_team: 0}
    for stack in stacks:
        element = rules.troops.elements[stack.design.element]
        if stack.design.element in spare:
            spare[stack.design.element] += element.room * stack.count
        elif "foot" in element.mobility:
            # Support troops, such as artillery, need Draft Teams.
            carrier = rules.movement.draft_team if element.support else rules.movement.mounts
            spare[carrier] -= element.weight * stack.count
    return min(spare.values()) >= 0


def _pace(rules: Rules, element: Element, *, riding: bool) -> _Pace:
    speeds = rules.movement.speeds
    if "flying" in element.mobility:
        return _Pace(speeds["flying"], speeds["flying"], flying=True)
    if not element.walks:
        return _Pace(speeds["naval"], speeds["naval"])
    mounted = riding or "mounted" in element.mobility
    on_land = speeds["mounted" if mounted else "foot"]
    return _Pace(on_land, speeds["naval"] if element.floats else on_land, mounted)


def army_gait(rules: Rules, stacks: Sequence[Stack], favored: Collection[str] = ()) -> Gait:
    troops = [(stack.design.element, stack.count) for stack in stacks]
    # Numbers matter only if some troops can carry others, so most armies share a cached gait.
    if _carriers(rules).isdisjoint([element for element, _ in troops]):
        troops = [(element, min(count, 1)) for element, count in troops]
    return _army_gait(rules, tuple(troops), tuple(favored))


@lru_cache(16)
def _carriers(rules: Rules) -> set[str]:
    return {name for name, each in rules.troops.elements.items() if each.room or each.floats}


@lru_cache(4096)
def _army_gait(rules: Rules, troops: tuple[tuple[str, int], ...], favored: tuple[str, ...]) -> Gait:
    # A design's element is all that bears on movement, so plain designs will do.
    stacks = [Stack(Design(element, element), count) for element, count in troops]
    counted = [(rules.troops.elements[stack.design.element], stack.count) for stack in stacks]
    afloat = [element for element, _ in counted if element.floats]
    room = spare_room(rules, stacks)
    on_the_wing = sum(e.weight * n for e, n in counted if "flying" in e.mobility and not e.floats)
    all_aboard = bool(afloat) and room >= 0
    coastal = [(e, n) for e, n in counted if e.floats and "sea" not in e.mobility]
    swimmers = sum(e.weight * n for e, n in coastal)  # they cross open sea only on ships
    riding = _all_ride(rules, stacks)
    moving = afloat if all_aboard else [element for element, _ in counted]
    return Gait(
        rules,
        paces=tuple(dict.fromkeys(_pace(rules, element, riding=riding) for element in moving)),
        favored=favored,
        enters_land=all(element.ship or element.walks for element in afloat),
        crosses_water=room + on_the_wing >= 0,
        rests_on_water=all_aboard,
        has_ships=any(element.ship for element in afloat),
        hugs_coast=any(element.ship for element, _ in coastal) or swimmers > max(room, 0),
    )


def character_gait(rules: Rules, habitat: Habitat, favored: Collection[str] = ()) -> Gait:
    return _character_gait(rules, habitat, tuple(favored))


@lru_cache(256)
def _character_gait(rules: Rules, habitat: Habitat, favored: tuple[str, ...]) -> Gait:
    speed, swims = rules.movement.speeds["character"], habitat != "land"
    return Gait(rules, (_Pace(speed, speed),), favored, habitat != "aquatic", swims, swims)


def gait_of(rules: Rules, faction: Faction | None, unit: Army | Character) -> Gait:
    """How an army or a character moves. `faction` is None for an army that no player owns."""
    favored = faction.subjects(TraitName.FAVORED_TERRAIN) if faction else {}
    if isinstance(unit, Army):
        return army_gait(rules, unit.stacks, favored)
    return character_gait(rules, faction.habitat if faction else "land", favored)


def exits(regions: Mapping[Place, Region], place: Place) -> list[Place]:
    """Lists the places that are one step away.

    The order is N, NE, SE, S, SW, NW. If a cave leads to the other level, that place comes last.
    """
    beside = [there for there in around(place) if there in regions]
    through_cave = regions[place].cave and other_level(place) in regions
    return [*beside, other_level(place)] if through_cave else beside


def why_not_step(
    gait: Gait, regions: Mapping[Place, Region], here: Place, there: Place
) -> Reason | None:
    if there not in around(here):
        if there != other_level(here):
            return because("no_way", place=there)
        if not regions[here].cave:
            return because("no_cave", place=here)
    if there not in regions:
        return because("no_way", place=there)
    obstacle = gait.obstacle(regions[here], regions[there])
    terrain = regions[there].terrain
    return because("impassable", place=there, terrain=terrain, why=obstacle) if obstacle else None


def regions_covered(gait: Gait, regions: Mapping[Place, Region], route: Sequence[Place]) -> int:
    """Returns how many regions along the route the unit can travel in one turn.

    The caller must first check that no obstacle blocks the route.
    """
    spent = [0] * len(gait.paces)
    covered = 0
    for count, place in enumerate(route, 1):
        spent = [a + b for a, b in zip(spent, gait.effort(regions[place].terrain), strict=True)]
        if count > 1 and max(spent) > gait.allowance:
            break
        if gait.can_stop(regions[place]):
            covered = count
    return covered


def has_movement_left(gait: Gait, regions: Mapping[Place, Region], steps: Sequence[Place]) -> bool:
    efforts = [gait.effort(regions[place].terrain) for place in steps]
    return all(sum(spent) < gait.allowance for spent in zip(*efforts, strict=True))


def find_route(
    gait: Gait,
    regions: Mapping[Place, Region],
    start: Place,
    goal: Place,
    closed: Collection[Place] = (),
    dangers: Collection[Place] = (),
) -> list[Place] | None:
    """Returns the quickest route from `start` to `goal`, or None if there is no route."""
    detour = _DETOUR * gait.allowance
    least = gait.allowance // min(max(pace.on_land, pace.on_water) for pace in gait.paces)

    def ways_on(here: Place) -> Iterator[tuple[Place, int]]:
        for there in exits(regions, here):
            region = regions[there]
            if there not in closed and not gait.obstacle(regions[here], region):
                risky = there in dangers or not gait.can_stop(region)
                yield there, max(gait.effort(region.terrain)) + detour * (risky and there != goal)

    if not gait.can_stop(regions[goal]):
        return None
    return cheapest_route(start, goal.__eq__, ways_on, lambda at: least * distance(at, goal))
