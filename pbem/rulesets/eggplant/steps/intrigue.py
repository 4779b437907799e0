"""Step 8. Characters carry out their actions: first spying, then errands, then lessons.

The errands are NEGOTIATE, EXPLORE, PROSPECT and SPEAK.
Within each group, characters act in random order.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pbem.core.events import Reason
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.intrigue import lessons, persuasion, searching, spying
from pbem.rulesets.eggplant.state import Character
from pbem.rulesets.eggplant.turn import Turn


class Deed(NamedTuple):
    why_not: Callable[[Turn, Character, Any], Reason | None]
    do: Callable[[Turn, Character, Any], None]


Deeds = Mapping[type[orders.Action], Deed]

SPYCRAFT: Deeds = {
    orders.Spy: Deed(spying.why_not_spy, spying.gather_information),
    orders.Propaganda: Deed(spying.why_not_agitate, spying.spread_propaganda),
    orders.Steal: Deed(spying.why_not_steal, spying.steal),
    orders.Assassinate: Deed(spying.why_not_assassinate, spying.assassinate),
    orders.Sway: Deed(spying.why_not_sway, spying.sway),
}
ERRANDS: Deeds = {
    orders.Negotiate: Deed(persuasion.why_not_negotiate, persuasion.negotiate),
    orders.Explore: Deed(searching.why_not_explore, searching.explore),
    orders.Prospect: Deed(searching.why_not_prospect, searching.prospect),
    orders.Speak: Deed(lessons.why_not_speak, lessons.speak),
}
TEACHING: Deeds = {orders.Teach: Deed(lessons.why_not_teach, lessons.teach)}
STUDYING: Deeds = {orders.Study: Deed(lessons.why_not_study, lessons.study)}


def carry_out_spying(turn: Turn) -> None:
    _perform(turn, "spies", SPYCRAFT)


def run_errands(turn: Turn) -> None:
    _perform(turn, "errands", ERRANDS)


def hold_lessons(turn: Turn) -> None:
    _perform(turn, "teachers", TEACHING)
    _perform(turn, "students", STUDYING)


def _perform(turn: Turn, name: str, deeds: Deeds) -> None:
    for faction, character, order in turn.acting_by_lot(name, *deeds):
        if turn.actions.get(character.key) is not order:
            continue  # he has been killed, caught or turned meanwhile
        deed = deeds[type(order)]
        if reason := deed.why_not(turn, character, order):
            turn.fail(faction.id, order, reason)
        else:
            deed.do(turn, character, order)
