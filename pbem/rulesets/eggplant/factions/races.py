"""Warns of a misspelt race on a faction sheet, or of a premade faction that breaks a limit."""

from itertools import takewhile
from operator import eq

from pbem.core.events import Reason, because
from pbem.core.parsing.words import stem
from pbem.core.ruleset import Seat
from pbem.rulesets.eggplant.factions.creation import broken_limits
from pbem.rulesets.eggplant.factions.sheets import read_sheet
from pbem.rulesets.eggplant.orders.matching import find
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.rules.traits import TraitName


def race_warnings(rules: Rules, seat: Seat) -> list[Reason]:
    if seat.sheet in rules.factions:
        faults = " ".join(broken_limits(rules, seat.sheet))
        return [because("premade_over_limits", name=seat.sheet, faults=faults)] if faults else []
    sheet, known = read_sheet(rules, seat.sheet), _known_races(rules)
    hated = [about for name, about, _ in sheet.traits if name == TraitName.RACIAL_ENEMY]
    return [
        because("odd_race", name=race, hint=near)
        for race in dict.fromkeys([sheet.race, *sheet.other_races, *hated])
        if race and not find(race, known)
        for near in known
        if _is_one_slip(race, near)
    ]


def _known_races(rules: Rules) -> list[str]:
    premade = [read_sheet(rules, faction.sheet).race for faction in rules.factions.values()]
    kinds = [element.kind for element in rules.troops.elements.values()]
    races = [*rules.world.races, *rules.world.water_races, *premade, *kinds]
    return [race for race in dict.fromkeys(races) if race]


def _is_one_slip(typed: str, race: str) -> bool:
    """Whether `typed` differs from the race's name, singular or plural, by at most one typo."""
    for first, second in ((typed, race), (stem(typed), stem(race))):
        same = len(list(takewhile(bool, map(eq, first, second))))  # letters in common at the start
        a, b = first[same:], second[same:]
        if a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b:
            return True
    return False
