"""The types of the rule tables in games/empires/."""

import re
from collections import Counter
from functools import cache
from itertools import product
from typing import Annotated, Literal

from msgspec import Meta

from pbem.core.numbers import Count, PositiveCount
from pbem.core.ruleset import Table
from pbem.core.seating import check_handles

HOME = "Home"
NEUTRAL = "neutral"
MOST_THEATRES = 100

Force = Literal["army", "fleet"]


class Settings(Table, frozen=True):
    last_turn: PositiveCount


class Start(Table, frozen=True):
    armies: Count
    fleets: Count
    gold: Count
    neutral_tokens: PositiveCount


class Combat(Table, frozen=True):
    die: Annotated[int, Meta(ge=2, le=20)]
    natural: Count
    naval_support: Count

    def chance(self, lead: int) -> float:
        """Returns the chance that a side wins outright, given its `lead` before the dice."""
        return _chance(lead, self.die)


@cache
def _chance(lead: int, die: int) -> float:
    gaps = Counter(abs(a - b) for a, b in product(range(die), repeat=2))
    wins = sum(
        gaps[ours] * gaps[theirs] for ours in gaps for theirs in gaps if lead + ours > theirs
    )
    return wins / die**4


class Prices(Table, frozen=True):
    army: PositiveCount
    fleet: PositiveCount
    attack: Count
    reform: PositiveCount

    def of(self, force: Force) -> int:
        return self.army if force == "army" else self.fleet


class Limits(Table, frozen=True):
    moves: Count
    attacks: Count
    taxes: Count
    reforms: Count
    aid: Count


class Economy(Table, frozen=True):
    income: Count
    upkeep: Count
    tax: PositiveCount


class Unrest(Table, frozen=True):
    per_loss: Count
    per_tax: Count
    per_reform: PositiveCount
    per_gold_short: Count
    revolt: PositiveCount
    spent_in_revolt: Count


class Scoring(Table, frozen=True):
    war: PositiveCount
    token: Count
    unrest_per_vp: PositiveCount
    unrest_divisor: PositiveCount


class Theatre(Table, frozen=True):
    kind: Literal["inland", "coast", "overseas"]
    gold: Count
    prizes: tuple[Count, Count]
    fewest_powers: Count = 0


class Rules(Table, frozen=True):
    settings: Settings
    powers: dict[str, str]
    start: Start
    combat: Combat
    prices: Prices
    limits: Limits
    economy: Economy
    unrest: Unrest
    scoring: Scoring
    theatres: dict[str, Theatre]

    def __post_init__(self) -> None:
        check_handles(self.powers, NEUTRAL)
        for name in self.theatres:
            if not re.fullmatch("[A-Z][a-z]+", name) or name == HOME:
                raise ValueError(f"'{name}' cannot name a theatre; use a word such as Marches")
        if all(theatre.fewest_powers > 2 for theatre in self.theatres.values()):
            raise ValueError("Some theatre must be open to two powers; lower its fewest_powers")

    @property
    def scoring_turns(self) -> list[int]:
        last = self.settings.last_turn
        return [*range(self.scoring.war, last, self.scoring.war), last]
