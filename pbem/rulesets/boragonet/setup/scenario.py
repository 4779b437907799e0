"""Boragonet's scenarios: reading a GM's map, writing one out, and checking that it is fair."""

import re
from collections import Counter
from collections.abc import Sequence

from pbem.core import scenario
from pbem.core.dice import Dice
from pbem.core.grids.hexes import Hex, distance
from pbem.core.ruleset import Scenarios, Seat, Table
from pbem.core.scenario import Key, Mistake, as_text, known, read_point, size_of, unfair
from pbem.core.text import tidy
from pbem.rulesets.boragonet.chart import chart_of, connected_areas
from pbem.rulesets.boragonet.rules import Kind, Rules
from pbem.rulesets.boragonet.setup import world
from pbem.rulesets.boragonet.state import LAND, NEUTRAL, WATER, City, State

_LEGEND = {LAND: "land", WATER: "water"}
_SMALLEST_MAP, _LARGEST_MAP = 8, 128
_MOST_CITIES = 500


class ListedCity(Table, frozen=True, omit_defaults=True):
    name: str
    at: str
    owner: str = ""


class ListedUnit(Table, frozen=True):
    owner: str
    kind: Kind
    at: str


class Map(scenario.Map, frozen=True):
    cities: tuple[ListedCity, ...] | None = None  # if left out, they are drawn from the seed
    units: tuple[ListedUnit, ...] | None = None  # if left out, the usual forces


class Scenario(scenario.Scenario, frozen=True):
    map: Map | None = None


def _water(drawn: Map) -> tuple[int, set[Hex]]:
    """Reads a scenario's square map, and returns its width and the set of its water hexes."""
    ground = scenario.read_level(drawn, "surface", _LEGEND.values())
    width, height = size_of(ground)
    if width != height or not _SMALLEST_MAP <= width <= _LARGEST_MAP:
        raise Mistake(
            ("map", "surface"),
            f"The map is {width} by {height}. Make it a square, from {_SMALLEST_MAP} to "
            f"{_LARGEST_MAP} on a side.",
        )
    return width, {at for at, terrain in ground.items() if terrain == _LEGEND[WATER]}


def _setup(prepared: Scenario, rules: Rules, seats: Sequence[Seat], dice: Dice) -> State:
    drawn = prepared.map
    if not drawn:
        return world.setup(rules, seats, dice)
    size, water = _water(drawn)
    handles = [seat.handle for seat in seats]
    if drawn.cities is not None:
        cities = _listed_cities(drawn.cities, size, water, handles)
    elif not (cities := world.survey(rules, size, water, dice)):
        raise Mistake(
            ("map", "surface"),
            "The usual cities do not fit on this map. List your own in map.cities. Or make "
            "it as large as world.size, with each alliance's `start` on land near the largest sea.",
        )
    state = world.new_state(rules, seats, size, water, cities)
    if drawn.units is None:
        world.raise_usual_forces(state)
    else:
        _place_units(state, drawn.units)
    return world.with_first_sightings(state, dice)


def _listed_cities(
    listed: Sequence[ListedCity], size: int, water: set[Hex], handles: Sequence[str]
) -> list[City]:
    if len(listed) > _MOST_CITIES:
        raise Mistake(("map", "cities"), f"A map has at most {_MOST_CITIES} cities. List fewer.")
    cities: list[City] = []
    for number, city in enumerate(listed):
        key, name = ("map", "cities", number), tidy(city.name).capitalize()
        at = read_point((*key, "at"), city.at, size, size)
        if not re.fullmatch("[A-Z][a-z]{1,19}", name) or name.lower() in handles:
            text = "Name the city by one word of 2 to 20 letters a to z, not a commander's name."
            raise Mistake((*key, "name"), text)
        if at in water:
            raise Mistake((*key, "at"), f"{as_text(at)} is water. Move {name} onto land.")
        if twin := next((c for c in cities if name == c.name or at == c.at), None):
            raise Mistake(key, f"{twin.name} has the same name or hex. Change one of them.")
        owner = city.owner and known((*key, "owner"), "commander", city.owner, handles)
        cities.append(City(name, at, owner))
    if homeless := [h for h in handles if all(city.owner != h for city in cities)]:
        text = f'Every commander needs a city. Add owner = "{homeless[0]}" to one.'
        raise Mistake(("map", "cities"), text)
    return sorted(cities, key=lambda city: city.name)


def _place_units(state: State, listed: Sequence[ListedUnit]) -> None:
    chart, size = chart_of(state.terrain, state.cities), len(state.terrain)
    owners = {city.at: city.owner for city in state.cities}
    taken: set[Hex] = set()
    for number, unit in enumerate(listed):
        key: Key = ("map", "units", number)
        handle = known((*key, "owner"), "commander", unit.owner, state.commanders)
        at = read_point((*key, "at"), unit.at, size, size)
        if at in taken or owners.get(at, handle) != handle:
            text = f"{as_text(at)} holds another unit, or a city that is not {handle}'s."
            raise Mistake((*key, "at"), f"{text} Move this one.")
        if at not in chart.medium(unit.kind == "squadron"):
            text = "A squadron stands on water or in a city, and any other unit on land."
            raise Mistake((*key, "at"), f"{text} Move this one.")
        taken.add(at)
        world.raise_unit(state.rules, state.commanders[handle], unit.kind, at)


def _describe(state: State, seats: Sequence[Seat]) -> Scenario:
    cities = (ListedCity(city.name, as_text(city.at), city.owner) for city in state.cities)
    units = (
        ListedUnit(unit.owner, unit.kind, as_text(unit.at))
        for commander in state.commanders.values()
        for unit in commander.units
    )
    surface = "".join(f"{row}\n" for row in state.terrain)
    return Scenario("boragonet", map=Map(_LEGEND, surface, tuple(cities), tuple(units)))


def _warnings(state: State) -> list[str]:
    chart = chart_of(state.terrain, state.cities)
    sides = {handle: each.alliance.capitalize() for handle, each in state.commanders.items()}
    homes = {s: [c.at for c in state.cities if sides.get(c.owner) == s] for s in sides.values()}
    areas = [*connected_areas(chart.land.hexes), *connected_areas(chart.sea.hexes)]
    found = [
        f"{side} is cut off: no way by land or sea leads to a rival's city."
        for side, own in homes.items()
        if not _reaches_rival(areas, own, homes)
    ]
    nearest = Counter(
        min(homes, key=lambda side: min(distance(city.at, at) for at in homes[side]))
        for city in state.cities
        if city.owner == NEUTRAL
    )
    units = Counter(sides[h] for h, each in state.commanders.items() for _ in each.units)
    return [
        *found,
        *unfair("cities", {side: len(own) for side, own in homes.items()}),
        *unfair("units", {side: units[side] for side in homes}),
        *unfair("neutral cities nearby", {side: nearest[side] for side in homes}, 8),
    ]


def _reaches_rival(
    areas: Sequence[set[Hex]], own: Sequence[Hex], homes: dict[str, list[Hex]]
) -> bool:
    """Whether an alliance can travel from its own cities to a rival's city.

    `areas` lists the map's landmasses and seas.
    """
    reached, left = set(own), list(areas)
    # A port belongs to both a landmass and a sea, so it joins the two areas.
    while joined := [area for area in left if not area.isdisjoint(reached)]:
        left = [area for area in left if area.isdisjoint(reached)]
        reached.update(*joined)
    return any(at in reached for cities in homes.values() for at in cities if at not in own)


SCENARIOS = Scenarios(kind=Scenario, setup=_setup, describe=_describe, warnings=_warnings)
