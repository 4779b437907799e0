"""Units get a free shot at enemies that have just moved next to them.

A Boragonet turn has ten rounds, called ticks. This is part 6 of each tick.
"""

from pbem.rulesets.boragonet.steps.combat import exchange_fire
from pbem.rulesets.boragonet.turn import Turn


def fire_on_arrivals(turn: Turn) -> None:
    """Gives each unit a free shot at one enemy that has just moved next to it."""
    aims = []
    for unit in turn.units():
        if unit.aboard is None and unit.att:
            enemies = turn.enemies_beside(unit)
            # A unit that was already beside an enemy gets no free shot.
            if enemies and all(enemy.key in turn.stepped for enemy in enemies):
                aims.append((unit, turn.pick(enemies, "arrival", *unit.key)))
    exchange_fire(turn, aims, automatic=True)
