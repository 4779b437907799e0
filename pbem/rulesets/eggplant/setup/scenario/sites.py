"""Places the towns, ruins and deposits that a scenario lists."""

from msgspec import structs

from pbem.core.dice import Dice
from pbem.core.scenario import Key, Mistake, known
from pbem.core.text import tidy
from pbem.rulesets.eggplant.factions.naming import town_name
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import TOWN, Troops
from pbem.rulesets.eggplant.setup.features import add_guards, is_water
from pbem.rulesets.eggplant.setup.scenario import records
from pbem.rulesets.eggplant.setup.scenario.cast import handle_of
from pbem.rulesets.eggplant.setup.scenario.land import building_names
from pbem.rulesets.eggplant.setup.written_places import read_place
from pbem.rulesets.eggplant.state import GARRISON, MONSTERS, State, Town


def site_places(state: State, drawn: records.Map) -> dict[Place, str]:
    """Returns {place: "a town" or "a ruin"} for the towns and ruins in the scenario."""
    taken: dict[Place, str] = {}
    for table, what in (("towns", "a town"), ("ruins", "a ruin")):
        for number, site in enumerate(getattr(drawn, table) or ()):
            key = ("map", table, number, "at")
            # This raises Mistake if two sites share a place.
            reserve(taken, key, read_place(state, key, site.at), what)
    return taken


def reserve(taken: dict[Place, str], key: Key, place: Place, what: str) -> None:
    if place in taken:
        raise Mistake(key, f"{place} already holds {taken[place]}. Move one of them.")
    taken[place] = what


def place_towns(state: State, scenario: records.Scenario, drawn: records.Map, dice: Dice) -> None:
    rules, handles = state.rules, [handle_of(listed) for listed in scenario.factions]
    names = {region.town.name for region in state.regions.values() if region.town}
    names.update(tidy(town.name) for town in drawn.towns or ())
    for number, town in enumerate(drawn.towns or ()):
        key = ("map", "towns", number)
        place = read_place(state, key, town.at)
        stream, wet = dice("town", place), is_water(state, place)
        handle = town.owner and known((*key, "owner"), "listed faction", town.owner, handles)
        owner = state.factions.get(handle)  # with other_factions, a listed one may be absent
        races = rules.world.water_races if wet else rules.world.races
        race = tidy(town.race).lower() or (owner.race if owner else stream.choice(races))
        name = tidy(town.name) or town_name(rules, stream, names)
        names.add(name)
        state.regions[place] = structs.replace(
            state.regions[place],
            owner=owner.id if owner else "",
            town=Town(name, race),
            buildings={TOWN: 1} | building_names(rules, (*key, "buildings"), town.buildings),
        )
        if handle and town.garrison:
            text = f"Only a neutral town has a garrison. List it among the armies of {handle}."
            raise Mistake((*key, "garrison"), text)
        if not owner:
            usual = rules.world.garrisons.get("water" if wet else "land", {})
            troops = _guards(state, (*key, "garrison"), town.garrison, usual)
            add_guards(state, stream, GARRISON, place, troops, race)


def place_ruins(state: State, drawn: records.Map, dice: Dice) -> None:
    for number, ruin in enumerate(drawn.ruins or ()):
        key = ("map", "ruins", number)
        place = read_place(state, key, ruin.at)
        state.regions[place] = structs.replace(state.regions[place], ruin=True)
        troops = _guards(state, (*key, "guards"), ruin.guards, state.rules.world.ruin_guards)
        add_guards(state, dice("ruin", place), MONSTERS, place, troops, "")


def _guards(state: State, key: Key, listed: records.Troops | None, usual: Troops) -> Troops:
    if listed is None:
        return usual
    elements = state.rules.troops.elements
    return {known((*key, name), "element", name, elements): (n, n) for name, n in listed.items()}


def place_deposits(state: State, drawn: records.Map) -> None:
    for written, name in (drawn.deposits or {}).items():
        key = ("map", "deposits", written)
        place = read_place(state, key, written)
        deposit = known(key, "deposit", name, state.rules.world.deposits)
        if state.deposits.setdefault(place, deposit) != deposit:
            raise Mistake(key, f"{place} already has {state.deposits[place]}. Move this deposit.")
