"""Resolves an attack, first at sea and then on land, as in Struggle of Empires."""

from pbem.core.dice import Stream
from pbem.rulesets.empires.events import Battle, Clash, Side
from pbem.rulesets.empires.rules import NEUTRAL, Force
from pbem.rulesets.empires.turn import Turn


def fight(turn: Turn, attacker: str, defender: str, theatre: str, number: int) -> None:
    """Fights one attack, at sea and then on land. A winning attacker takes one token.

    `number` counts the attacker's attacks in this turn, from 0.
    """

    def clash(force: Force, supported: str = "") -> Clash:
        # Sea and land have separate streams, so that declining at sea changes no roll on land.
        dice = turn.dice("combat", attacker, number, force)
        return _clash(turn, dice, theatre, force, (attacker, defender), supported)

    willing = [power for power in (attacker, defender) if turn.board[theatre][power].fleets]
    if len(willing) == 2:
        willing = [power for power in willing if theatre not in turn.state.powers[power].declines]
    if len(willing) == 2:
        sea = clash("fleet")
        supported = sea.winner
    else:  # a fleet that is unopposed, or whose rival declines, gives support without a fight
        sea, supported = None, willing[0] if willing else ""
    battle = Battle(theatre, sea, clash("army", supported))
    if battle.taken:
        turn.board[theatre][defender].tokens -= 1
        turn.board[theatre][attacker].tokens += 1
    turn.announce(battle)


def _clash(
    turn: Turn, dice: Stream, theatre: str, force: Force, sides: tuple[str, str], supported: str
) -> Clash:
    attacker, defender = sides
    first = _roll(turn, dice, theatre, force, (attacker, defender), supported)
    second = _roll(turn, dice, theatre, force, (defender, attacker), supported)
    for side, enemy in (first, second), (second, first):
        losses = side.natural + (0 if side.total > enemy.total else 1)
        _lose(turn, theatre, force, side, side.power, losses)
        if side.total < enemy.total:
            for friend in side.aid:
                _lose(turn, theatre, force, side, friend, 1)
    if first.total == second.total:
        return Clash(first, second, "")
    return Clash(first, second, attacker if first.total > second.total else defender)


def _roll(
    turn: Turn, stream: Stream, theatre: str, force: Force, sides: tuple[str, str], supported: str
) -> Side:
    """Rolls the combat dice for one power, and returns its dice, bonuses and total.

    `sides` is (that power, its enemy).
    """
    rules = turn.rules.combat
    power, enemy = sides
    dice = stream.die(rules.die), stream.die(rules.die)
    units = turn.board[theatre][power].count(force)
    support = rules.naval_support if power == supported else 0
    aid = _aid(turn, theatre, power, enemy) if force == "army" else {}
    total = units + support + sum(aid.values()) + abs(dice[0] - dice[1])
    return Side(power, units, support, aid, dice, total, sum(dice) == rules.natural, {})


def _aid(turn: Turn, theatre: str, power: str, enemy: str) -> dict[str, int]:
    return {
        giver: armies
        for giver in turn.state.powers
        if giver != enemy and turn.aid.get((giver, theatre)) == power
        if (armies := min(turn.board[theatre][giver].armies, turn.rules.limits.aid))
    }


def _lose(turn: Turn, theatre: str, force: Force, side: Side, power: str, due: int) -> None:
    """Removes up to `due` of a power's units, records the losses, and adds unrest."""
    there = turn.board[theatre][power]
    if power != NEUTRAL and (lost := min(due, there.count(force))):
        there.add(force, -lost)
        turn.state.powers[power].unrest += lost * turn.rules.unrest.per_loss
        side.losses[power] = lost
