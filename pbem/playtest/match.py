"""A seeded game between bots, played in memory.

As in a game by mail, each bot sees only its own view and writes its orders as text.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pbem.core.dice import Dice, seed_from_number
from pbem.core.errors import PbemError, did_you_mean, either
from pbem.core.parsing.lines import Block, read_block
from pbem.core.ruleset import AnyRuleset, Notices, Outcome, Seat, Wish
from pbem.loading.rulesets import parser_for

# The temperament that stands for the ruleset's `random_orders`.
RANDOM = "random"

Bot = Callable[[Any, Dice], str]


def find_bot(ruleset: AnyRuleset, temperament: str) -> Bot:
    bots = dict(ruleset.bots)
    if ruleset.random_orders:
        bots.setdefault(RANDOM, ruleset.random_orders)
    if temperament not in bots:
        hint = did_you_mean(temperament, bots) or f" Choose {either(bots)}."
        raise PbemError(f"{ruleset.title} has no bot called '{temperament}'.{hint}")
    return bots[temperament]


def take_seats(ruleset: AnyRuleset, rules: Any, wishes: Sequence[Wish]) -> list[Seat]:
    fewest, most = ruleset.seats.fewest, ruleset.seats.most
    if not fewest <= len(wishes) <= most:
        allowed = f"{fewest} to {most}" if fewest < most else f"exactly {most}"
        raise PbemError(f"{ruleset.title} seats {allowed} players, not {len(wishes)}.")
    seats: list[Seat] = []
    for wish in wishes:
        seats.append(ruleset.seat(rules, seats, wish))
    return seats


class Match:
    """One game between bots, played in memory.

    `temperaments` lists the kinds of bot. If there are more seats than kinds, the list repeats.
    """

    def __init__(
        self,
        ruleset: AnyRuleset,
        rules: Any,
        seed: int,
        seats: Sequence[Seat] = (),
        temperaments: Sequence[str] = (),
    ) -> None:
        self.ruleset = ruleset
        self.seats = list(seats) or take_seats(ruleset, rules, [Wish()] * ruleset.seats.usual)
        dealt = list(temperaments or ruleset.bot_roles(rules).seated)
        self.temperaments = {s.handle: dealt[n % len(dealt)] for n, s in enumerate(self.seats)}
        self._bots = {player: find_bot(ruleset, t) for player, t in self.temperaments.items()}
        self._seed = seed_from_number(seed)
        self.turn = 0
        self.state = ruleset.setup(rules, self.seats, self.dice())
        self.notices: Notices = []
        self.blocks: dict[str, Block] = {}  # what each player sent for the last turn
        self.outcome: Outcome = ruleset.outcome(self.state)

    @property
    def players(self) -> list[str]:
        """The handles of the players who are still in the game."""
        return [seat.handle for seat in self.seats if seat.handle not in self.outcome.out]

    def dice(self) -> Dice:
        """Returns new Dice for the current turn. They always give the same rolls in that turn."""
        return Dice(self._seed, self.turn, 0)

    def view(self, player: str) -> Any:
        return self.ruleset.view(self.state, self.notices, player)

    def bot_text(self, player: str) -> str:
        """What the player's bot would send for the next turn."""
        return self._bots[player](self.view(player), Dice(self._seed, "bot", self.turn, player))

    def play_turn(self, typed: Mapping[str, str] | None = None) -> None:
        """Plays one turn.

        `typed` maps a player's handle to the text of their orders. Bots play for everyone else.
        """
        parser = parser_for(self.ruleset)
        typed = typed or {}
        self.blocks = {
            player: read_block(parser, typed[player] if player in typed else self.bot_text(player))
            for player in self.players
        }
        orders = {player: block.orders for player, block in self.blocks.items()}
        self.turn += 1
        self.state, self.notices = self.ruleset.resolve(self.state, orders, self.dice())
        self.outcome = self.ruleset.outcome(self.state)

    def play(self, turns: int) -> Outcome:
        """Plays `turns` more turns, or fewer if the game ends."""
        for _ in range(turns):
            if self.outcome.over:
                break
            self.play_turn()
        return self.outcome
