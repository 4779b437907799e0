"""Stand-in steps, used when checking a player's orders.

The real steps depend on dice or on other players' orders.
"""

from collections.abc import Iterator

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.intrigue.lessons import awaited_school
from pbem.rulesets.eggplant.map.counting import counted_towns, why_not_counted
from pbem.rulesets.eggplant.map.ownership import town_name
from pbem.rulesets.eggplant.places import Place, hex_of, is_underground, other_level, towards
from pbem.rulesets.eggplant.rules import TOWN
from pbem.rulesets.eggplant.state import GARRISON, Agenda, Army, Character, Faction
from pbem.rulesets.eggplant.steps import agendas, bargains, routing
from pbem.rulesets.eggplant.steps.conquest import why_not_take
from pbem.rulesets.eggplant.steps.intrigue import ERRANDS, SPYCRAFT, Deeds
from pbem.rulesets.eggplant.steps.movement import opens_with_war, why_not_enter
from pbem.rulesets.eggplant.steps.routing import Unit
from pbem.rulesets.eggplant.turn import Turn


def _trust_offers(turn: Turn, me: Faction) -> None:
    """Assumes that rivals can pay what they promised in the offers that the player accepts."""
    # The order check cannot see what a rival really has.
    accepted = {order.number for order in turn.given(me.id, orders.Accept)}
    for index, offer in enumerate(me.offers):
        if offer.number in accepted:
            sender, lot = turn.state.factions[offer.by], offer.gives
            turn.book(sender, because("income"), lot.money, lot.goods)
            seen = [place for place in lot.land if place in turn.regions]
            land = {place: town_name(turn.change(place, owner=sender.id)) for place in seen}
            me.offers[index] = structs.replace(offer, gives=structs.replace(lot, land=land))


def check_acceptances(turn: Turn) -> None:
    for faction in turn.factions:
        _trust_offers(turn, faction)
    bargains.accept_offers(turn)


def check_offers(turn: Turn) -> None:
    """Checks each OFFER, and warns any faction that promises more than it can pay."""
    for faction in turn.factions:
        for order in turn.given(faction.id, orders.MakeOffer):
            draft = bargains.draft_offer(turn, faction, order)
            if isinstance(draft, Reason):
                turn.fail(faction.id, order, draft)
            elif short := bargains.why_not_pay(faction, draft.gives):
                turn.fail(faction.id, order, because("may_not_honour", what=short.facts["what"]))


def check_crowding(turn: Turn, me: Faction) -> None:
    """Warns of a new town that will not count towards victory."""
    towns = counted_towns(turn.state, turn.land[me.id])
    for work in me.queue:
        if work.kind == "building" and work.what == TOWN:
            reason = why_not_counted(turn.rules, turn.regions, work.at, towns)
            if not reason:
                towns.append(work.at)
            elif order := turn.ordered_by.get((me.id, work.id)):
                turn.fail(me.id, order, reason)


def check_spying(turn: Turn) -> None:
    _check_deeds(turn, SPYCRAFT)


def check_errands(turn: Turn) -> None:
    _check_deeds(turn, ERRANDS)


def _check_deeds(turn: Turn, deeds: Deeds) -> None:
    """Fails any action that a character cannot even attempt. No dice are rolled."""
    for faction, character, order in turn.acting(*deeds):
        if reason := deeds[type(order)].why_not(turn, character, order):
            turn.fail(faction.id, order, reason)


def _accepted(turn: Turn, me: Faction) -> Iterator[tuple[Unit, orders.ForUnit]]:
    """Yields (unit, order) for the player's orders that have not failed.

    An order is included only if it is a `Claim`, a `Raze` or an `Action` (such as MOVE).
    """
    failed = {id(order) for order, _ in turn.failures}
    given = turn.given(me.id, orders.ForUnit)
    for order in {order.text: order for order in given if id(order) not in failed}.values():
        if isinstance(order, orders.Action | orders.Intent) and order.who:
            unit = lookup.unit_named(me, order.who)
            if not isinstance(unit, Reason):
                yield unit, order


