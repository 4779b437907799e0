"""Lists the steps of a turn: taking orders, running ten ticks, and updating morale.

A tick here is a tenth of a turn, and is unrelated to the host's tick.
"""

from pbem.core.dice import Dice
from pbem.core.events import Notice
from pbem.core.ruleset import Orders, clone
from pbem.rulesets.boragonet.events import AnyEvent
from pbem.rulesets.boragonet.rules import TICKS
from pbem.rulesets.boragonet.sight import file_sightings, look_around
from pbem.rulesets.boragonet.state import State
from pbem.rulesets.boragonet.steps import closing, spending
from pbem.rulesets.boragonet.steps.attacks import attack
from pbem.rulesets.boragonet.steps.automatic_fire import fire_on_arrivals
from pbem.rulesets.boragonet.steps.commands import take_orders
from pbem.rulesets.boragonet.steps.movement import move_units
from pbem.rulesets.boragonet.steps.reinforcements import reinforce
from pbem.rulesets.boragonet.steps.supply import pay_and_supply
from pbem.rulesets.boragonet.tasks import close_tasks
from pbem.rulesets.boragonet.turn import Turn

BEFORE_THE_TICKS = (take_orders, close_tasks)
TICK = (
    Turn.begin_tick,
    pay_and_supply,  # 1
    spending.research,  # 2
    spending.build,
    attack,  # 3
    reinforce,  # 4
    move_units,  # 5
    fire_on_arrivals,  # 6
    close_tasks,
    look_around,
)
# What is left of a tick with no enemy on the map, for a forecast.
PEACEFUL_TICK = tuple(s for s in TICK if s not in (attack, fire_on_arrivals, look_around))
STEPS = (
    *BEFORE_THE_TICKS,
    *TICK * TICKS,
    closing.settle_morale,
    file_sightings,
    closing.report_to_commanders,
    closing.announce_winner,
)


def resolve(state: State, orders: Orders, dice: Dice) -> tuple[State, list[Notice[AnyEvent]]]:
    turn = Turn(clone(state), orders, dice)
    turn.state.turn += 1
    for step in STEPS:
        step(turn)
    return turn.state, turn.notices
