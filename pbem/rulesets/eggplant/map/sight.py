"""Fog of war: what each faction sees as a turn ends, and remembers afterwards."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events.land import TownFound
from pbem.rulesets.eggplant.factions.characters import is_stealthy
from pbem.rulesets.eggplant.map.hidden import as_seen_by
from pbem.rulesets.eggplant.map.sightings import Sightings
from pbem.rulesets.eggplant.places import Place, around, is_underground, other_level
from pbem.rulesets.eggplant.state import (
    Army,
    Character,
    Faction,
    Region,
    SeenArmy,
    SeenCharacter,
)
from pbem.rulesets.eggplant.turn import Turn

Seen = TypeVar("Seen", SeenArmy, SeenCharacter)


def in_plain_sight(turn: Turn, character: Character) -> bool:
    return not is_stealthy(character) or turn.exposed.get(character.key) == character.at


def look_around(turn: Turn, only: Faction | None = None) -> None:
    """Works out what each faction and its allies see, and reports new towns and army moves.

    To update just one faction, pass it as `only`. It must have no allies.
    """
    watchers = [only] if only else turn.factions
    own_sight = {faction.id: _sight(turn, faction) for faction in watchers}
    armies = _by_place(forces.as_seen(turn.rules, army) for army in turn.all_armies())
    characters = _by_place(
        SeenCharacter(c.owner, c.id, c.name, c.kind, c.at, c.army)
        for faction in turn.factions
        for c in faction.characters.values()
        if in_plain_sight(turn, c)
    )
    sightings = Sightings(turn)
    for faction in watchers:
        sight = dict(own_sight[faction.id])
        for other in faction.stances:
            if turn.allied(faction.id, other):
                sight |= own_sight[other]
        _remember(turn, faction, sight)
        me, knows = faction.id, faction.knows
        before = knows.armies
        knows.armies = [a for p in sight if p in armies for a in armies[p] if a.owner != me]
        sightings.report(faction, sight, before)
        knows.characters = [
            c for p in sight if p in characters for c in characters[p] if c.owner != me
        ]


def _sight(turn: Turn, faction: Faction) -> dict[Place, Region]:
    """Returns the regions that the faction can see. Also records what Deep Sense finds."""
    regions = turn.regions
    units: list[Army | Character] = [*faction.armies.values(), *faction.characters.values()]
    stood = dict.fromkeys(
        [*turn.land[faction.id], *turn.visited[faction.id], *(u.at for u in units)]
    )
    beside = chain.from_iterable(around(place) for place in stood if not is_underground(place))
    seen = dict.fromkeys(
        chain(stood, beside, turn.glimpsed[faction.id], _deep_sense(turn, faction))
    )
    return {place: regions[place] for place in seen if place in regions}


def _deep_sense(turn: Turn, faction: Faction) -> list[Place]:
    """Records the deposits that Deep Sense finds, and returns the underground places it reveals."""
    sensed = []
    qualities = turn.rules.qualities
    for character in faction.characters.values():
        if any(name in qualities and qualities[name].deep_sense for name in character.qualities):
            for place in turn.paths.get(character.key, [character.at]):
                faction.knows.surveys[place] = turn.state.deposits.get(place, "")
                if not is_underground(place):
                    sensed.append(other_level(place))
    return sensed


def _remember(turn: Turn, faction: Faction, sight: dict[Place, Region]) -> None:
    known = faction.knows.regions
    for place, region in sight.items():
        if not region.town or region.owner == faction.id:
            continue
        if not (place in known and known[place].town):
            turn.tell(TownFound(region.town.name, place, region.owner), faction.id)
    faction.knows.regions |= sight
    faction.knows.last_seen |= dict.fromkeys(sight, turn.number)
    if any(building.hidden for building in turn.rules.buildings.values()):
        for place, region in sight.items():
            if region.owner != faction.id:
                faction.knows.regions[place] = as_seen_by(turn.rules, faction, region, place)


def _by_place(units: Iterable[Seen]) -> dict[Place, list[Seen]]:
    found = defaultdict(list)
    for unit in sorted(units, key=lambda unit: (unit.owner, unit.id)):
        found[unit.at].append(unit)
    return found
