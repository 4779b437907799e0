"""Gives each player a power (a nation) to play, and makes the starting board."""

from collections.abc import Sequence

from pbem.core.dice import Dice
from pbem.core.errors import PbemError
from pbem.core.ruleset import Seat, Wish
from pbem.core.seating import seat_from_list
from pbem.rulesets.empires.rules import HOME, MOST_THEATRES, NEUTRAL, Rules
from pbem.rulesets.empires.state import Board, Power, Presence, State


def seat(rules: Rules, taken: Sequence[Seat], wish: Wish) -> Seat:
    return seat_from_list(rules.powers, taken, wish)


def setup(rules: Rules, seats: Sequence[Seat], dice: Dice) -> State:
    # Checked here, and not when the rules are read, so a stored game always opens.
    if len(rules.theatres) > MOST_THEATRES:
        raise PbemError(f"A world may have at most {MOST_THEATRES} theatres. Remove some.")
    start = rules.start
    powers = {seat.handle: Power(seat.name, gold=start.gold) for seat in seats}
    board: Board = {HOME: {power: Presence(start.armies, start.fleets) for power in powers}}
    board[HOME][NEUTRAL] = Presence()
    for name, theatre in rules.theatres.items():
        if len(powers) >= theatre.fewest_powers:
            board[name] = {power: Presence() for power in powers}
            board[name][NEUTRAL] = Presence(tokens=start.neutral_tokens * len(powers))
    return State(rules, 0, powers, board)
