"""Step 1. Carries out GIVE.

All gifts are sent before any is delivered, so a faction cannot pass a gift on in the same turn.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies.casualties import at_sea
from pbem.rulesets.eggplant.events.economy import Gifted
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.map.hidden import as_seen_by
from pbem.rulesets.eggplant.orders.matching import look_up
from pbem.rulesets.eggplant.rules import MONEY
from pbem.rulesets.eggplant.state import Army, Faction
from pbem.rulesets.eggplant.turn import Turn

# Hands a gift to its receiver. It is called once every gift has been sent.
Delivery = Callable[[], None]


def send_gifts(turn: Turn) -> None:
    deliveries = []
    for giver in turn.factions:
        # One parcel and one map for each receiver, or many small gifts could flood a report.
        parcels: dict[str, Counter[str]] = defaultdict(Counter)
        maps = {order.to: order for order in turn.take(giver, orders.GiveMap)}
        for order in [*turn.take(giver, orders.Gift), *maps.values()]:
            receiver = lookup.rival_named(turn, giver, order.to)
            sent: Delivery | Reason | None
            if isinstance(receiver, Reason):
                sent = receiver
            elif isinstance(order, orders.GiveMoney | orders.GiveGoods):
                sent = _pack(turn, giver, receiver, order, parcels[receiver.id])
            else:
                sent = _send(turn, giver, receiver, order)
            if isinstance(sent, Reason):
                turn.fail(giver.id, order, sent)
            elif sent:
                deliveries.append(sent)
        deliveries += [partial(_unpack, turn, giver, to, parcel) for to, parcel in parcels.items()]
    for deliver in deliveries:
        deliver()


def _pack(
    turn: Turn,
    giver: Faction,
    receiver: Faction,
    order: orders.GiveMoney | orders.GiveGoods,
    parcel: Counter[str],
) -> Reason | None:
    """Moves the money or goods in a GIVE order from the giver into `parcel`.

    A giver who has too little gives all they have. Returns a `Reason` if the order could not be
    carried out in full.
    """
    goods = order.goods if isinstance(order, orders.GiveGoods) else ""
    what = look_up(goods, turn.rules.goods, "resource") if goods else MONEY
    if isinstance(what, Reason):
        return what
    held = giver.stock.get(what, 0) if goods else giver.treasury
    wanted = held if order.amount is None else order.amount
    amount = min(wanted, held)
    if not amount:
        return because("none_in_store", what=what) if order.amount != 0 else None
    parcel[what] += amount
    cause = because("gift_to", faction=receiver.id)
    if goods:
        turn.book(giver, cause, goods={what: -amount})
        short = because("only_so_many", amount=amount, what=what)
    else:
        turn.book(giver, cause, -amount)
        short = because("only_so_much", money=amount)
    return short if amount < wanted else None


def _unpack(turn: Turn, giver: Faction, to: str, parcel: Counter[str]) -> None:
    receiver = turn.state.factions[to]
    money = parcel.pop(MONEY, 0)
    turn.book(receiver, because("gift_from", faction=giver.id), money, parcel)
    if money:
        _tell_both(turn, giver, receiver, because("gift_of_money", money=money))
    for what, amount in parcel.items():
        _tell_both(turn, giver, receiver, because("gift_of_goods", amount=amount, what=what))


def _send(turn: Turn, giver: Faction, receiver: Faction, order: orders.Gift) -> Delivery | Reason:
    match order:
        case orders.GiveArmy() | orders.GiveRegion() if not turn.allied(giver.id, receiver.id):
            return because("not_an_ally", faction=receiver.id)
        case orders.GiveArmy():
            return _send_army(turn, giver, receiver, order)
        case orders.GiveRegion():
            return _send_region(turn, giver, receiver, order)
    return _send_map(turn, giver, receiver)


def _tell_both(turn: Turn, giver: Faction, receiver: Faction, gift: Reason) -> None:
    turn.tell(Gifted(giver.id, receiver.id, gift), giver.id, receiver.id)


def _send_army(
    turn: Turn, giver: Faction, receiver: Faction, order: orders.GiveArmy
) -> Delivery | Reason:
    army = lookup.army_named(giver, order.army)
    if isinstance(army, Reason):
        return army
    if turn.riders(army) and at_sea(turn, army.at) and giver.habitat == "land":
        return because("would_drown")
    turn.remove_army(army)

    def deliver() -> None:
        number = lookup.unused_army_number(receiver)
        turn.add_army(Army(receiver.id, number, army.at, army.stacks))
        turn.visited[receiver.id].append(army.at)
        _tell_both(turn, giver, receiver, because("gift_of_army", place=army.at))

    return deliver


def _send_region(
    turn: Turn, giver: Faction, receiver: Faction, order: orders.GiveRegion
) -> Delivery | Reason:
    place = lookup.own_region_named(turn, giver, order.place)
    if isinstance(place, Reason):
        return place
    if place == giver.capital:
        return because("keep_capital")

    def deliver() -> None:
        if turn.regions[place].owner == giver.id:  # unless an earlier line gave it away
            ownership.cede(turn, place, receiver.id)
            _tell_both(turn, giver, receiver, because("gift_of_region", place=place))

    return deliver


def _send_map(turn: Turn, giver: Faction, receiver: Faction) -> Delivery:
    regions, last_seen = dict(giver.knows.regions), dict(giver.knows.last_seen)
    _tell_both(turn, giver, receiver, because("gift_of_map"))

    def deliver() -> None:
        turn.known_towns.pop(receiver.id, None)
        for place, region in regions.items():
            if last_seen[place] > receiver.knows.last_seen.get(place, -1):
                receiver.knows.regions[place] = as_seen_by(turn.rules, receiver, region, place)
                receiver.knows.last_seen[place] = last_seen[place]

    return deliver
