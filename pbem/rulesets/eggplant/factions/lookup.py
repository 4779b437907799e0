"""Finds the unit, place or rival that an order names, using only what the faction knows."""

from collections.abc import Iterable
from itertools import chain, islice

from pbem.core.errors import closest
from pbem.core.events import Reason, because
from pbem.core.parsing.words import stem
from pbem.rulesets.eggplant.orders.matching import first_unused, is_unit, look_up, same_name
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import Army, Character, Faction
from pbem.rulesets.eggplant.turn import Turn

_MOST_NAMES_COMPARED = 50


def unit_named(faction: Faction, who: str) -> Army | Character | Reason:
    if is_unit(who, "A"):
        return faction.armies.get(who) or because("no_such_army", army=who)
    if is_unit(who, "C"):
        return faction.characters.get(who) or because("no_such_character", character=who)
    if unit := unit_called(faction, who):
        return unit
    units: Iterable[Army | Character] = chain(faction.characters.values(), faction.armies.values())
    names = [unit.name for unit in islice(units, _MOST_NAMES_COMPARED) if unit.name]
    return because("no_such_unit", name=who, hint=closest(who, names))


def unit_called(faction: Faction, name: str) -> Army | Character | None:
    army = faction.armies.get(faction.army_names.get(stem(name), ""))
    units: list[Army | Character] = [*faction.characters.values(), *filter(None, [army])]
    return next((unit for unit in units if same_name(unit.name, name)), None)


def army_named(faction: Faction, who: str) -> Army | Reason:
    unit = unit_named(faction, who)
    return because("not_an_army", unit=unit.id) if isinstance(unit, Character) else unit


def character_named(faction: Faction, who: str) -> Character | Reason:
    unit = unit_named(faction, who)
    return because("not_a_character", unit=unit.id) if isinstance(unit, Army) else unit


def is_coordinates(name: str) -> bool:
    x, comma, y = name.removesuffix("u").partition(",")
    return bool(comma) and (x + y).isascii() and x.isdigit() and y.isdigit()


def place_named(turn: Turn, faction: Faction, name: str) -> Place | Reason:
    """Finds a place by its coordinates or town name, or returns the reason why it cannot."""
    known, own = faction.knows.regions, turn.land[faction.id]
    if is_coordinates(name):
        return name if name in known or name in own else because("unknown_region", place=name)
    if not name:
        # An empty name means the faction's only town.
        towns = turn.towns(faction)
        return towns[0] if len(towns) == 1 else because("which_town", towns=len(towns))
    return _town_named(turn, faction, name)


def _town_named(turn: Turn, faction: Faction, name: str) -> Place | Reason:
    """Finds the place of the known town with this name, trying the faction's own towns first."""
    if faction.id not in turn.known_towns:
        towns = {at: region.town for at, region in faction.knows.regions.items() if region.town}
        turn.known_towns[faction.id] = {at: town.name for at, town in towns.items()}
    known = turn.known_towns[faction.id]
    own = {at: region.town.name for at, region in turn.land[faction.id].items() if region.town}
    for names in (own, known):
        places = [at for at, called in names.items() if same_name(called, name)]
        if len(places) > 1:
            return because("several_towns", name=name, place=places[0])
        if places:
            return places[0]
    return because("unknown_town", name=name, hint=closest(name, known.values()))


def own_region_named(turn: Turn, faction: Faction, name: str) -> Place | Reason:
    place = place_named(turn, faction, name)
    if isinstance(place, Reason) or place in turn.land[faction.id]:
        return place
    return because("not_your_region", place=place)


def own_town_named(turn: Turn, faction: Faction, name: str) -> Place | Reason:
    place = own_region_named(turn, faction, name)
    if isinstance(place, Reason) or turn.regions[place].town:
        return place
    return because("no_town_there", place=place)


def rival_named(turn: Turn, faction: Faction, name: str) -> Faction | Reason:
    handle = look_up(name, turn.waiting.keys(), "faction")
    if isinstance(handle, Reason):
        return handle
    return because("yourself") if handle == faction.id else turn.state.factions[handle]


def queued_units(faction: Faction) -> list[str]:
    """Lists the ids, such as A3 or C2, of the troops and characters in the queue."""
    return [work.unit for work in faction.queue if work.unit]


def unused_army_number(faction: Faction) -> str:
    return first_unused("A", faction.armies, queued_units(faction))


def character_numbers(turn: Turn, faction: Faction) -> list[str]:
    """Lists the character numbers, such as C2, that the faction is already using."""
    held = [p.character.id for p in turn.state.prisoners if p.character.owner == faction.id]
    return [*faction.characters, *held, *queued_units(faction)]


def unused_character_number(turn: Turn, faction: Faction) -> str:
    return first_unused("C", character_numbers(turn, faction))
