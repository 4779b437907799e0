"""Steps 2 to 4 of a turn: units move, attacks are declared, and battles are fought.

These are house rules.
"""

from collections import Counter

from pbem.core.events import Reason, because
from pbem.rulesets.empires.events import Moved
from pbem.rulesets.empires.orders import Aid, Attack, Move
from pbem.rulesets.empires.rules import NEUTRAL, Force
from pbem.rulesets.empires.steps.combat import fight
from pbem.rulesets.empires.turn import Turn


def move_units(turn: Turn) -> None:
    for power in turn.state.powers:
        _move(turn, power, "fleet")
        _move(turn, power, "army")


def _move(turn: Turn, power: str, force: Force) -> None:
    most = turn.rules.limits.moves
    arrived: Counter[str] = Counter()  # units that have moved already, by place
    for order in turn.given(power, Move):
        places = order.source, order.goal
        if order.force != force or not all(turn.check_place(power, order, p) for p in places):
            continue
        if why := _barred(turn, power, order):
            turn.fail(power, order, why)
            continue
        source = turn.board[order.source][power]
        fresh = source.count(force) - arrived[order.source]
        lack = because("too_few", force=force, place=order.source)
        if arrived[order.source]:
            lack = because("moved_already", force=force, place=order.source)
        limits = (
            (fresh, lack),
            (most - turn.granted(power, Move), because("too_many_moves", most=most)),
        )
        # ALL means all that are there, so the player is told if the limit leaves some behind.
        if count := turn.cut(power, order, order.count or fresh, *limits):
            source.add(force, -count)
            turn.board[order.goal][power].add(force, count)
            arrived[order.goal] += count
            turn.tell(Moved(count, force, order.source, order.goal), power)


def _barred(turn: Turn, power: str, order: Move) -> Reason | None:
    if order.source == order.goal:
        return because("already_there", place=order.goal)
    if order.force == "fleet":
        return because("inland", place=order.goal) if turn.is_kind(order.goal, "inland") else None
    if turn.is_kind(order.goal, "overseas") and not turn.board[order.goal][power].fleets:
        return because("no_fleet_overseas", place=order.goal)
    return None


def declare_attacks(turn: Turn) -> None:
    """Records each power's valid ATTACK orders, up to the limit for a turn. The rest fail."""
    most = turn.rules.limits.attacks
    for power in turn.state.powers:
        declared = turn.attacks[power] = []
        for order in turn.given(power, Attack):
            if not (
                turn.check_rival(power, order, order.target, NEUTRAL)
                and turn.check_theatre(power, order, order.theatre)
            ):
                continue
            if len(declared) < most:
                declared.append(order)
            else:
                turn.fail(power, order, because("too_many_attacks", most=most))


def promise_aid(turn: Turn) -> None:
    for power in turn.state.powers:
        promises: dict[str, Aid] = {}
        for order in turn.given(power, Aid):
            if turn.check_rival(power, order, order.friend) and turn.check_theatre(
                power, order, order.theatre
            ):
                if order.theatre in promises:
                    turn.fail(power, promises[order.theatre], because("replaced", by=order.gist))
                promises[order.theatre] = order
        for theatre, order in promises.items():
            if any(attack.theatre == theatre for attack in turn.attacks[power]):
                turn.fail(power, order, because("aid_void", place=theatre))
            elif not turn.board[theatre][power].armies:
                turn.fail(power, order, because("no_army", place=theatre))
            else:
                turn.aid[power, theatre] = order.friend


def fight_attacks(turn: Turn) -> None:
    """Fights all the declared attacks, with the powers taking turns."""
    powers = turn.dice("lot").shuffled(turn.state.powers)
    for number in range(turn.rules.limits.attacks):
        for power in powers:
            for order in turn.attacks[power][number : number + 1]:
                if pay_for_attack(turn, power, order):
                    fight(turn, power, order.target, order.theatre, number)
        powers.reverse()


def pay_for_attack(turn: Turn, handle: str, order: Attack) -> bool:
    """Charges a power for an attack, or fails the order. Returns whether it was paid for."""
    power, theatre = turn.state.powers[handle], turn.board[order.theatre]
    price = turn.rules.prices.attack
    if power.gold < price:
        why = because("attack_unpaid", gold=power.gold, price=price)
    elif not theatre[handle].armies:
        why = because("no_army", place=order.theatre)
    elif not theatre[order.target].tokens:
        why = because("no_token", power=order.target, place=order.theatre)
    else:
        power.gold -= price
        return True
    turn.fail(handle, order, why)
    return False
