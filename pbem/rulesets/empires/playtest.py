"""What a simulation needs: a yardstick for the bot, and figures to count."""

from collections import defaultdict

from pbem.core.dice import Dice
from pbem.core.ruleset import Notices, Tally
from pbem.rulesets.empires.events import Built, Income, UnrestSpent
from pbem.rulesets.empires.rules import NEUTRAL
from pbem.rulesets.empires.state import State, theatres, tokens, units
from pbem.rulesets.empires.view import View

FORCES = ("army", "fleet")


def random_orders(view: View, dice: Dice) -> str:
    roll = dice("orders")
    rivals = [power for power in view.powers if power != view.player]
    lines = []
    for _ in range(roll.die(4)):
        theatre, rival = roll.choice(theatres(view.board)), roll.choice(rivals)
        source, force, count = roll.choice(list(view.board)), roll.choice(FORCES), roll.die(3)
        other = (
            f"BUILD {count} {force}",
            f"MOVE {count} {force} FROM home TO {theatre}",
            f"NAVY {roll.choice(('FIGHT', 'DECLINE'))} IN {theatre}",
            f"AID {rival} IN {source}",
            f"TAX {count}",
            f"REFORM {count}",
            f"GIVE {count} TO {rival}",
            f"DISBAND 1 {force} IN {source}",
        )
        lines += [
            f"MOVE {count} {force} FROM {source} TO {theatre}",
            f"ATTACK {roll.choice((rival, NEUTRAL))} IN {theatre}",
            roll.choice(other),
        ]
    return "\n".join(lines)


def tally(state: State, notices: Notices) -> dict[str, Tally]:
    incidents: dict[str, list[str]] = defaultdict(list)
    built: dict[str, list[str]] = defaultdict(list)
    for notice in notices:
        match notice.event:
            case Built(count=count, force=force):
                built[notice.seen_by[0]] += [force] * count
            case Income(short=short) if short:
                incidents[notice.seen_by[0]].append("bankruptcy")
            case UnrestSpent():
                incidents[notice.seen_by[0]].append("revolt")
    return {
        handle: Tally(
            {
                "tokens": tokens(state.board, handle),
                "units": units(state.board, handle),
                "gold": power.gold,
                "unrest": power.unrest,
            },
            tuple(incidents[handle]),
            tuple(built[handle]),
        )
        for handle, power in state.powers.items()
    }
