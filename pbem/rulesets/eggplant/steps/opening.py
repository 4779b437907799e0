"""Before step 1: the orders that take no time."""

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.core.parsing.words import stem
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events.land import CapitalMoved, NewLeader
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.orders.matching import find, look_up
from pbem.rulesets.eggplant.rules import TOWN, troops
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import Faction
from pbem.rulesets.eggplant.turn import Turn

MOST_DESIGNS = 100
_FANATIC_LEVEL = 2


def begin_turn(turn: Turn) -> None:
    """Starts a new turn: adds 1 to the turn number, and records where each unit stands."""
    turn.state.turn += 1
    for faction in turn.factions:
        turn.visited[faction.id] += [army.at for army in faction.armies.values()]
        turn.visited[faction.id] += [character.at for character in faction.characters.values()]
        _cancel_kept_intents(turn, faction)
        # The saved orders are now among this turn's orders.
        faction.kept_orders = []


def rejoin_names_with_then(turn: Turn, faction: Faction) -> None:
    """Rejoins names that contain the word "then", such as "Wait Then Scout".

    The parser takes that word for the keyword THEN, and splits the order in two.
    """
    waiting = turn.waiting[faction.id]
    if not any(isinstance(order, orders.Sequence) for order in waiting):
        return
    towns = [region.town for region in faction.knows.regions.values() if region.town]
    names = {stem(town.name) for town in towns}
    names |= {stem(army.name) for army in faction.armies.values()}
    names |= {stem(character.name) for character in faction.characters.values()}
    names |= {stem(character.name) for character in faction.knows.characters}
    for index, order in enumerate(waiting):
        if isinstance(order, orders.Sequence):
            waiting[index] = _with_long_name(order, names) or order


def _with_long_name(sequence: orders.Sequence, names: set[str]) -> orders.Step | None:
    first = sequence.worded_steps()[0]
    rest = sequence.text.removeprefix(first.text)
    for field in ("who", "to", "place", "army", "topic", "victim"):
        name = getattr(first, field, "")
        if name and first.text.endswith(name) and stem(name + rest) in names:
            return structs.replace(first, text=sequence.text, **{field: name + rest})
    return None


def obey_instant_orders(turn: Turn) -> None:
    turn.obey(
        {
            orders.MakeDesign: make_design,
            orders.Cancel: cancel,
            orders.MoveCapital: move_capital,
            orders.AppointLeader: appoint_leader,
            orders.Abandon: abandon,
            orders.Dismantle: dismantle,
        },
        retry=("no_town_there", "no_such_character"),
    )


def appoint_newcomers(turn: Turn) -> None:
    """Tries the CAPITAL and LEADER orders again, now that new towns and characters exist."""
    turn.obey({orders.MoveCapital: move_capital, orders.AppointLeader: appoint_leader})


def _cancel_kept_intents(turn: Turn, faction: Faction) -> None:
    """Drops a CLAIM or RAZE left from an earlier turn, if the army has a new order."""
    waiting, kept = turn.waiting[faction.id], len(faction.kept_orders)
    routes = {order.who for order in waiting[kept:] if isinstance(order, orders.Action)}
    waiting[:kept] = [
        order
        for order in faction.kept_orders
        if not (isinstance(order, orders.Intent) and order.who in routes)
    ]


def make_design(turn: Turn, faction: Faction, order: orders.MakeDesign) -> Reason | None:
    """Carries out DESIGN, which adds a design or replaces one of the same name."""
    rules = turn.rules.troops
    race, kind = forces.split_race(turn.rules, faction, order.element)
    element = forces.element_named(turn.rules, faction, kind)
    quality = look_up(order.troops or troops.AVERAGE, rules.qualities, "quality of troops")
    equipment = look_up(order.equipment or troops.BASIC, rules.equipment, "quality of equipment")
    if isinstance(element, Reason):
        return element
    if isinstance(quality, Reason):
        return quality
    if isinstance(equipment, Reason):
        return equipment
    if find(order.name, rules.elements):
        return because("name_in_use", name=order.name)
    name = find(order.name, faction.designs) or order.name
    if name not in faction.designs and len(faction.designs) >= MOST_DESIGNS:
        return because("too_many_designs", most=MOST_DESIGNS)

    design = forces.racial_design(faction, name, element, race, troops=quality, equipment=equipment)
    if not troops.troop_strength(rules, design):
        return because("no_strength")
    if order.fanatic:
        enemies = faction.subjects(TraitName.RACIAL_ENEMY)
        hated = tuple(race for race, level in enemies.items() if level >= _FANATIC_LEVEL)
        if not hated:
            return because("no_fanatics", level=_FANATIC_LEVEL)
        design = structs.replace(design, fanatic_against=hated)
    # Troops that are already raised or queued keep the old design.
    faction.designs[name] = design
    return None


def cancel(turn: Turn, faction: Faction, order: orders.Cancel) -> Reason | None:
    for work in faction.queue:
        if work.id == order.work:
            ownership.cancel_work(turn, faction, work)
            return None
    return because("no_such_work", work=order.work)


def move_capital(turn: Turn, faction: Faction, order: orders.MoveCapital) -> Reason | None:
    place = lookup.own_town_named(turn, faction, order.place)
    if isinstance(place, Reason):
        return place
    if place != faction.capital:
        faction.capital = place
        turn.new_capitals.add(faction.id)
        turn.tell(CapitalMoved(ownership.town_name(turn.regions[place])), faction.id)
    return None


def appoint_leader(turn: Turn, faction: Faction, order: orders.AppointLeader) -> Reason | None:
    character = lookup.character_named(faction, order.who)
    if isinstance(character, Reason):
        return character
    faction.leader = character.id
    turn.tell(NewLeader(character.id, character.name), faction.id)
    return None


def abandon(turn: Turn, faction: Faction, order: orders.Abandon) -> Reason | None:
    place = lookup.own_region_named(turn, faction, order.place)
    if isinstance(place, Reason):
        return place
    if place == faction.capital:
        return because("keep_capital")
    ownership.cede(turn, place, "")
    return None


def dismantle(turn: Turn, faction: Faction, order: orders.Dismantle) -> Reason | None:
    place = lookup.own_region_named(turn, faction, order.place)
    if isinstance(place, Reason):
        return place
    building = find(order.building, turn.regions[place].buildings)
    if not building:
        return because("no_building_there", building=order.building, place=place)
    if building == TOWN and place == faction.capital:
        return because("keep_capital")
    ownership.destroy_buildings(turn, place, [building])
    return None
