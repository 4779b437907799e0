"""Decides which towns count towards victory (house rules).

A "sheltered" town is one in water or underground.
"""

from collections.abc import Iterable, Mapping, Sequence

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant.places import Place, distance, is_underground
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.state import Region, State


def counted_towns(state: State, land: Mapping[Place, Region]) -> list[Place]:
    """Lists the towns in one faction's `land` that count towards victory."""
    # A town that was a gift does not count.
    earned = [
        (region.town.founded, place)
        for place, region in land.items()
        if region.town and state.ceded.get(place, region.owner) == region.owner
    ]
    counted: list[Place] = []
    for _, place in sorted(earned):
        if not why_not_counted(state.rules, land, place, counted):
            counted.append(place)
    return counted


def why_not_counted(
    rules: Rules, regions: Mapping[Place, Region], place: Place, towns: Sequence[Place]
) -> Reason | None:
    """Returns why a town at `place` would not count towards victory, or None if it would.

    Pass the owner's older towns as `towns`, but only those that count.
    """
    if _is_crowded(rules, place, towns):
        return because("crowded_town", spacing=rules.settings.counted_town_spacing)
    most = rules.settings.counted_sheltered_towns
    if most and _is_sheltered(rules, regions, place):
        older = [town for town in towns if _is_sheltered(rules, regions, town)]
        if len(older) >= most:
            return because("sheltered_town", most=most)
    return None


def _is_sheltered(rules: Rules, regions: Mapping[Place, Region], place: Place) -> bool:
    is_in_water = place in regions and rules.terrain[regions[place].terrain].medium == "water"
    return is_in_water or is_underground(place)


def _is_crowded(rules: Rules, place: Place, towns: Iterable[Place]) -> bool:
    spacing = rules.settings.counted_town_spacing
    return spacing > 0 and any(
        is_underground(town) == is_underground(place) and distance(town, place) < spacing
        for town in towns
    )
