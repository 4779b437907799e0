"""Works out each theatre's victory points, and who has won. These are house rules."""

from collections.abc import Mapping

from pbem.core.ruleset import Outcome
from pbem.core.seating import leaders
from pbem.rulesets.empires.rules import NEUTRAL, Rules, Theatre
from pbem.rulesets.empires.state import Board, State, theatres


def prizes(theatre: Theatre, held: Mapping[str, int]) -> dict[str, int]:
    """Returns the victory points that each power wins in a theatre, given the tokens `held`."""
    first, second = theatre.prizes
    ranks = {power: (count,) for power, count in held.items() if count and power != NEUTRAL}
    ahead = leaders(ranks)
    if len(ahead) != 1:
        return dict.fromkeys(ahead, second)
    behind = leaders({power: rank for power, rank in ranks.items() if power not in ahead})
    return {ahead[0]: first} | ({behind[0]: second} if len(behind) == 1 else {})


def held_in(board: Board, theatre: str) -> dict[str, int]:
    return {power: there.tokens for power, there in board[theatre].items()}


def prizes_of(rules: Rules, board: Board, power: str) -> dict[str, int]:
    won = {name: prizes(rules.theatres[name], held_in(board, name)) for name in theatres(board)}
    return {name: takers[power] for name, takers in won.items() if power in takers}


def outcome(state: State) -> Outcome:
    scores = {handle: power.vp for handle, power in state.powers.items()}
    if state.turn < state.rules.settings.last_turn:
        return Outcome(scores)
    ranks = {handle: (p.vp, -p.unrest, p.gold) for handle, p in state.powers.items()}
    return Outcome(scores, over=True, winners=leaders(ranks))
