"""Who fights whom in a region, who defends it, and where a beaten army can go."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import GARRISON, WILD, Army
from pbem.rulesets.eggplant.steps.movement import why_not_enter
from pbem.rulesets.eggplant.turn import Turn


class Camp(Struct):
    """One side of a battle: its factions and their armies."""

    factions: list[str]
    armies: list[Army] = []

    @property
    def principal(self) -> str:
        # The faction listed first leads the side.
        return self.factions[0]


def in_order(armies: Iterable[Army]) -> list[Army]:
    return sorted(armies, key=lambda army: (army.owner, len(army.id), army.id))


def take_sides(turn: Turn, place: Place, supporters: list[Army]) -> tuple[Camp, Camp] | None:
    """Returns the two sides of the next battle in a region, or None if nobody there is hostile.

    `supporters` are nearby armies that may join in because of SUPPORT.
    """
    present = turn.armies_at(place)
    strengths = forces.strength_by_owner(turn.rules, present)
    ranked = sorted(strengths, key=lambda owner: (-strengths[owner], owner))
    principals = next(((a, b) for a in ranked for b in ranked if turn.hostile(a, b, place)), None)
    if principals is None:
        return None

    one, two = Camp([principals[0]]), Camp([principals[1]])
    absent = sorted({army.owner for army in supporters} - set(ranked))
    for faction in [*ranked, *absent]:
        for camp, enemy in ((one, two), (two, one)):
            if faction not in principals and _would_join(turn, place, faction, camp, enemy):
                camp.factions.append(faction)
    for camp in (one, two):
        camp.armies = in_order(a for a in [*present, *supporters] if a.owner in camp.factions)
    return one, two


def _would_join(turn: Turn, place: Place, faction: str, camp: Camp, enemy: Camp) -> bool:
    return (
        turn.allied(faction, camp.principal)
        and turn.hostile(faction, enemy.principal, place)
        and not any(turn.hostile(faction, other, place) for other in camp.factions)
    )


def holds_town(turn: Turn, place: Place, faction: str) -> bool:
    region = turn.regions[place]
    return region.town is not None and turn.allied(faction, region.owner or GARRISON)


def defender(turn: Turn, place: Place, camps: tuple[Camp, Camp]) -> Camp | None:
    """Returns the side that defends in a battle, or None if neither does."""
    holding = [camp for camp in camps if holds_town(turn, place, camp.principal)]
    waiting = [
        camp
        for camp in camps
        if any(army.at == place and army.key not in turn.paths for army in camp.armies)
    ]
    # The side that holds the town defends. Failing that, the side that was here first does.
    return next((found[0] for found in (holding, waiting) if len(found) == 1), None)


def can_enter(turn: Turn, army: Army, there: Place) -> bool:
    if there not in travel.exits(turn.regions, army.at):
        return False
    gait = travel.gait_of(turn.rules, turn.state.factions.get(army.owner), army)
    barred = why_not_enter(turn, army, gait, army.at, there)
    return not barred and gait.can_stop(turn.regions[there])


def faces_enemies(turn: Turn, owner: str, place: Place) -> bool:
    return any(turn.hostile(owner, a.owner, place) for a in turn.armies_at(place))


def came_from(turn: Turn, army: Army) -> Place | None:
    path = turn.paths.get(army.key, [])
    return path[-2] if len(path) > 1 else None


def ways_out(turn: Turn, armies: Iterable[Army]) -> Iterator[tuple[Army, Place | None]]:
    """Yields (army, region that it can retreat to). The region is None if it is trapped."""
    for (owner, place), together in groupby(in_order(armies), lambda army: (army.owner, army.at)):
        exits = [] if owner in WILD else travel.exits(turn.regions, place)
        # Worked out afresh for each faction, as the caller may have moved the earlier armies.
        safe = [there for there in exits if _is_safe(turn, owner, there)]
        safe.sort(key=lambda there: not turn.friendly(owner, there))
        for army in together:
            back = came_from(turn, army)
            # An army prefers the region that it came from, then friendly land.
            choices = [back, *safe] if back and back in safe else safe
            yield army, next((there for there in choices if can_enter(turn, army, there)), None)


def _is_safe(turn: Turn, owner: str, place: Place) -> bool:
    region = turn.regions[place]
    if region.town and turn.hostile(owner, region.owner or GARRISON, place):
        return False
    return not faces_enemies(turn, owner, place)
