"""The types of the rule tables in games/warfare/."""

from math import erf, sqrt
from typing import Annotated, Literal

from msgspec import Meta

from pbem.core.numbers import Count, Percent, PositiveCount
from pbem.core.ruleset import Table
from pbem.core.seating import check_handles

Fund = Literal["warfare", "economy", "culture"]
Quality = Literal["health", "nationalism"]
Thing = Literal["army", "priest", "city", "fort", "monument"]

PAID_FROM: dict[Thing, Fund] = {
    "army": "warfare",
    "fort": "warfare",
    "priest": "culture",
    "city": "economy",
    "monument": "economy",
}


class Settings(Table, frozen=True):
    last_turn: PositiveCount
    bots_campaign: bool = False


class Sector(Table, frozen=True):
    width: Annotated[int, Meta(ge=4, le=16)]
    height: Annotated[int, Meta(ge=3, le=17)]
    lakes: Count


class Start(Table, frozen=True):
    unallocated: Count
    warfare: Count
    economy: Count
    culture: Count
    health: Count
    nationalism: Count


class Qualities(Table, frozen=True):
    highest: PositiveCount
    price: PositiveCount
    lost_per_city: Count
    lost_per_besieger: Count


class Power(Table, frozen=True):
    base: Count
    faith: Count
    divisor: PositiveCount
    per_monument: Count
    lowest: PositiveCount
    highest: PositiveCount


class Prices(Table, frozen=True):
    army: PositiveCount
    fort: PositiveCount
    priest: PositiveCount
    city: PositiveCount
    monument: PositiveCount

    def of(self, thing: Thing) -> int:
        price: int = getattr(self, thing)
        return price


class Founding(Table, frozen=True):
    distance: Annotated[int, Meta(ge=2, le=8)]
    per_turn: Count


class Combat(Table, frozen=True):
    die: Annotated[int, Meta(ge=2, le=100)]
    fort: Annotated[int, Meta(ge=1, le=20)]
    capital: Annotated[int, Meta(ge=1, le=20)]
    spoils: Percent

    def rough_chance(self, attack: int, defence: int) -> float:
        """Estimates the chance that `attack` dice add up to more than `defence` dice."""
        if not defence:
            return 1.0
        # This is the normal approximation.
        lead = (attack - defence) * (self.die + 1) / 2
        variance = (attack + defence) * (self.die**2 - 1) / 12
        return (1 + erf(lead / sqrt(2 * variance))) / 2


class Income(Table, frozen=True):
    capital: Count
    monument: Count
    city: Count


class Score(Table, frozen=True):
    monument: Count
    city: Count
    conquest: Count


class Rules(Table, frozen=True):
    settings: Settings
    nations: dict[str, str]
    sector: Sector
    start: Start
    qualities: Qualities
    power: Power
    prices: Prices
    founding: Founding
    combat: Combat
    income: Income
    score: Score

    def __post_init__(self) -> None:
        check_handles(self.nations)
        if max(self.start.health, self.start.nationalism) > self.qualities.highest:
            raise ValueError("Health and nationalism may not start above qualities.highest")
        if self.power.lowest > self.power.highest:
            raise ValueError("power.lowest may not be above power.highest")
