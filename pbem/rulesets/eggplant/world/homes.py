"""Fair starts: each capital has its terrain, land for all four staples, and a way to a rival."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.core import hexes
from pbem.core.dice import Stream
from pbem.core.hexes import Hex
from pbem.rulesets.eggplant.rules import Rules, Terrain
from pbem.rulesets.eggplant.world import surface
from pbem.rulesets.eggplant.world.starts import HOME_RADIUS, roads
from pbem.rulesets.eggplant.world.surface import Terrains


@dataclass
class Draft:
    """The two levels of a map in the making."""

    above: Terrains
    below: Terrains = field(default_factory=dict)
    caves: dict[Hex, None] = field(default_factory=dict)
    fixed: dict[Hex, None] = field(default_factory=dict)  # on the surface, for fairness

    def fix(self, at: Hex, terrain: str) -> None:
        self.above[at] = terrain
        self.fixed[at] = None


def lay_out_homes(
    rules: Rules, dice: Stream, draft: Draft, sites: list[Hex], terrains: Sequence[str]
) -> None:
    is_wet = [rules.terrain[name].medium == "water" for name in terrains]
    on_roads: dict[Hex, bool] = {}
    for a, b, way in roads(sites):
        for at in way:
            on_roads[at] = on_roads.get(at, False) or is_wet[a] or is_wet[b]
    for site, name in zip(sites, terrains, strict=True):
        home = rules.terrain[name]
        _clear_ground(rules, draft, site, home)
        if home.dark:
            draft.below |= dict.fromkeys(hexes.within(site, HOME_RADIUS), name)
            draft.caves[site] = None
            draft.fix(site, surface.COASTAL if home.medium == "water" else surface.HILL)
        else:
            draft.fix(site, name)
            _add_staples(rules, dice, draft, site, name, on_roads)
    for at, for_swimmers in on_roads.items():
        terrain = rules.terrain[draft.above[at]]
        if for_swimmers:  # a river is the one ground that walkers and swimmers share
            draft.fix(at, surface.RIVER)
        else:
            easy = terrain.medium != "water" and terrain.cost == 1
            draft.fix(at, draft.above[at] if easy else surface.PLAINS)


def _clear_ground(rules: Rules, draft: Draft, site: Hex, home: Terrain) -> None:
    """The home is all water or all walkable; but one on the shore keeps some sea beside it."""
    for at in hexes.within(site, HOME_RADIUS):
        is_water = rules.terrain[draft.above[at]].medium == "water"
        if home.medium == "water":
            draft.fix(at, surface.COASTAL)
        elif is_water:
            draft.fix(
                at, surface.BEACH if hexes.distance(site, at) == HOME_RADIUS else surface.PLAINS
            )


def _add_staples(
    rules: Rules, dice: Stream, draft: Draft, site: Hex, name: str, on_roads: dict[Hex, bool]
) -> None:
    """The staples, then as much again of the faction's own terrain, nearest first."""
    medium = rules.terrain[name].medium
    around = [at for at in hexes.within(site, HOME_RADIUS) if at != site and at not in on_roads]
    spots = sorted(dice.shuffled(around), key=lambda at: hexes.distance(site, at))
    staples = dice.shuffled(rules.world.homes.get("water" if medium == "water" else "land", ()))
    kit = [*staples, *[name] * (len(staples) - 1)]
    for at, terrain in zip(spots, kit, strict=False):
        draft.fix(at, terrain)
    if medium == "shore" and len(spots) > len(kit):
        draft.fix(spots[len(kit)], surface.COASTAL)
