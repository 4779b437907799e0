"""Tries a player's orders on a world that holds only what their view does."""

from collections.abc import Sequence

from pbem.core.dice import Dice
from pbem.core.events import because
from pbem.core.orders import Order
from pbem.core.ruleset import Problem, clone
from pbem.rulesets.boragonet.briefing import jams
from pbem.rulesets.boragonet.commands import take_orders
from pbem.rulesets.boragonet.orders import BuildOrder
from pbem.rulesets.boragonet.state import State
from pbem.rulesets.boragonet.turn import Turn
from pbem.rulesets.boragonet.view import View


def check(view: View, orders: Sequence[Order]) -> list[Problem]:
    members = {commander.handle: commander for commander in (view.me, *view.allies)}
    known = clone(State(view.rules, view.turn, view.terrain, view.cities, members))
    turn = Turn(known, Dice(b""))  # taking orders rolls nothing
    problems = take_orders(turn, {view.me.handle: orders})[view.me.handle]

    # Not a failure, as the unit stays queued; but it is seldom what the player meant.
    me = known.commanders[view.me.handle]
    jammed = {jam.city: jam.number for jam in jams(me, known.cities, me.units)}
    refused = {problem.index for problem in problems}
    problems += [
        Problem(index, because("city_occupied", city=order.city, unit=f"U{jammed[order.city]}"))
        for index, order in enumerate(orders)
        if isinstance(order, BuildOrder) and order.city in jammed and index not in refused
    ]
    return sorted(problems, key=lambda problem: problem.index)
