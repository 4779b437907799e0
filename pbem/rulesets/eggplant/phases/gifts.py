"""Step 1. Gifts leave in the order written, from what the giver held before any gift arrived."""

from collections.abc import Callable

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import land, lookup, orders
from pbem.rulesets.eggplant.casualties import at_sea
from pbem.rulesets.eggplant.events.economy import Gifted
from pbem.rulesets.eggplant.names import look_up
from pbem.rulesets.eggplant.sight import as_seen_by_others
from pbem.rulesets.eggplant.state import Army, Faction
from pbem.rulesets.eggplant.turn import Turn

# What is left to do once every gift has been sent.
Delivery = Callable[[], None]


def send_gifts(turn: Turn) -> None:
    deliveries = []
    for giver in turn.factions:
        # One map for each receiver is enough, and a map is large.
        maps = {order.to: order for order in turn.take(giver, orders.GiveMap)}
        for order in [*turn.take(giver, orders.Gift), *maps.values()]:
            receiver = lookup.rival_named(turn, giver, order.to)
            sent = receiver if isinstance(receiver, Reason) else _send(turn, giver, receiver, order)
            if isinstance(sent, Reason):
                turn.fail(giver, order, sent)
            else:
                deliveries.append(sent)
    for deliver in deliveries:
        deliver()


def _send(turn: Turn, giver: Faction, receiver: Faction, order: orders.Gift) -> Delivery | Reason:
    match order:
        case orders.GiveMoney():
            return _send_money(turn, giver, receiver, order)
        case orders.GiveGoods():
            return _send_goods(turn, giver, receiver, order)
        case orders.GiveArmy() | orders.GiveRegion() if not turn.allied(giver.id, receiver.id):
            return because("not_an_ally", faction=receiver.id)
        case orders.GiveArmy():
            return _send_army(turn, giver, receiver, order)
        case orders.GiveRegion():
            return _send_region(turn, giver, receiver, order)
    return _send_map(turn, giver, receiver)


def _announce(turn: Turn, giver: Faction, receiver: Faction, gift: Reason) -> None:
    turn.emit((giver.id, receiver.id), Gifted(giver.id, receiver.id, gift))


def _send_money(
    turn: Turn, giver: Faction, receiver: Faction, order: orders.GiveMoney
) -> Delivery | Reason:
    amount = min(order.amount, giver.treasury)
    if not amount:
        return because("none_in_store", what="money")
    if amount < order.amount:
        turn.fail(giver, order, because("only_so_much", money=amount))
    turn.book(giver, because("gift_to", faction=receiver.id), -amount)
    _announce(turn, giver, receiver, because("gift_of_money", money=amount))
    return lambda: turn.book(receiver, because("gift_from", faction=giver.id), amount)


def _send_goods(
    turn: Turn, giver: Faction, receiver: Faction, order: orders.GiveGoods
) -> Delivery | Reason:
    name = look_up(order.goods, turn.rules.goods, "resource")
    if isinstance(name, Reason):
        return name
    amount = min(order.amount, giver.stock.get(name, 0))
    if not amount:
        return because("none_in_store", what=name)
    if amount < order.amount:
        turn.fail(giver, order, because("only_so_many", amount=amount, what=name))
    turn.book(giver, because("gift_to", faction=receiver.id), goods={name: -amount})
    _announce(turn, giver, receiver, because("gift_of_goods", amount=amount, what=name))
    return lambda: turn.book(receiver, because("gift_from", faction=giver.id), goods={name: amount})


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
        _announce(turn, giver, receiver, because("gift_of_army", place=army.at))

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
            land.hand_over(turn, place, receiver.id)
            _announce(turn, giver, receiver, because("gift_of_region", place=place))

    return deliver


def _send_map(turn: Turn, giver: Faction, receiver: Faction) -> Delivery:
    regions, last_seen = dict(giver.knows.regions), dict(giver.knows.last_seen)
    _announce(turn, giver, receiver, because("gift_of_map"))

    def deliver() -> None:
        for place, region in regions.items():
            if last_seen[place] > receiver.knows.last_seen.get(place, -1):
                receiver.knows.regions[place] = as_seen_by_others(turn.rules, region)
                receiver.knows.last_seen[place] = last_seen[place]

    return deliver
