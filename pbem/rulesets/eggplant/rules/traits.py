"""The names of the traits in Section 6 of the rule book, as spelt in factions.toml."""

from enum import StrEnum


class TraitName(StrEnum):
    AMPHIBIOUS_RACE = "Amphibious Race"
    AQUATIC_RACE = "Aquatic Race"
    CONSTRUCTION = "Construction"
    CORRUPTION_SHIFT = "Corruption Shift"
    FARMING = "Farming"
    FAVORED_TERRAIN = "Favored Terrain"
    FOOD_FACTOR = "Food Factor"
    MERCANTILISM = "Mercantilism"
    MILITARISM = "Militarism"
    NIGHT_VISION = "Night Vision"
    NOCTURNAL_RACE = "Nocturnal Race"
    POPULATION_STABILITY = "Population Stability"
    PRODUCER = "Producer"
    RACIAL_ENEMY = "Racial Enemy"
    RARE_PRODUCER = "Rare Producer"
    STARTING_RARE_RESOURCE = "Starting Rare Resource"


# What each of these names in brackets.
SUBJECTS: dict[str, str] = {
    TraitName.FAVORED_TERRAIN: "terrain",
    TraitName.PRODUCER: "common resource",
    TraitName.RACIAL_ENEMY: "race",
    TraitName.RARE_PRODUCER: "rare resource",
    TraitName.STARTING_RARE_RESOURCE: "rare resource",
}


def name_and_subject(label: str) -> tuple[str, str]:
    """Splits "Producer (wood)" into "Producer" and "wood"."""
    name, _, about = label.partition("(")
    return name.strip(), about.strip(" )")
