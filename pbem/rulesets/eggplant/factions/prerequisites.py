"""Checks what a faction must have before it can pay for a building, troops or a character."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.rules import TOWN, Rules, Terrain
from pbem.rulesets.eggplant.rules.troops import Habitat, buildings_needed
from pbem.rulesets.eggplant.state import Faction, Region, Work
from pbem.rulesets.eggplant.turn import Turn


def can_live(habitat: Habitat, terrain: Terrain) -> bool:
    return terrain.medium != {"land": "water", "aquatic": "land"}.get(habitat)


def terrains_for(rules: Rules, building: str, habitat: Habitat, home_terrain: str) -> list[str]:
    """The terrains in which a faction may put a building."""
    table = rules.buildings.get(building)
    if table is None:
        return []
    if building == TOWN:
        return [name for name, terrain in rules.terrain.items() if can_live(habitat, terrain)]

    def is_native(terrain: Terrain) -> bool:
        if terrain.medium == "water":
            return habitat != "land"
        return terrain.dark and rules.terrain[home_terrain].dark

    # Races that live in water or underground may also build in their own kind of terrain.
    native = [name for name in table.native_terrains if is_native(rules.terrain[name])]
    return [*table.terrains, *native] if table.terrains else list(rules.terrain)


def is_founding(turn: Turn, faction: Faction, work: Work) -> bool:
    """Whether this queued item would found a new capital.

    The item must be a Town, built where the faction's leader stands. The faction must have no
    capital.
    """
    leader = faction.characters.get(faction.leader)
    is_town = work.kind == "building" and work.what == TOWN
    if not is_town or faction.capital or not leader or leader.at != work.at:
        return False
    return turn.regions[work.at].owner in ("", faction.id) and not turn.regions[work.at].town


def what_it_lacks(turn: Turn, faction: Faction, work: Work) -> Reason | None:
    region = turn.land[faction.id].get(work.at)
    if is_founding(turn, faction, work):
        return None
    if region is None:
        return because("needs_region", place=work.at)
    if work.kind == "building":
        return _building_lacks(turn.rules, faction, work, region)
    if not region.town:
        return because("needs_building", building=TOWN, place=work.at)
    if work.design:
        element = turn.rules.troops.elements[work.design.element]
        medium = turn.rules.terrain[region.terrain].medium
        if medium == "water" and not element.floats:
            return because("needs_dry_land", place=work.at)
        if (
            medium == "land"
            and element.floats
            and not element.walks
            and not (element.ship and region.coast)
        ):
            return because("needs_water", place=work.at)
        needed = buildings_needed(turn.rules.troops, work.design)
    else:
        kind = turn.rules.classes[work.what]
        if faction.habitat == "land" and turn.rules.terrain[region.terrain].medium == "water":
            return because("needs_dry_land", place=work.at)
        if kind.capital_only and work.at != faction.capital:
            return because("needs_capital")
        needed = [kind.building] if kind.building else []
    missing = [building for building in needed if building not in region.buildings]
    return because("needs_building", building=missing[0], place=work.at) if missing else None


def _building_lacks(rules: Rules, faction: Faction, work: Work, region: Region) -> Reason | None:
    building = rules.buildings[work.what]
    if building.in_town and not region.town:
        return because("needs_building", building=TOWN, place=work.at)
    if building.deposit and faction.knows.surveys.get(work.at) != building.deposit:
        return because("needs_deposit", deposit=building.deposit, place=work.at)
    if region.buildings.get(work.what, 0) < work.level - 1:
        return because("needs_level", building=work.what, level=work.level - 1)
    return None
