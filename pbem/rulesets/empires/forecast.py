"""Forecasts a power's gold after its orders, and its chance of winning each attack."""

from collections.abc import Sequence

from pbem.core.events import Reason, because
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Forecast
from pbem.rulesets.empires.check import rehearsal
from pbem.rulesets.empires.orders import Attack
from pbem.rulesets.empires.steps.home import budget
from pbem.rulesets.empires.turn import Turn
from pbem.rulesets.empires.view import View


def forecast(view: View, orders: Sequence[Order]) -> Forecast:
    turn, problems = rehearsal(view, orders)
    me = turn.state.powers[view.player]
    net = budget(turn.rules, turn.board, view.player).net
    failed = {id(order) for order, _ in turn.failures}
    attacks = [order for order in turn.attacks[view.player] if id(order) not in failed]
    outlook = [because("ahead_gold", gold=me.gold, net=net, unrest=me.unrest)]
    outlook += [odds_of(turn, view.player, order) for order in dict.fromkeys(attacks)]
    return Forecast(problems, outlook)


def odds_of(turn: Turn, power: str, order: Attack) -> Reason:
    """Returns a forecast line giving the chance that an attack wins a control token."""
    combat, theatre = turn.rules.combat, turn.board[order.theatre]
    # Assume that the rival moves no units, accepts a fight at sea, and gets no aid.
    ours, theirs = theatre[power], theatre[order.target]
    declines = order.theatre in turn.state.powers[power].declines
    if ours.fleets and theirs.fleets and not declines:
        our_support = combat.chance(ours.fleets - theirs.fleets)
        their_support = combat.chance(theirs.fleets - ours.fleets)
    else:
        our_support, their_support = bool(ours.fleets and not theirs.fleets), bool(theirs.fleets)
    lead = ours.armies - theirs.armies
    chance = (
        our_support * combat.chance(lead + combat.naval_support)
        + their_support * combat.chance(lead - combat.naval_support)
        + (1 - our_support - their_support) * combat.chance(lead)
    )
    return because(
        "ahead_attack",
        power=order.target,
        place=order.theatre,
        chance=round(100 * chance),
        armies=theirs.armies,
        fleets=theirs.fleets,
    )
