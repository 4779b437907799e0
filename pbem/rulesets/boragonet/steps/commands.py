"""Carries out orders at the start of a turn, before any unit moves or fights.

The order check (check.py) also runs this code, using only one player's view.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.core.events import Reason, because
from pbem.core.parsing.orders import Order
from pbem.rulesets.boragonet.events import CityGiven, Disbanded, ResourcesGiven, badge
from pbem.rulesets.boragonet.orders import (
    BuildOrder,
    CancelOrder,
    DisbandOrder,
    GiveOrder,
    ResearchOrder,
    TaskOrder,
)
from pbem.rulesets.boragonet.rules import TICKS
from pbem.rulesets.boragonet.state import City, Commander, Piece, cities_of
from pbem.rulesets.boragonet.tasks import no_such_city, task_for
from pbem.rulesets.boragonet.turn import Turn


@dataclass
class _Holdings:
    """What a commander can give away this turn. Gifts that just arrived are not included."""

    rp: int
    cities: list[City]


def take_orders(turn: Turn) -> None:
    """Carries out everyone's orders. An order to move or fight only sets the unit's task."""
    orders = turn.orders
    senders = [commander for commander in turn.commanders if commander.handle in orders]
    held = {c.handle: _Holdings(c.rp, cities_of(turn.state.cities, c.handle)) for c in senders}
    answers: dict[str, dict[int, Reason | None]] = {}
    # Everybody's GIVE orders come first.
    for commander in senders:
        answers[commander.handle] = {
            index: _give(turn, commander, order, held[commander.handle])
            for index, order in enumerate(orders[commander.handle])
            if isinstance(order, GiveOrder)
        }
    for commander in senders:
        answers[commander.handle] |= _manage_forces(turn, commander, orders[commander.handle])
        answers[commander.handle] |= _set_tasks(turn, commander, orders[commander.handle])
    # Failures are reported in the order in which the player wrote the lines.
    for handle, reasons in answers.items():
        for index, reason in sorted(reasons.items()):
            if reason:
                turn.fail(handle, orders[handle][index], reason)


def _give(turn: Turn, giver: Commander, order: GiveOrder, held: _Holdings) -> Reason | None:
    allies = [c.handle for c in turn.commanders if c.alliance == giver.alliance and c is not giver]
    if order.ally not in allies:
        return because("not_an_ally", name=order.ally, allies=" and ".join(allies))
    if not isinstance(order.gift, str):
        rp = max(held.rp, 1) if order.gift is None else order.gift
        if rp > held.rp:
            return because("short_of_rp", left=held.rp)
        held.rp -= rp
        giver.rp -= rp
        turn.state.commanders[order.ally].rp += rp
        turn.tell(ResourcesGiven(giver.handle, order.ally, rp), *turn.with_allies(giver.handle))
        return None
    city = turn.city_named.get(order.gift)
    if city is None:
        return no_such_city(turn, order.gift)
    if city not in held.cities:
        return because("not_your_city", city=city.name)
    held.cities.remove(city)
    turn.hand_over(city, order.ally)
    turn.announce(CityGiven(giver.handle, order.ally, city.name))
    return None


def _manage_forces(
    turn: Turn, commander: Commander, orders: Sequence[Order]
) -> dict[int, Reason | None]:
    """Carries out a commander's DISBAND, RESEARCH, CANCEL and BUILD orders.

    Returns {order's index: why it failed}, with None for an order that worked.
    """
    claimed = {order.number for order in orders if isinstance(order, BuildOrder) and order.number}
    answers = {}
    for index, order in enumerate(orders):
        match order:
            case DisbandOrder():
                answers[index] = _disband(turn, commander, order)
            case ResearchOrder():
                answers[index] = _set_research(turn, commander, order)
            case CancelOrder():
                answers[index] = _cancel(turn, commander, order)
            case BuildOrder():
                answers[index] = _queue(turn, commander, order, claimed)
    return answers


def _disband(turn: Turn, commander: Commander, order: DisbandOrder) -> Reason | None:
    unit = commander.unit(order.unit)
    if unit is None:
        return because("no_unit", unit=f"U{order.unit}")
    if cargo := commander.cargo(unit):
        return because("laden", ship=unit.label, cargo=cargo.label)
    turn.remove(unit)
    turn.tell(Disbanded(badge(unit)), *turn.with_allies(commander.handle))
    return None


def _set_research(turn: Turn, commander: Commander, order: ResearchOrder) -> Reason | None:
    most = turn.rules.research.most
    rate = most - most % TICKS if order.rate is None else order.rate
    if rate > most or rate % TICKS:
        return because("bad_rate", most=most, multiple=TICKS)
    commander.research = rate
    return None


def _own_city(turn: Turn, commander: Commander, name: str) -> City | Reason:
    city = turn.city_named.get(name)
    if city is None:
        return no_such_city(turn, name)
    return city if city.owner == commander.handle else because("not_your_city", city=name)


def _cancel(turn: Turn, commander: Commander, order: CancelOrder) -> Reason | None:
    city = _own_city(turn, commander, order.city)
    if isinstance(city, Reason):
        return city
    commander.queue = [plan for plan in commander.queue if plan.at != city.at]
    return None


def _queue(turn: Turn, commander: Commander, order: BuildOrder, claimed: set[int]) -> Reason | None:
    city = _own_city(turn, commander, order.city)
    if isinstance(city, Reason):
        return city
    if order.kind == "squadron" and not turn.chart.is_coast(city.at):
        return because("not_a_port", city=city.name)
    if len(commander.queue) >= turn.rules.economy.longest_queue:
        return because("queue_full", most=turn.rules.economy.longest_queue)
    if order.number and commander.piece(order.number):
        return because("number_taken", unit=f"U{order.number}")
    number = order.number or _fresh_number(commander, claimed)
    commander.queue.append(Piece(number=number, kind=order.kind, at=city.at))
    # Numbers are not reused, so that an old repeating order cannot reach a new unit.
    while commander.piece(commander.next_number):
        commander.next_number += 1
    return None


def _fresh_number(commander: Commander, claimed: set[int]) -> int:
    while commander.next_number in claimed or commander.piece(commander.next_number):
        commander.next_number += 1
    return commander.next_number


def _set_tasks(turn: Turn, commander: Commander, orders: Sequence[Order]) -> dict[int, Reason]:
    """Gives the commander's units their tasks. Each unit obeys its last valid order.

    Returns the reason for each failed order, by the order's index.
    """
    pieces = {piece.number: piece for piece in [*commander.units, *commander.queue]}
    tasked: dict[int, Order] = {}
    refused = {}
    for index, order in reversed(list(enumerate(orders))):
        if not isinstance(order, TaskOrder):
            continue
        piece = pieces.get(order.unit)
        if piece is None:
            refused[index] = because("no_unit", unit=f"U{order.unit}")
        elif piece.number in tasked:
            refused[index] = because(
                "superseded", unit=piece.label, order=tasked[piece.number].gist
            )
        elif isinstance(task := task_for(turn, commander, piece, order), Reason):
            refused[index] = task
        else:
            piece.task = task
            tasked[piece.number] = order
    return refused
