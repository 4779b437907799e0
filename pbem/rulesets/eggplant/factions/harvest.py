"""Estimates the food and resources that a faction will gain, without rolling dice."""

from collections import Counter
from functools import cache
from itertools import product
from math import ceil

from pbem.rulesets.eggplant.factions.economy import Attributes
from pbem.rulesets.eggplant.rules import FOOD

_ROLLS = Counter(map(sum, product(range(1, 7), repeat=3)))


@cache
def _average_margin(needed: int) -> float:
    return sum(max(needed - roll, 0) * ways for roll, ways in _ROLLS.items()) / _ROLLS.total()


def _targets(attributes: Attributes) -> dict[str, int]:
    rolled_for = {FOOD: attributes.food, **attributes.resources}
    return {name: target.total for name, target in rolled_for.items()}


def expected(attributes: Attributes, turns_ahead: int) -> dict[str, int]:
    """Estimates the goods that the faction will gather in one future turn.

    `turns_ahead` is 1 for the next turn.
    """
    averages = {name: _average_margin(needed) for name, needed in _targets(attributes).items()}
    # Amounts are whole numbers, so an average of 0.5 a turn gives 1, 0, 1, 0 over four turns.
    return {
        name: ceil(average * turns_ahead) - ceil(average * (turns_ahead - 1))
        for name, average in averages.items()
    }


def best(attributes: Attributes) -> dict[str, int]:
    return {name: max(needed - min(_ROLLS), 0) for name, needed in _targets(attributes).items()}


def percent_over(limit: int) -> int:
    """The chance, in percent, that three dice roll over the limit."""
    return round(100 * sum(ways for roll, ways in _ROLLS.items() if roll > limit) / _ROLLS.total())
