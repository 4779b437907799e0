"""Hidden buildings, which a faction sees only after it has found them."""

from msgspec import structs

from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.state import Faction, Region


def visible_buildings(rules: Rules, region: Region, at: Place, to: Faction) -> dict[str, int]:
    """Returns the region's buildings that the faction can see, as {name: level}."""
    return {
        name: level
        for name, level in region.buildings.items()
        if not rules.buildings[name].hidden or (at, name) in to.found
    }


def as_seen_by(rules: Rules, faction: Faction, region: Region, at: Place) -> Region:
    visible = visible_buildings(rules, region, at, faction)
    return region if visible == region.buildings else structs.replace(region, buildings=visible)
