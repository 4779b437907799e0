"""Warns the GM of unfair starts, such as a faction that is cut off or much poorer than others."""

from collections.abc import Iterator, Sequence
from itertools import product

from pbem.core.grids import hexes
from pbem.core.scenario import unfair
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.factions.prerequisites import can_live, terrains_for
from pbem.rulesets.eggplant.places import (
    Place,
    around,
    distance,
    hex_of,
    is_underground,
    other_level,
    place_at,
)
from pbem.rulesets.eggplant.rules import FOOD
from pbem.rulesets.eggplant.rules.troops import Habitat
from pbem.rulesets.eggplant.setup.scenario.slips import slips
from pbem.rulesets.eggplant.setup.starts import HOME_RADIUS
from pbem.rulesets.eggplant.state import Faction, State

_NEAR = HOME_RADIUS + 1
# The places that a race can cross without ships, named by its habitat and the first of them.
_Area = tuple[Habitat, Place]


def warnings(state: State) -> list[str]:
    factions = list(state.factions.values())
    found = list(_isolated(state, factions))
    for faction in factions:
        found += _lacks(state, faction)
    found += _crowding(factions)
    strengths = {
        f.name: sum(forces.strength(state.rules, army.stacks) for army in f.armies.values())
        for f in factions
    }
    towns = [region.owner for region in state.regions.values() if region.town]
    return [
        *slips(state),
        *found,
        *unfair("regions to live in nearby", {f.name: len(_home(state, f)) for f in factions}, 3),
        *unfair("towns", {f.name: towns.count(f.id) for f in factions}, 0),
        *unfair("troop strength", strengths, 5),
        *unfair("money", {f.name: f.treasury for f in factions}, 2 * state.rules.start.money),
    ]


def _suits(state: State, habitat: Habitat, place: Place) -> bool:
    region = state.regions.get(place)
    return region is not None and can_live(habitat, state.rules.terrain[region.terrain])


def _areas(state: State, habitat: Habitat) -> dict[Place, Place]:
    """Divides the map into areas that a race can cross without ships.

    Returns {place: its area}. An area is identified by one of its places.
    """
    first: dict[Place, Place] = {}
    for start in state.regions:
        if start in first or not _suits(state, habitat, start):
            continue
        first[start], area = start, [start]
        for place in area:
            through_cave = [other_level(place)] if state.regions[place].cave else []
            for there in (*around(place), *through_cave):
                if there not in first and _suits(state, habitat, there):
                    first[there] = start
                    area.append(there)
    return first


def _isolated(state: State, factions: Sequence[Faction]) -> Iterator[str]:
    """Warns of each faction that would need ships to meet a rival, or could never meet one."""
    areas = {habitat: _areas(state, habitat) for habitat in {f.habitat for f in factions}}
    meetings: set[tuple[_Area, _Area]] = set()
    coastal: set[_Area] = set()
    for place, region in state.regions.items():
        here = [(habitat, first[place]) for habitat, first in areas.items() if place in first]
        meetings.update(product(here, here))
        coastal.update(here if region.coast else ())
    homes = {f.id: (f.habitat, areas[f.habitat][f.capital]) for f in factions}
    for faction in factions:
        home, side = homes[faction.id], {faction.id, *faction.teammates}
        if not any((home, homes[rival]) in meetings for rival in homes.keys() - side):
            can_sail = faction.habitat == "land" and home in coastal
            way = "it can reach no rival without ships" if can_sail else "no way leads to a rival"
            yield f"{faction.name} is cut off at {faction.capital}: {way}."


def _home(state: State, faction: Faction) -> list[Place]:
    below = is_underground(faction.capital)
    near = (place_at(at, underground=below) for at in hexes.within(hex_of(faction.capital), _NEAR))
    return [place for place in near if _suits(state, faction.habitat, place)]


def _lacks(state: State, faction: Faction) -> Iterator[str]:
    rules = state.rules
    terrains = {state.regions[place].terrain for place in _home(state, faction)}
    for staple in [FOOD, *(name for name, r in rules.resources.items() if not r.rare)]:
        makers = [name for name, b in rules.buildings.items() if b.produces == staple]
        grounds = [
            ground
            for name in makers
            for ground in terrains_for(rules, name, faction.habitat, faction.home_terrain)
        ]
        if grounds and terrains.isdisjoint(grounds):
            yield (
                f"{faction.name} has a poor start: no land for {staple}, such as {grounds[0]}, "
                f"within {_NEAR} regions of {faction.capital}."
            )


def _crowding(factions: list[Faction]) -> Iterator[str]:
    for number, faction in enumerate(factions):
        for other in factions[number + 1 :]:
            apart = distance(faction.capital, other.capital)
            if apart <= _NEAR and other.id not in faction.teammates:
                yield f"{faction.name} and {other.name} start only {apart} regions apart."