def check_routes(turn: Turn, me: Faction) -> None:
    """Warns of each MOVE, CLAIM or RAZE that is impossible on the map as the player knows it."""
    for unit, order in _accepted(turn, me):
        reason = None
        if isinstance(order, orders.Move | orders.Sequence):
            reason = _why_not_move(turn, me, unit) or agendas.closed_gates(turn, me, unit)
        elif isinstance(order, orders.Intent) and not unit.agenda:
            reason = _why_not_take_goal(turn, me, unit)
        if reason:
            turn.fail(me.id, order, reason)


def check_agendas(turn: Turn, me: Faction) -> None:
    """Warns of problems in orders that last several turns."""
    for unit, order in _accepted(turn, me):
        if unit.agenda and unit.agenda.order == order.text:
            for reason in _doubts(turn, me, unit, unit.agenda):
                turn.fail(me.id, order, reason)
        if isinstance(order, orders.Sequence):
            steps = order.worded_steps()
            for reason in [why for step, why in turn.failures if step in steps]:
                turn.fail(me.id, order, reason)


def _doubts(turn: Turn, me: Faction, unit: Unit, agenda: Agenda) -> Iterator[Reason]:
    task, following = agenda.task, next(iter(agenda.then), None)
    if isinstance(task, orders.Attack):
        owner = task.quarry.partition(".")[0]
        if not turn.hostile(me.id, owner, unit.goal) and (me.id, owner) not in turn.wars_to_come:
            if owner != GARRISON:
                yield because("attack_without_war", faction=owner)
            elif not isinstance(following, orders.Intent):
                yield because("attack_on_garrison")
        return
    if isinstance(unit, Character) and isinstance(following, orders.Study) and not task:
        if school := awaited_school(turn, unit, following):
            yield because("needs_building", building=school, place=unit.at)
    elif isinstance(task, orders.Intent) and (reason := _why_not_take_goal(turn, me, unit)):
        yield reason
    for step, place, course in routing.legs_ahead(turn, me, unit):
        if isinstance(course, Reason):
            yield course
        elif isinstance(step, orders.Claim) and isinstance(unit, Army):
            there = structs.replace(unit, intent="claim", goal=place)
            if reason := _why_not_take_goal(turn, me, there):
                yield reason


def _why_not_move(turn: Turn, me: Faction, unit: Army | Character) -> Reason | None:
    gait = travel.gait_of(turn.rules, me, unit)
    here = unit.at
    for there in unit.route:
        if there not in turn.regions and _may_exist(turn, here, there):
            return None
        reason = why_not_enter(turn, unit, gait, here, there)
        if reason and not opens_with_war(turn, unit, reason):
            return reason
        here = there
    return None if gait.can_stop(turn.regions[here]) else because("nowhere_to_land")


def _may_exist(turn: Turn, here: Place, there: Place) -> bool:
    if there == other_level(here):
        return turn.regions[here].cave
    if is_underground(there):
        return any(towards(here, tunnel) == there for tunnel in turn.regions[here].tunnels)
    x, y = hex_of(there)
    return 0 <= x < turn.state.width and 0 <= y < turn.state.height


def _why_not_take_goal(turn: Turn, me: Faction, unit: Army | Character) -> Reason | None:
    end = routing.end_of(unit)
    if isinstance(unit, Character) or end not in turn.regions:
        return None
    reason = why_not_take(turn, unit, end)
    if reason and opens_with_war(turn, unit, reason) and _takes_another_turn(turn, me, unit):
        return None
    return reason


def _takes_another_turn(turn: Turn, me: Faction, army: Army) -> bool:
    if turn.rules.settings.patient_orders or army.goal:
        return True
    if any(place not in turn.regions or turn.regions[place].town for place in army.route):
        return True
    gait = travel.gait_of(turn.rules, me, army)
    return travel.regions_covered(gait, turn.regions, army.route) < len(army.route)
