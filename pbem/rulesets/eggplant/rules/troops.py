"""Defines the troop tables, and works out a troop design's strength, cost and upkeep."""

from collections import Counter
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pbem.core.errors import did_you_mean
from pbem.core.numbers import Amount
from pbem.core.ruleset import Table
from pbem.rulesets.eggplant.rules.entries import Entry, Ownable

TroopClass = Literal["Air", "Arm", "Art", "Cv", "Eng", "F", "Nav", "Rec"]
Mobility = Literal["foot", "mounted", "flying", "coast", "sea"]
Habitat = Literal["land", "amphibious", "aquatic"]

NIGHT, NOCTURNAL = "Night", "Nocturnal"
AVERAGE, BASIC = "Average", "Basic"


class Element(Ownable, frozen=True):
    ts: Amount
    mobility: Annotated[tuple[Mobility, ...], Meta(min_length=1)]
    classes: tuple[TroopClass, ...] = ()
    counters: tuple[TroopClass, ...] = ()
    support: bool = False
    ship: bool = False
    weight: Amount = 0
    room: Amount = 0
    cost: Amount = 0
    resources: dict[str, Amount] = {}
    upkeep: Amount = 0
    resource_upkeep: dict[str, Amount] = {}
    raised_by: tuple[Habitat, ...] = ()  # empty if only magic, an event or the GM gives it
    building: str = ""
    # The element has these three whatever its design.
    features: tuple[str, ...] = ()
    kind: str = ""
    fanatic_against: tuple[str, ...] = ()

    @property
    def floats(self) -> bool:
        return "coast" in self.mobility or "sea" in self.mobility

    @property
    def walks(self) -> bool:
        return "foot" in self.mobility or "mounted" in self.mobility


class Grade(Entry, frozen=True):
    """A grade or feature of troops, such as Fine equipment."""

    # The next three are changes in percent, and may be negative.
    ts: int = 0  # troop strength
    cost: int = 0
    upkeep: int = 0
    building: str = ""  # needed to recruit such troops
    resources: dict[str, Amount] = {}  # also needed to recruit them


class TroopRules(Table, frozen=True):
    elements: dict[str, Element]
    qualities: dict[str, Grade]
    equipment: dict[str, Grade]
    features: dict[str, Grade]

    __hash__ = object.__hash__  # lets functions of the rules be cached

    def __post_init__(self) -> None:
        for name, element in self.elements.items():
            for feature in element.features:
                if feature not in self.features:
                    hint = did_you_mean(feature, self.features)
                    raise ValueError(f"{name} has an unknown feature, {feature}.{hint}")


class Design(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A kind of troops: an element with its quality, equipment, features and race.

    Troops keep their design when they are given to another faction.
    """

    name: str
    element: str
    troops: str = AVERAGE
    equipment: str = BASIC
    features: tuple[str, ...] = ()
    race: str = ""
    fanatic_against: tuple[str, ...] = ()


def _grades(rules: TroopRules, design: Design) -> list[Grade]:
    features = [rules.features[name] for name in design.features]
    return [rules.qualities[design.troops], rules.equipment[design.equipment], *features]


def _scaled(amount: int, percent_added: int) -> int:
    return max(amount * (100 + percent_added) // 100, 0)


@lru_cache(4096)
def troop_strength(rules: TroopRules, design: Design) -> int:
    added = sum(grade.ts for grade in _grades(rules, design))
    return _scaled(rules.elements[design.element].ts, added)


def money_cost(rules: TroopRules, design: Design) -> int:
    added = sum(grade.cost for grade in _grades(rules, design))
    return _scaled(rules.elements[design.element].cost, added)


@lru_cache(4096)
def upkeep(rules: TroopRules, design: Design) -> int:
    added = sum(grade.upkeep for grade in _grades(rules, design))
    return _scaled(rules.elements[design.element].upkeep, added)


def resource_cost(rules: TroopRules, design: Design) -> dict[str, int]:
    needed = Counter(rules.elements[design.element].resources)
    for grade in _grades(rules, design):
        needed.update(grade.resources)
    return dict(needed)


def resource_upkeep(rules: TroopRules, design: Design) -> dict[str, int]:
    return dict(rules.elements[design.element].resource_upkeep)


def buildings_needed(rules: TroopRules, design: Design) -> list[str]:
    """The buildings that a town needs before it can raise troops of this design."""
    needs = [rules.elements[design.element].building, *(g.building for g in _grades(rules, design))]
    return [building for building in dict.fromkeys(needs) if building]
