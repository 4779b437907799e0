"""Commanders pay for research, then for new units.

A Boragonet turn has ten rounds, called ticks. This is part 2 of each tick.
"""

from bisect import insort

from pbem.rulesets.boragonet.events import Built, LevelReached, badge
from pbem.rulesets.boragonet.rules import TICKS
from pbem.rulesets.boragonet.state import Commander, new_unit
from pbem.rulesets.boragonet.turn import Turn


def research(turn: Turn) -> None:
    for commander in turn.commanders:
        _research(turn, commander)


def build(turn: Turn) -> None:
    for commander in turn.commanders:
        _build(turn, commander)


def _research(turn: Turn, spender: Commander) -> None:
    rules = turn.rules
    spent = min(spender.research // TICKS, spender.rp)
    spender.rp -= spent
    turn.ledgers[spender.handle]["research"] += spent
    for member in turn.commanders:
        if member.alliance == spender.alliance:
            before = rules.level(member.tp)
            rate = rules.research.own_tp if member is spender else rules.research.ally_tp
            member.tp += spent * rate
            if (level := rules.level(member.tp)) > before:
                turn.tell(
                    LevelReached(turn.tick, member.handle, level), *turn.with_allies(member.handle)
                )


def _build(turn: Turn, commander: Commander) -> None:
    """Builds each queued unit that the commander can afford and whose city is empty."""
    cost = turn.rules.economy.unit_cost
    for plan in list(commander.queue):
        if commander.rp < cost or plan.at in turn.board:
            continue
        commander.rp -= cost
        turn.ledgers[commander.handle]["building"] += cost
        commander.queue.remove(plan)
        unit = turn.board[plan.at] = new_unit(turn.rules, commander, plan)
        insort(commander.units, unit, key=lambda unit: unit.number)
        turn.tell(
            Built(turn.tick, badge(unit), turn.city_at[unit.at].name, unit.tl),
            *turn.with_allies(unit.owner),
        )
