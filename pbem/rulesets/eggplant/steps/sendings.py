"""Tells a faction what happened to the monsters that its ritual sent.

This runs after step 14 of the turn.
"""

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.battle.record import ForceRecord
from pbem.rulesets.eggplant.events.magic import RaidersPlundered, RitualCast, SendingFared
from pbem.rulesets.eggplant.events.war import BattleFought
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import MONSTERS
from pbem.rulesets.eggplant.turn import Turn


def report_sendings(turn: Turn) -> None:
    casts = [(n.event, n.seen_by) for n in turn.notices if isinstance(n.event, RitualCast)]
    battles = [n.event for n in turn.notices if isinstance(n.event, BattleFought)]
    plunders = [n.event for n in turn.notices if isinstance(n.event, RaidersPlundered)]
    for cast, casters in casts:
        if turn.rules.magic.rituals[cast.ritual].sends:
            turn.tell(_fared(turn, cast, _foes_of_monsters(battles, cast.at), plunders), *casters)


def _fared(
    turn: Turn, cast: RitualCast, foes: list[ForceRecord], plunders: list[RaidersPlundered]
) -> SendingFared:
    return SendingFared(
        cast.ritual,
        cast.at,
        fought=tuple(sorted({force.faction for force in foes})),
        slain=sum(stack.count - stack.left for force in foes for stack in force.stacks),
        plundered=any((plunder.who, plunder.at) == (MONSTERS, cast.at) for plunder in plunders),
        ts_left=forces.strength_by_owner(turn.rules, turn.armies_at(cast.at))[MONSTERS],
    )


def _foes_of_monsters(battles: list[BattleFought], place: Place) -> list[ForceRecord]:
    return [
        force
        for fought in battles
        if fought.at == place and MONSTERS in fought.principals
        for force in fought.battle.sides[1 - fought.principals.index(MONSTERS)].forces
    ]
