"""Works out each side's strength in a battle, and the bonuses for being stronger."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from pbem.rulesets.eggplant.battle.lineup import Force, Ground
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.rules.battle import Step, Strength
from pbem.rulesets.eggplant.rules.troops import (
    NIGHT,
    NOCTURNAL,
    Design,
    Element,
    TroopClass,
    TroopRules,
    troop_strength,
)

# Strength is counted in tiny units, so that it stays a whole number after four percentages.
ONE_TS = 100**4
_CLASSES: tuple[TroopClass, ...] = get_args(TroopClass)


class Stack(Struct, frozen=True):
    """A group of troops of one design, with their strength on this battlefield."""

    design: Design
    element: Element
    count: int
    ts: int
    hindrances: dict[str, int]  # the percentages of TS that the ground leaves it
    has_class: bool

    def sees_badly(self, dark: bool) -> bool:
        features = self.design.features + self.element.features
        return NIGHT not in features and dark != (NOCTURNAL in features)


class Might(Struct, frozen=True):
    strength: int
    classes: Counter[str]
    counters: Counter[str]


def is_cargo(element: Element) -> bool:
    return all(mobility in ("foot", "mounted") for mobility in element.mobility)


def deploy(troops: TroopRules, rules: Strength, force: Force, ground: Ground) -> list[Stack]:
    stacks = []
    for design, count in force.stacks:
        element = troops.elements[design.element]
        hindrances = {}
        if ground.medium == "water" and is_cargo(element):
            hindrances["cargo"] = rules.cargo
        elif ground.medium == "land" and element.ship:
            hindrances["beached"] = rules.beached
        has_class = not hindrances
        if force.landed and is_cargo(element):
            hindrances["landing"] = rules.landing
        ts = troop_strength(troops, design)
        stacks.append(Stack(design, element, count, ts, hindrances, has_class))
    return stacks


def kept(rules: Strength, stack: Stack, dark: bool) -> dict[str, int]:
    """Returns the percentage of strength that the stack keeps under each of its penalties.

    The keys are the names of the penalties, such as "light".
    """
    light = {"light": rules.wrong_light} if stack.sees_badly(dark) else {}
    support = {"support": rules.support} if stack.element.support else {}
    return stack.hindrances | light | support


def might(rules: Strength, stacks: Sequence[Stack], dark: bool | None) -> Might:
    """Adds up the stacks' troop strength, both in total and for each class of troops."""
    strength = 0
    classes: Counter[str] = Counter()
    counters: Counter[str] = Counter()
    for stack in stacks:
        worth = stack.count * stack.ts * ONE_TS
        for percent in stack.hindrances.values():
            worth = worth * percent // 100
        if dark is not None and stack.sees_badly(dark):
            worth = worth * rules.wrong_light // 100
        strength += worth * rules.support // 100 if stack.element.support else worth
        if stack.has_class:
            for name in stack.element.classes:
                classes[name] += worth
            for name in stack.element.counters:
                counters[name] += worth
    return Might(strength, classes, counters)


def _bonus(steps: Sequence[Step], own: int, enemy: int) -> int:
    reached = (step.bonus for step in steps if own * 1000 >= enemy * round(step.ratio * 1000))
    return max(reached, default=0) if own > enemy else 0


def ratio_bonus(rules: Strength, own: Might, enemy: Might) -> int:
    return _bonus(rules.ratios, own.strength, enemy.strength)


def _counts_here(name: TroopClass, ground: Ground) -> bool:
    match name:
        case "Cv":
            return not (ground.no_cavalry or ground.medium == "water" or ground.defender == "fort")
        case "Air":
            return not ground.dark
        case "Eng":
            return ground.town
        case "Nav":
            return ground.medium != "land"
    return True


def superiority(rules: Strength, own: Might, enemy: Might, ground: Ground) -> dict[str, int]:
    """Returns the side's bonus for each class of troops in which it outmatches the enemy."""
    bonuses: dict[str, int] = {}
    for name in _CLASSES:
        if name not in own.classes or not _counts_here(name, ground):
            continue
        if own.classes[name] * 100 < enemy.strength * rules.least_class_share:
            continue
        against = enemy.classes[name] + enemy.counters[name]
        bonus = _bonus(rules.superiority, own.classes[name], against)
        if ground.defender == "nobody" and name in rules.weaker_in_encounters:
            bonus -= 1
        if bonus > 0:
            bonuses[name] = bonus
    return bonuses


def main_peoples(stacks: Sequence[Stack]) -> set[str]:
    """Returns each race or kind of creature that makes up at least half of these troops."""
    counts: Counter[str] = Counter()
    for stack in stacks:
        for people in {stack.design.race, stack.element.kind} - {""}:
            counts[people] += stack.count
    total = sum(stack.count for stack in stacks)
    return {people for people, count in counts.items() if count * 2 >= total}


def is_fanatical(own: Sequence[Stack], enemy_peoples: set[str]) -> bool:
    fanatics = sum(
        stack.count
        for stack in own
        if any(
            find(hated, enemy_peoples)
            for hated in (*stack.design.fanatic_against, *stack.element.fanatic_against)
        )
    )
    return fanatics > 0 and fanatics * 2 >= sum(stack.count for stack in own)
