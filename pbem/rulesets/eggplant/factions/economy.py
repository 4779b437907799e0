"""Works out a faction's attributes, income, upkeep and spending limits."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rolls import Target, target
from pbem.rulesets.eggplant.rules import FOOD, WEALTH, Rules
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import Faction, Region

Land = Mapping[Place, Region]


class Attributes(Struct, frozen=True):
    wealth: Target
    food: Target
    resources: dict[str, Target]  # only those that it has a source of


class Limits(Struct):
    army: int
    construction: int


def attributes(rules: Rules, faction: Faction, land: Land) -> Attributes:
    sources = Counter(
        rules.buildings[name].produces for region in land.values() for name in region.buildings
    )
    return Attributes(
        wealth=_wealth(rules, faction, land, sources[WEALTH]),
        food=_food(rules, faction, land, sources[FOOD]),
        resources={
            name: _resource(rules, faction, name, sources[name])
            for name in rules.resources
            if sources[name]
        },
    )


def income(rules: Rules, wealth: Target) -> int:
    return max(wealth.total, 0) * rules.economy.money_per_wealth


def _wealth(rules: Rules, faction: Faction, land: Land, gold_mines: int) -> Target:
    extra_towns = max(sum(1 for region in land.values() if region.town) - 1, 0)
    return target(
        rules.economy.wealth,
        Mercantilism=faction.level(TraitName.MERCANTILISM),
        gold_mines=gold_mines,
        towns=extra_towns * rules.settings.wealth_per_extra_town,
        **_temporary_modifiers(faction, WEALTH),
    )


def _food(rules: Rules, faction: Faction, land: Land, farms: int) -> Target:
    favored = faction.subjects(TraitName.FAVORED_TERRAIN)
    mouths = sum(1 for region in land.values() if region.terrain not in favored)
    regions_per_food = max(rules.economy.regions_per_food + faction.level(TraitName.FOOD_FACTOR), 1)
    return target(
        rules.economy.food,
        Farming=faction.level(TraitName.FARMING),
        regions=-(mouths // regions_per_food),
        farms=farms,
        **_temporary_modifiers(faction, FOOD),
    )


def _resource(rules: Rules, faction: Faction, name: str, sources: int) -> Target:
    return target(
        rules.economy.first_source,
        further_sources=sources - 1,
        Producer=faction.level(TraitName.PRODUCER, name)
        + faction.level(TraitName.RARE_PRODUCER, name),
        **_temporary_modifiers(faction, name),
    )


def _temporary_modifiers(faction: Faction, attribute: str) -> dict[str, int]:
    """Returns an attribute's modifiers from morale and temporary effects, as {cause: amount}."""
    modifiers = {"morale": faction.morale}
    for effect in faction.effects:
        if effect.attribute == attribute:
            modifiers[effect.cause] = modifiers.get(effect.cause, 0) + effect.amount
    return modifiers


def army_upkeep(rules: Rules, faction: Faction) -> int:
    return sum(forces.upkeep(rules, army.stacks) for army in faction.armies.values())


def building_upkeep(rules: Rules, land: Land) -> int:
    return sum(
        rules.buildings[name].upkeep for region in land.values() for name in region.buildings
    )


def limits(rules: Rules, faction: Faction, place: Place, town: Region) -> Limits:
    """Returns the most money that a town may spend in one turn on troops, and on buildings."""
    economy = rules.economy
    army = economy.army_limit + economy.limit_per_level * faction.level(TraitName.MILITARISM)
    building = economy.construction_limit + economy.limit_per_level * faction.level(
        TraitName.CONSTRUCTION
    )
    talents = [
        rules.qualities[quality]
        for character in faction.characters.values()
        if character.at == place
        for quality in character.qualities
        if quality in rules.qualities
    ]
    buildings = [rules.buildings[name] for name in town.buildings]
    for helps in (buildings, talents):
        army += sum(help.army_limit for help in helps)
        building += sum(help.construction_limit for help in helps)
    return Limits(max(army, 0), max(building, 0))
