"""Defines the record types for the rule tables in games/eggplant/."""

from collections.abc import Collection, Iterable
from typing import Annotated, Literal

from msgspec import Meta

from pbem.core.errors import did_you_mean
from pbem.core.numbers import Amount, Percent, Positive
from pbem.core.picture import Motif
from pbem.core.ruleset import Table
from pbem.rulesets.eggplant.rules.battle import BattleRules
from pbem.rulesets.eggplant.rules.entries import Entry, Ownable
from pbem.rulesets.eggplant.rules.intrigue import IntrigueRules
from pbem.rulesets.eggplant.rules.magic_and_events import Magic, RandomEvents, Ritual
from pbem.rulesets.eggplant.rules.renaming import reworded
from pbem.rulesets.eggplant.rules.strategist import Weights
from pbem.rulesets.eggplant.rules.tailoring import rename, renamed_tables, switch_off
from pbem.rulesets.eggplant.rules.traits import SUBJECTS, TraitName, name_and_subject
from pbem.rulesets.eggplant.rules.troops import AVERAGE, BASIC, TroopRules

Words = Annotated[tuple[str, ...], Meta(min_length=1)]
Phrase = Annotated[str, Meta(min_length=1, max_length=60)]
Glossary = Annotated[dict[Phrase, Phrase], Meta(max_length=200)]
Goods = dict[str, Amount]
Medium = Literal["land", "shore", "water"]
Pace = Literal["foot", "mounted", "flying", "naval", "character"]

TOWN, FORT = "Town", "Fort"
FOOD, WEALTH, MONEY, RELICS = "food", "wealth", "money", "relics"

Colour = Annotated[
    str,
    Meta(
        pattern="^#[0-9a-fA-F]{6}$",
        max_length=7,
        extra={"remedy": 'Write # and six hexadecimal digits, such as "#dba6dc".'},
    ),
]


class Settings(Table, frozen=True):
    regions: Annotated[int, Meta(ge=0, le=100_000)]
    last_turn: Positive
    towns_to_win: Amount
    points: Amount
    lowest_trait_level: int
    highest_trait_level: int
    highest_food_factor: int
    most_points_refunded: Amount
    most_points_as_goods: Amount
    first_leaders: Words
    most_sales: Amount
    capital_spacing: Annotated[int, Meta(ge=2, le=100)]
    capitals_safe_until: Amount
    wealth_per_extra_town: Amount
    siege_wear: Amount
    least_besieged_defence: Amount
    most_propaganda_suffered: Amount
    most_thefts_suffered: Amount
    turns_without_town: Positive
    largest_winning_alliance: Percent
    places_to_win: tuple[str, ...] = ()
    patient_orders: bool = False
    public_news: bool = False
    turns_armies_remembered: Amount = 0
    bot_level: Literal["easy", "hard"] = "easy"
    peace_turns: Amount = 0
    victor_takes: bool = False
    offer_turns: Amount = 0
    rival_accounts: bool = False
    theft_penalty: Amount = 0
    turns_on_guard: Amount = 0
    ceded_towns_count: bool = True
    counted_town_spacing: Amount = 0
    counted_sheltered_towns: Amount = 0
    domination_turns: Amount = 0
    domination_towns: Positive = 1
    domination_percent: Annotated[int, Meta(gt=100)] = 200


class Economy(Table, frozen=True):
    wealth: int
    money_per_wealth: Amount
    food: int
    regions_per_food: Positive
    first_source: int
    skill_percent: Percent
    critical_percent: Percent
    famine_upkeep: Positive
    army_limit: Amount
    construction_limit: Amount
    limit_per_level: Amount
    founding_limit: Amount
    characters_a_turn: Amount
    salvage_percent: Percent
    longest_queue: Positive


class Scale(Table, frozen=True):
    lowest: int
    highest: int


class Morale(Scale, frozen=True):
    lost_to_hunger: Amount
    lost_with_capital: Amount


class Start(Table, frozen=True):
    money: Amount
    food: Amount
    money_per_point: Amount
    goods_per_point: Amount
    most_races: Positive = 1  # with 1, all that follows "Race:" is one name


class Resource(Entry, frozen=True):
    rare: bool = False
    price: Amount = 0


class Market(Table, frozen=True):
    open: bool = False
    step_percent: Annotated[int, Meta(ge=1, le=100)] = 1
    recovery_percent: Percent = 0
    buying_percent: Annotated[int, Meta(ge=100)] = 100
    prices: Goods = {}


class Upgrade(Table, frozen=True):
    cost: Amount
    resources: Goods
    highest_level: Positive


class Building(Ownable, frozen=True, omit_defaults=True):
    cost: Amount
    resources: Goods = {}
    in_town: bool = False
    terrains: tuple[str, ...] = ()
    native_terrains: tuple[str, ...] = ()
    deposit: str = ""
    produces: str = ""
    army_limit: Amount = 0
    construction_limit: Amount = 0
    teaches: dict[str, int] = {}
    upgrade: Upgrade | None = None
    upkeep: Amount = 0
    resource_upkeep: Goods = {}
    hidden: bool = False
    house: bool = False


