"""Step 11, house rule. A siege wears down a town's defence, so that any fort can fall."""

from collections import defaultdict

from msgspec import structs

from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.events.war import Besieged
from pbem.rulesets.eggplant.places import Place, is_underground
from pbem.rulesets.eggplant.rules import FORT, Rules
from pbem.rulesets.eggplant.state import GARRISON, Army, Region
from pbem.rulesets.eggplant.steps.sides import holds_town
from pbem.rulesets.eggplant.turn import Turn


def town_defence(rules: Rules, region: Region) -> int:
    walls, settings = rules.battle.defence, rules.settings
    whole = walls.fort if FORT in region.buildings else walls.town
    worn = whole - settings.siege_wear * (region.town.siege if region.town else 0)
    return max(worn, min(whole, settings.least_besieged_defence))


def lay_sieges(turn: Turn) -> None:
    """Starts, continues or ends the siege of each town.

    A siege affects battles only from the next turn.
    """
    if not turn.rules.settings.siege_wear:
        return
    camped: dict[Place, list[Army]] = defaultdict(list)
    for faction in turn.factions:
        for army in faction.armies.values():
            camped[army.at].append(army)
    for place, town in [(at, region.town) for at, region in turn.regions.items() if region.town]:
        owner = turn.regions[place].owner or GARRISON
        outside = [
            army
            for there in travel.exits(turn.regions, place)
            for army in camped.get(there, ())
            if turn.hostile(army.owner, owner, place)
        ]
        inside = [army for army in turn.armies_at(place) if holds_town(turn, place, army.owner)]
        if outside and _strength(turn, outside) > _strength(turn, inside):
            region = turn.change(place, town=structs.replace(town, siege=town.siege + 1))
            # Below ground, nobody sees into the next region.
            in_sight = [
                a for a in outside if not is_underground(a.at) and not is_underground(place)
            ]
            by = tuple(sorted({army.owner for army in in_sight}))
            defence = town_defence(turn.rules, region)
            news = Besieged(place, town.name, town.siege + 1, defence, region.owner, by)
            turn.tell(news, owner, *(army.owner for army in in_sight))
        elif town.siege:
            turn.change(place, town=structs.replace(town, siege=0))


def _strength(turn: Turn, armies: list[Army]) -> int:
    return sum(forces.strength(turn.rules, army.stacks) for army in armies)
