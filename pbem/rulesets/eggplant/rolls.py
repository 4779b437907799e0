"""Success rolls and Quick Contests. A roll records its modifiers, for reports to show."""

from typing import Literal

from msgspec import Struct

from pbem.core.dice import Stream

Verdict = Literal["critical success", "success", "failure", "critical failure"]


class Target(Struct, frozen=True):
    """The number to roll against: `total` is `base` plus the named `modifiers`."""

    base: int
    modifiers: dict[str, int]
    total: int


def target(base: int, **modifiers: int) -> Target:
    """Makes the Target for a roll from a base number and named modifiers."""
    # Players see these names: `gold_mines` is shown as "gold mines".
    named = {name.replace("_", " "): value for name, value in modifiers.items() if value}
    return Target(base, named, base + sum(named.values()))


class Roll(Struct, frozen=True):
    rolled: int
    target: Target

    @property
    def margin(self) -> int:
        return self.target.total - self.rolled

    @property
    def verdict(self) -> Verdict:
        rolled, needed = self.rolled, self.target.total
        if rolled <= 4 or (rolled == 5 and needed >= 15) or (rolled == 6 and needed >= 16):
            return "critical success"
        if rolled == 18 or (rolled == 17 and needed <= 15) or rolled - needed >= 10:
            return "critical failure"
        return "success" if rolled <= min(needed, 16) else "failure"

    @property
    def succeeded(self) -> bool:
        return self.verdict in ("success", "critical success")


class Contest(Struct, frozen=True):
    first: Roll
    second: Roll

    @property
    def margin(self) -> int:
        """By how much the first side won: negative if it lost, 0 for a draw."""
        return self.first.margin - self.second.margin


def roll_against(dice: Stream, needed: Target) -> Roll:
    return Roll(dice.roll(3, 6), needed)


def quick_contest(dice: Stream, first: Target, second: Target) -> Contest:
    return Contest(roll_against(dice, first), roll_against(dice, second))
