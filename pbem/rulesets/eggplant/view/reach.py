"""Where a foreign army could be after one turn, as far as the player can tell."""

from collections.abc import Collection

from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.places import (
    Place,
    around,
    direction,
    distance,
    is_underground,
    other_level,
)
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import SeenArmy, Stack
from pbem.rulesets.eggplant.view.records import Facts


def reach(view: Facts, army: SeenArmy, goals: Collection[Place]) -> set[Place]:
    """Returns the places in `goals` that a foreign army could enter in one turn."""
    stacks = [Stack(Design(seen.name, seen.element), seen.count) for seen in army.troops]
    if not stacks:
        return set()
    # The owner may move faster in a favored terrain, but that is a secret and is ignored.
    gait = travel.army_gait(view.rules, stacks)
    most_steps = min(max(pace.on_land, pace.on_water) for pace in gait.paces)
    near = [goal for goal in goals if distance(army.at, goal) <= most_steps]
    if not near:
        return set()
    easiest = min(map(gait.effort, view.rules.terrain), key=max)
    known, start = view.knows.regions, (army.at, (0,) * len(gait.paces))
    reached, frontier = {start}, [(start, most_steps)]
    while frontier:
        (here, spent), steps_left = frontier.pop()
        for there in _ways_on(view, here):
            if all(distance(there, goal) >= steps_left for goal in near):
                continue
            if here in known and there in known and gait.obstacle(known[here], known[there]):
                continue
            # Unseen surface land is assumed to be the easiest terrain.
            effort = gait.effort(known[there].terrain) if there in known else easiest
            step = there, tuple(a + b for a, b in zip(spent, effort, strict=True))
            # An army can always move one region.
            if step not in reached and (max(step[1]) <= gait.allowance or not any(spent)):
                reached.add(step)
                frontier.append((step, steps_left - 1))
    return {place for place, _ in reached if place in goals} - {army.at}


def _ways_on(view: Facts, place: Place) -> list[Place]:
    region = view.knows.regions.get(place)
    ways = list(around(place))
    if is_underground(place):
        tunnels = region.tunnels if region else ()
        ways = [there for there in ways if direction(place, there) in tunnels]
    return [*ways, other_level(place)] if region and region.cave else ways
