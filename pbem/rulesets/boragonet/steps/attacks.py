"""Units attack adjacent enemies if ordered to attack, guard or advance.

A Boragonet turn has ten rounds, called ticks. This is part 3 of each tick.
"""

from pbem.rulesets.boragonet.state import Attack, Guard, Travel, Unit
from pbem.rulesets.boragonet.steps.combat import exchange_fire
from pbem.rulesets.boragonet.turn import Turn


def attack(turn: Turn) -> None:
    aims = []
    for unit in turn.units():
        if unit.aboard is None and unit.att and turn.can_act(unit):
            targets = _targets(turn, unit)
            if targets:
                turn.act(unit)
                aims.append((unit, turn.pick(targets, "target", *unit.key)))
    exchange_fire(turn, aims, automatic=False)


def _targets(turn: Turn, unit: Unit) -> list[Unit]:
    """Lists the neighbouring enemies from which the unit's target will be picked."""
    task = unit.task
    if isinstance(task, Attack):
        return [enemy for enemy in turn.enemies_beside(unit) if enemy.at == task.goal]
    if isinstance(task, Guard) or (isinstance(task, Travel) and task.fights):
        enemies = turn.enemies_beside(unit)
        weakest = min((enemy.strength for enemy in enemies), default=0)
        return [enemy for enemy in enemies if enemy.strength == weakest]
    return []