class Terrain(Entry, frozen=True, omit_defaults=True):
    medium: Medium
    cost: Positive = 1
    mounted_cost: Positive = 1
    defence: Amount = 0
    dark: bool = False
    no_cavalry: bool = False
    scattered: Annotated[int, Meta(ge=0, le=1000)] = 0
    colour: Colour | None = None
    motif: Motif | None = None


class Movement(Table, frozen=True):
    speeds: dict[Pace, Positive]
    overrun: Positive
    mounts: str
    draft_team: str


class Deposit(Table, frozen=True):
    weight: Positive
    terrains: tuple[str, ...]


Troops = dict[str, tuple[Positive, Positive]]


class World(Table, frozen=True):
    regions_per_faction: Positive
    fewest_regions: Positive
    underground_percent: Annotated[int, Meta(ge=0, le=45)]
    water_percent: Annotated[int, Meta(ge=0, le=90)]
    mountain_percent: Percent
    hill_percent: Percent
    wooded_percent: Percent
    desert_percent: Percent
    regions_per_river: Positive
    regions_per_cave: Positive
    regions_per_town: Positive
    regions_per_ruin: Positive
    regions_per_deposit: Positive
    town_spacing: Positive
    races: Words
    water_races: Words
    name_starts: Words
    name_middles: Words
    name_ends: Words
    homes: dict[Literal["land", "water"], tuple[str, ...]]
    garrisons: dict[Literal["land", "water"], Troops]
    ruin_guards: Troops
    deposits: dict[str, Deposit]


class Characters(Table, frozen=True):
    skills: Words
    untrained: int
    name_starts: Words
    name_ends: Words


class CharacterClass(Ownable, frozen=True, omit_defaults=True):
    cost: Amount
    fortitude: int
    will: int
    resources: Goods = {}
    building: str = ""
    capital_only: bool = False
    skills: dict[str, int] = {}
    rolled: dict[str, int] = {}
    qualities: tuple[str, ...] = ()
    one_quality_of: tuple[str, ...] = ()
    rare_qualities: dict[str, Percent] = {}
    house: bool = False


class Quality(Entry, frozen=True, omit_defaults=True):
    deep_sense: bool = False
    army_limit: Amount = 0
    construction_limit: Amount = 0
    resource_upkeep: Goods = {}


class Trait(Entry, frozen=True, omit_defaults=True):
    points: int = 0
    by_level: tuple[int, ...] = ()
    if_random: int | None = None
    levels: Literal["signed", "positive", "none"] = "none"
    about: Literal["", "common resource", "rare resource", "race", "terrain"] = ""
    lowest: int | None = None  # these two replace the limits in the settings
    highest: int | None = None
    choices: tuple[str, ...] = ()  # what it may name in brackets; empty for anything
    most_times: Positive | None = None
    effects: dict[str, int] = {}  # the levels of shipped traits that each of its own gives


class PremadeDesign(Table, frozen=True):
    element: str
    troops: str = AVERAGE
    equipment: str = BASIC


class Premade(Entry, frozen=True):
    about: str
    sheet: str
    designs: dict[str, PremadeDesign] = {}
    by_request: bool = False  # it goes only to a player who asks for it
    house: bool = False


