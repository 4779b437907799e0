"""Makes random orders and counts each power's statistics, for `pbem simulate`."""

from pbem.core.dice import Dice
from pbem.core.events import seen_by
from pbem.core.ruleset import Notices, Tally
from pbem.rulesets.empires.events import Built, Income, UnrestSpent
from pbem.rulesets.empires.rules import NEUTRAL, Rules
from pbem.rulesets.empires.state import State, theatres, tokens, units
from pbem.rulesets.empires.view import View

FORCES = ("army", "fleet")


def random_orders(view: View, dice: Dice) -> str:
    stream = dice("orders")
    rivals = [power for power in view.powers if power != view.player]
    lines = []
    for _ in range(stream.die(4)):
        theatre, rival = stream.choice(theatres(view.board)), stream.choice(rivals)
        source, force, count = stream.choice(list(view.board)), stream.choice(FORCES), stream.die(3)
        other = (
            f"BUILD {count} {force}",
            f"MOVE {count} {force} FROM home TO {theatre}",
            f"NAVY {stream.choice(('FIGHT', 'DECLINE'))} IN {theatre}",
            f"AID {rival} IN {source}",
            f"TAX {count}",
            f"REFORM {count}",
            f"GIVE {count} TO {rival}",
            f"DISBAND 1 {force} IN {source}",
        )
        lines += [
            f"MOVE {count} {force} FROM {source} TO {theatre}",
            f"ATTACK {stream.choice((rival, NEUTRAL))} IN {theatre}",
            stream.choice(other),
        ]
    return "\n".join(lines)


def tally(state: State, notices: Notices) -> dict[str, Tally]:
    tallies = {}
    for handle, power in state.powers.items():
        levels = {
            "tokens": tokens(state.board, handle),
            "units": units(state.board, handle),
            "gold": power.gold,
            "unrest": power.unrest,
        }
        events = seen_by(notices, handle)
        incidents = [
            *("bankruptcy" for event in events if isinstance(event, Income) and event.short),
            *("revolt" for event in events if isinstance(event, UnrestSpent)),
        ]
        built = [e.force for e in events if isinstance(e, Built) for _ in range(e.count)]
        tallies[handle] = Tally(levels, tuple(incidents), tuple(built))
    return tallies


def buildable(rules: Rules) -> tuple[str, ...]:
    return FORCES
