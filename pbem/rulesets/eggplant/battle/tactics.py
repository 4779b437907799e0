"""Uses a side's battle plan to choose its strategy for each round."""

from pbem.rulesets.eggplant.battle.fighter import Fighter
from pbem.rulesets.eggplant.orders.plan import AUTO

ATTACK, DELIBERATE_ATTACK = "Attack", "Deliberate Attack"
DEFENSE, DELIBERATE_DEFENSE = "Defense", "Deliberate Defense"
SKIRMISH, RALLY, PARLEY, FULL_RETREAT = "Skirmish", "Rally", "Parley", "Full Retreat"


def choose_strategy(own: Fighter, enemy: Fighter) -> str:
    wanted = _planned(own, enemy)
    if wanted == AUTO:
        wanted = _automatic(own, enemy)
    if own.confused and not (wanted == FULL_RETREAT and own.side.way_out):
        return RALLY
    if _is_legal(wanted, own, enemy):
        return wanted
    return ATTACK if wanted == DELIBERATE_ATTACK else DEFENSE


def _planned(own: Fighter, enemy: Fighter) -> str:
    plan, defaults = own.plan, own.rules.plans
    limit = plan.retreat or (defaults.retreat_in_town if own.holds_town else defaults.retreat)
    if own.casualties >= limit and _would_run(own):
        return FULL_RETREAT
    if own.casualties < enemy.casualties:
        return plan.winning or plan.open
    if own.casualties > enemy.casualties:
        return plan.losing or plan.open
    return plan.open


def _automatic(own: Fighter, enemy: Fighter) -> str:
    outmatched = enemy.base.total - own.base.total >= own.rules.plans.outmatched
    if outmatched and _would_run(own) and not own.holds_town:
        return FULL_RETREAT
    return DELIBERATE_DEFENSE if own.defence else DELIBERATE_ATTACK


def _would_run(own: Fighter) -> bool:
    return own.side.way_out and not own.fanatical


def _is_legal(strategy: str, own: Fighter, enemy: Fighter) -> bool:
    if strategy == DELIBERATE_ATTACK:
        can_breach = not enemy.holds_fort or "Art" in own.superiority or "Eng" in own.superiority
        return not own.surprised and enemy.defence > 0 and can_breach
    if strategy == DELIBERATE_DEFENSE:
        return not own.surprised and own.defence > 0 and (not own.played or own.holds_fort)
    if strategy == RALLY:
        return own.confused
    return own.side.way_out or own.rules.strategies[strategy].kind != "retreat"


def without_an_attacker(strategy: str, own: Fighter) -> str:
    """When both sides choose to defend, returns the strategy that this side uses instead."""
    return strategy if own.defence or strategy == RALLY else SKIRMISH