class Rules(Table, frozen=True):
    settings: Settings
    economy: Economy
    morale: Morale
    corruption: Scale
    start: Start
    resources: dict[str, Resource]
    buildings: dict[str, Building]
    terrain: dict[str, Terrain]
    movement: Movement
    world: World
    characters: Characters
    classes: dict[str, CharacterClass]
    qualities: dict[str, Quality]
    abilities: dict[str, Positive]
    traits: dict[str, Trait]
    factions: dict[str, Premade]
    intrigue: IntrigueRules
    troops: TroopRules
    battle: BattleRules
    magic: Magic
    events: RandomEvents
    market: Market = Market()
    strategist: Weights | None = None  # a game begun before there was such a bot has none
    names: Glossary = {}  # the GM's own, by the shipped ones
    words: Glossary = {}

    __hash__ = object.__hash__  # lets functions of the rules be cached

    def called(self, shipped_name: str) -> str:
        return self.names.get(shipped_name, shipped_name)

    def with_shipped_names(self) -> "Rules":
        shipped = {new: old for old, new in self.names.items()}
        return Rules(**renamed_tables(self, shipped), words=self.words)

    def in_own_words(self, text: str) -> str:
        """Returns the text with the GM's own names and words in place of the standard ones."""
        return reworded(text, self.names | self.words)

    def levels_of(self, name: str) -> tuple[int, int]:
        """Returns the lowest and highest levels at which the named trait can be bought."""
        trait, settings = self.traits[name], self.settings
        lowest = settings.lowest_trait_level if trait.levels == "signed" else 1
        is_food = name == TraitName.FOOD_FACTOR
        highest = settings.highest_food_factor if is_food else settings.highest_trait_level
        highest = len(trait.by_level) or highest
        if trait.highest is not None:
            highest = min(trait.highest, highest) if trait.by_level else trait.highest
        return lowest if trait.lowest is None else trait.lowest, highest

    @property
    def castable(self) -> dict[str, Ritual]:
        return {name: ritual for name, ritual in self.magic.rituals.items() if ritual.enabled}

    @property
    def has_magic(self) -> bool:
        return bool(self.abilities or self.castable)

    @property
    def goods(self) -> list[str]:
        return [FOOD, *self.resources]

    def __post_init__(self) -> None:
        switch_off(self)
        rename(self)
        self._check_traits()
        require("market.prices", self.market.prices, self.goods)
        self._check_buildings()
        self._check_characters()
        self._check_troops()
        self._check_world()
        self._check_magic_and_events()

    def _check_traits(self) -> None:
        subjects: dict[str, Collection[str]] = {
            "terrain": self.terrain,
            "common resource": [name for name, r in self.resources.items() if not r.rare],
            "rare resource": [name for name, r in self.resources.items() if r.rare],
        }
        for name, trait in self.traits.items():
            where = f"traits.{name}"
            require(where, trait.choices, subjects.get(trait.about, trait.choices))
            for effect, about in map(name_and_subject, trait.effects):
                require(f"{where}.effects", [effect], list(TraitName))
                kind = SUBJECTS.get(effect, "")
                if about and not kind:
                    raise ValueError(f"{where}.effects: {effect} takes nothing in brackets.")
                if kind and not about and trait.about != kind:
                    raise ValueError(f"{where}.effects: {effect} needs a {kind} in brackets.")
                require(f"{where}.effects", [about], subjects.get(kind, [about]))

    def _check_buildings(self) -> None:
        for name, building in self.buildings.items():
            where = f"buildings.{name}"
            upgrade = building.upgrade.resources if building.upgrade else {}
            require(where, [*building.resources, *building.resource_upkeep, *upgrade], self.goods)
            require(where, [*building.terrains, *building.native_terrains], self.terrain)
            require(where, [building.deposit], self.world.deposits)
            require(where, [building.produces], [WEALTH, *self.goods])
            require(where, building.teaches, self.characters.skills)

    def _check_characters(self) -> None:
        require("settings.first_leaders", self.settings.first_leaders, self.classes)
        for name, kind in self.classes.items():
            where = f"classes.{name}"
            qualities = [*kind.qualities, *kind.one_quality_of, *kind.rare_qualities]
            require(where, qualities, [*self.qualities, *self.abilities])
            require(where, [*kind.skills, *kind.rolled], self.characters.skills)
            require(where, kind.resources, self.goods)
            require(where, [kind.building], self.buildings)
        require("intrigue.persuasion", self.intrigue.persuasion.skills, self.characters.skills)
        require("intrigue.lessons", [self.intrigue.lessons.temple], self.buildings)
        for find in self.intrigue.ruins.finds.values():
            require("intrigue.ruins", find.goods, self.goods)
            require("intrigue.ruins", [find.quality], self.qualities)
        for name, quality in self.qualities.items():
            require(f"qualities.{name}", quality.resource_upkeep, self.goods)

    def _check_troops(self) -> None:
        troops = self.troops
        for name, element in troops.elements.items():
            where = f"troops.elements.{name}"
            require(where, [*element.resources, *element.resource_upkeep], self.goods)
            require(where, [element.building], self.buildings)
        for name, grade in [*troops.qualities.items(), *troops.equipment.items()]:
            require(f"the quality {name}", grade.resources, self.goods)
            require(f"the quality {name}", [grade.building], self.buildings)
        for name, premade in self.factions.items():
            for design in premade.designs.values():
                require(f"factions.{name}", [design.element], troops.elements)
                require(f"factions.{name}", [design.troops], troops.qualities)
                require(f"factions.{name}", [design.equipment], troops.equipment)

    def _check_world(self) -> None:
        world = self.world
        for terrains in world.homes.values():
            require("world.homes", terrains, self.terrain)
        for guards in [*world.garrisons.values(), world.ruin_guards]:
            require("world", guards, self.troops.elements)
        for name, deposit in world.deposits.items():
            require(f"world.deposits.{name}", deposit.terrains, self.terrain)

    def _check_magic_and_events(self) -> None:
        tables: dict[str, Collection[str]] = {
            "goods": self.goods,
            "attributes": [WEALTH, *self.goods],
            "elements": self.troops.elements,
            "buildings": self.buildings,
            "qualities": [*self.qualities, *self.abilities],
        }
        for where, table, names in [*self.magic.mentions(), *self.events.mentions()]:
            require(where, names, tables[table])


def require(where: str, names: Iterable[str], known: Collection[str]) -> None:
    """Raises ValueError if any of `names` is not in `known`. The message begins with `where`."""
    for name in names:
        if name and name not in known:
            raise ValueError(
                f"{where} names '{name}', which is in no table.{did_you_mean(name, known)}"
            )
