"""The steps that a power takes at home, such as raising taxes and facing revolts.

They are not in the original game, so they are house rules.
"""

from pbem.core.events import Reason, because
from pbem.rulesets.empires import events
from pbem.rulesets.empires.orders import Build, Disband, Give, Navy, Reform, Tax
from pbem.rulesets.empires.rules import HOME, NEUTRAL, Rules
from pbem.rulesets.empires.state import Board, theatres, units
from pbem.rulesets.empires.turn import Turn


def set_stances(turn: Turn) -> None:
    for handle, power in turn.state.powers.items():
        for order in turn.given(handle, Navy):
            if turn.is_kind(order.theatre, "inland"):
                turn.fail(handle, order, because("inland", place=order.theatre))
            elif turn.check_theatre(handle, order, order.theatre):
                power.declines = [place for place in power.declines if place != order.theatre]
                if not order.fights:
                    power.declines.append(order.theatre)
                turn.tell(events.StanceSet(order.theatre, order.fights), handle)


def levy_taxes(turn: Turn) -> None:
    rules = turn.rules
    for handle, power in turn.state.powers.items():
        for order in turn.given(handle, Tax):
            left = rules.limits.taxes - turn.granted(handle, Tax)
            limit = left, because("too_many_taxes", most=rules.limits.taxes)
            if count := turn.cut(handle, order, order.count, limit):
                taxed = events.Taxed(count * rules.economy.tax, count * rules.unrest.per_tax)
                power.gold += taxed.gold
                power.unrest += taxed.unrest
                turn.tell(taxed, handle)


def spend(turn: Turn) -> None:
    """Carries out each power's DISBAND, GIVE, REFORM and BUILD orders, in the order written."""
    for handle in turn.state.powers:
        for order in turn.orders.get(handle, ()):
            match order:
                case Disband():
                    _disband(turn, handle, order)
                case Give():
                    _give(turn, handle, order)
                case Reform():
                    _reform(turn, handle, order)
                case Build():
                    _build(turn, handle, order)


def _affordable(turn: Turn, handle: str, price: int) -> tuple[int, Reason]:
    gold = turn.state.powers[handle].gold
    return gold // price, because("short_of_gold", gold=gold)


def _disband(turn: Turn, handle: str, order: Disband) -> None:
    if not turn.check_place(handle, order, order.place):
        return
    there = turn.board[order.place][handle]
    limit = there.count(order.force), because("too_few", force=order.force, place=order.place)
    if count := turn.cut(handle, order, order.count, limit):
        there.add(order.force, -count)
        turn.tell(events.Disbanded(count, order.force, order.place), handle)


def _give(turn: Turn, handle: str, order: Give) -> None:
    if not turn.check_rival(handle, order, order.friend):
        return
    if gold := turn.cut(handle, order, order.count, _affordable(turn, handle, 1)):
        turn.state.powers[handle].gold -= gold
        turn.gifts[order.friend] += gold
        turn.tell(events.Gift(handle, order.friend, gold), handle, order.friend)


def _reform(turn: Turn, handle: str, order: Reform) -> None:
    rules, power = turn.rules, turn.state.powers[handle]
    most, relief = rules.limits.reforms, rules.unrest.per_reform
    limits = (
        (most - turn.granted(handle, Reform), because("too_many_reforms", most=most)),
        (-(-power.unrest // relief), because("no_unrest")),
        _affordable(turn, handle, rules.prices.reform),
    )
    if count := turn.cut(handle, order, order.count, *limits):
        reformed = events.Reformed(count * rules.prices.reform, min(count * relief, power.unrest))
        power.gold -= reformed.gold
        power.unrest -= reformed.unrest
        turn.tell(reformed, handle)


def _build(turn: Turn, handle: str, order: Build) -> None:
    price = turn.rules.prices.of(order.force)
    if count := turn.cut(handle, order, order.count, _affordable(turn, handle, price)):
        turn.state.powers[handle].gold -= count * price
        turn.board[HOME][handle].add(order.force, count)
        turn.tell(events.Built(count, order.force, count * price), handle)


def budget(rules: Rules, board: Board, power: str) -> events.Budget:
    """Returns a power's income and upkeep. Both the turn and the report's forecast use this."""
    from_tokens = sum(board[t][power].tokens * rules.theatres[t].gold for t in theatres(board))
    upkeep = units(board, power) * rules.economy.upkeep
    return events.Budget(rules.economy.income, from_tokens, upkeep)


def collect_income(turn: Turn) -> None:
    for handle, power in turn.state.powers.items():
        due, gifts = budget(turn.rules, turn.board, handle), turn.gifts[handle]
        left = power.gold + due.net + gifts
        power.gold, short = max(left, 0), max(-left, 0)
        unrest = short * turn.rules.unrest.per_gold_short
        power.unrest += unrest
        turn.tell(events.Income(due, gifts, power.gold, short, unrest), handle)


def suffer_revolts(turn: Turn) -> None:
    rules = turn.rules.unrest
    for handle, power in turn.state.powers.items():
        if power.unrest < rules.revolt:
            continue
        held = {theatre: turn.board[theatre][handle].tokens for theatre in theatres(turn.board)}
        theatre = max(held, key=held.__getitem__)
        if held[theatre]:
            turn.board[theatre][handle].tokens -= 1
            turn.board[theatre][NEUTRAL].tokens += 1
            turn.announce(events.Revolt(handle, theatre))
        before, power.unrest = power.unrest, max(power.unrest - rules.spent_in_revolt, 0)
        turn.tell(events.UnrestSpent(before, power.unrest), handle)
