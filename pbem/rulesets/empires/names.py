"""Lists the names that a power can use in orders, and finds orders that can never work."""

from collections.abc import Iterator, Sequence

from pbem.core.parsing.orders import Order
from pbem.core.parsing.values import Name
from pbem.core.ruleset import Problem
from pbem.rulesets.empires.rules import NEUTRAL
from pbem.rulesets.empires.view import View

_IMPOSSIBLE = (
    "no_such_place",
    "no_such_power",
    "yourself",
    "no_war_at_home",
    "inland",
    "already_there",
)


def names(view: View, orders: Sequence[Order]) -> Iterator[Name]:
    """Yields each name that the power can use in orders, as (kind, name, text to write)."""
    # The kinds, such as "place", must match grammar/empires.toml.
    yield from (("place", place, place) for place in view.board)
    yield "power", NEUTRAL, NEUTRAL
    for handle, power in view.powers.items():
        yield from (("power", called, handle) for called in (handle, power.name))
    for place, presences in view.board.items():
        for power_there, presence in presences.items():
            if power_there != view.player and (presence.tokens or presence.armies):
                yield "defender", place, f"{power_there} IN {place}"


def hopeless(view: View, orders: Sequence[Order], problems: Sequence[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.reason.code in _IMPOSSIBLE]
