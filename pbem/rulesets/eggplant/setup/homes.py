"""Gives each faction a fair start: home terrain, basic goods and a route to a rival."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from pbem.core.dice import Stream
from pbem.core.grids import hexes
from pbem.core.grids.hexes import Hex
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.setup import surface
from pbem.rulesets.eggplant.setup.starts import HOME_RADIUS, roads
from pbem.rulesets.eggplant.setup.surface import Terrains
from pbem.rulesets.eggplant.state import Faction


@dataclass
class Draft:
    """The surface and the underground of a map that is still being made."""

    above: Terrains
    below: Terrains = field(default_factory=dict)
    caves: dict[Hex, None] = field(default_factory=dict)
    fixed: dict[Hex, None] = field(default_factory=dict)  # surface hexes that must not change

    def fix(self, at: Hex, terrain: str) -> None:
        self.above[at] = terrain
        self.fixed[at] = None


def lives_in_water(rules: Rules, faction: Faction) -> bool:
    """Whether the faction's capital must be in water, because of its race or home terrain."""
    return faction.habitat == "aquatic" or rules.terrain[faction.home_terrain].medium == "water"


def staples_of(rules: Rules, faction: Faction) -> tuple[str, ...]:
    return rules.world.homes.get("water" if lives_in_water(rules, faction) else "land", ())


def lay_out_homes(
    rules: Rules, dice: Stream, draft: Draft, sites: list[Hex], factions: Sequence[Faction]
) -> None:
    is_wet = [lives_in_water(rules, faction) for faction in factions]
    on_roads: dict[Hex, bool] = {}
    for a, b, way in roads(sites):
        for at in way:
            on_roads[at] = on_roads.get(at, False) or is_wet[a] or is_wet[b]
    for site, faction, wet in zip(sites, factions, is_wet, strict=True):
        name = faction.home_terrain
        _clear_ground(rules, draft, site, wet=wet)
        if rules.terrain[name].dark:
            draft.below |= dict.fromkeys(hexes.within(site, HOME_RADIUS), name)
            draft.caves[site] = None
            draft.fix(site, surface.COASTAL if wet else surface.HILL)
        else:
            draft.fix(site, name)
            islets = _add_islets(draft, site) if wet and faction.habitat == "amphibious" else []
            _add_staples(rules, dice, draft, site, faction, {*on_roads, *islets})
    for at, for_swimmers in on_roads.items():
        terrain = rules.terrain[draft.above[at]]
        if for_swimmers:  # a river is the one ground that walkers and swimmers share
            draft.fix(at, surface.RIVER)
        else:
            easy = terrain.medium != "water" and terrain.cost == 1
            draft.fix(at, draft.above[at] if easy else surface.PLAINS)


def _clear_ground(rules: Rules, draft: Draft, site: Hex, *, wet: bool) -> None:
    """Turns the hexes around a capital into water if `wet` is true, and otherwise into land."""
    for at in hexes.within(site, HOME_RADIUS):
        if wet:
            draft.fix(at, surface.COASTAL)
        elif rules.terrain[draft.above[at]].medium == "water":
            at_edge = hexes.distance(site, at) == HOME_RADIUS
            draft.fix(at, surface.BEACH if at_edge else surface.PLAINS)


def _add_islets(draft: Draft, site: Hex) -> list[Hex]:
    """Adds a ring of small islands around a capital that is in water, and returns their hexes."""
    # Amphibious troops need water that touches land.
    inner = hexes.neighbours(site)
    edge = [at for at in hexes.within(site, HOME_RADIUS) if hexes.distance(site, at) == HOME_RADIUS]
    islets = [at for at in edge if sum(near in inner for near in hexes.neighbours(at)) > 1]
    for at in islets:
        draft.fix(at, surface.BEACH)
    return islets


def _add_staples(
    rules: Rules, dice: Stream, draft: Draft, site: Hex, faction: Faction, taken: Collection[Hex]
) -> None:
    """Surrounds a capital with its race's home terrain and with terrains that yield basic goods."""
    name = faction.home_terrain
    around = [at for at in hexes.within(site, HOME_RADIUS) if at != site and at not in taken]
    spots = sorted(dice.shuffled(around), key=lambda at: hexes.distance(site, at))
    staples = dice.shuffled(staples_of(rules, faction))
    kit = [*staples, *[name] * (len(staples) - 1)]
    for at, terrain in zip(spots, kit, strict=False):
        draft.fix(at, terrain)
    if rules.terrain[name].medium == "shore" and len(spots) > len(kit):  # it keeps some sea
        draft.fix(spots[len(kit)], surface.COASTAL)
