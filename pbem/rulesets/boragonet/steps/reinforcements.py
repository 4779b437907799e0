"""Carries out REINFORCE orders, in order of unit number.

A Boragonet turn has ten rounds, called ticks. This is part 4 of each tick.
"""

from pbem.core.grids.hexes import distance
from pbem.rulesets.boragonet.events import Reinforced, badge
from pbem.rulesets.boragonet.state import NO_TASK, Commander, Reinforce, Unit
from pbem.rulesets.boragonet.turn import Turn


def reinforce(turn: Turn) -> None:
    for commander in turn.commanders:
        for giver in list(commander.units):
            if isinstance(giver.task, Reinforce) and turn.can_act(giver):
                receiver = commander.unit(giver.task.other)
                if receiver and distance(giver.at, receiver.at) == 1:
                    _hand_over(turn, commander, giver, receiver)


def _hand_over(turn: Turn, commander: Commander, giver: Unit, receiver: Unit) -> None:
    """Reinforces `receiver` with the attack points, strength and tech level of `giver`.

    If `giver` is left with no strength, it is removed.
    """
    turn.act(giver)
    giver.task = NO_TASK
    receiver.tl = max(receiver.tl, giver.tl)
    full = turn.rules.maxima(receiver.kind, receiver.tl)
    # A squadron with cargo keeps one strength, so that the cargo does not drown.
    spare = giver.strength - 1 if commander.cargo(giver) else giver.strength
    att = min(giver.att, full.att - receiver.att)
    strength = min(spare, full.strength - receiver.strength)
    giver.att -= att
    receiver.att += att
    giver.strength -= strength
    receiver.strength += strength
    spent = giver.strength == 0
    if spent:
        turn.remove(giver)
    event = Reinforced(turn.tick, badge(receiver), giver.number, att, strength, receiver.tl, spent)
    turn.tell(event, *turn.with_allies(commander.handle))
