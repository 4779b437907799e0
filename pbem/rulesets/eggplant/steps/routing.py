"""Turns MOVE, ATTACK and SCOUT into routes, using only what the faction knows.

The order check uses this module too, so a receipt shows the true route.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.armies.chart import Chart
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.places import Place, around, towards
from pbem.rulesets.eggplant.state import Army, Character, Faction, SeenArmy
from pbem.rulesets.eggplant.turn import Turn

Unit = Army | Character


class Course(NamedTuple):
    route: list[Place]
    goal: Place = ""  # set if the route is only the best guess at the way there, or stops short


def bars_armies(turn: Turn, owner: str, visitor: str, town: Place) -> bool:
    """Whether the faction `owner` bars the armies of `visitor` from entering its town."""
    if not owner or turn.state.factions[owner].destroyed:
        return False
    return not turn.allied(owner, visitor) and not turn.hostile(owner, visitor, town)


def chart_of(turn: Turn, faction: Faction) -> Chart:
    if faction.id not in turn.hazards:
        turn.hazards[faction.id] = _hazards(turn, faction)
    state = turn.state
    closed, dangers, shunned = turn.hazards[faction.id]
    return Chart(
        state.rules, state.width, state.height, faction.knows.regions, closed, dangers, shunned
    )


def _hazards(turn: Turn, faction: Faction) -> tuple[frozenset[Place], ...]:
    """Returns the places that routes should avoid, as three sets.

    They are the towns closed to the faction, the places with enemies or ruins, and a wider set that
    only scouts avoid.
    """
    me, knows = faction.id, faction.knows
    owners = {
        at: region.owner for at, region in knows.regions.items() if region.town and region.owner
    }
    closed = frozenset(
        at
        for at, owner in owners.items()
        if bars_armies(turn, owner, me, at) and (me, owner) not in turn.wars_to_come
    )
    foes = {army.at for army in knows.armies if turn.hostile(me, army.owner, army.at)}
    dangers = frozenset(foes | {at for at, region in knows.regions.items() if region.ruin})
    beside_foes = {place for foe in foes for place in around(foe)}
    rivals_towns = {at for at, owner in owners.items() if not turn.allied(me, owner)}
    return closed, dangers, dangers | beside_foes | rivals_towns


def end_of(unit: Unit) -> Place:
    """Returns the place where the unit's journey ends, or its present place if it is not moving."""
    return unit.goal or (unit.route[-1] if unit.route else unit.at)


def plan_move(
    turn: Turn, faction: Faction, unit: Unit, order: orders.Move, start: Place
) -> Course | Reason:
    if not order.to:
        return _by_directions(start, order.directions)
    patient = turn.rules.settings.patient_orders
    goal = lookup.place_named(turn, faction, order.to)
    if isinstance(goal, Reason) and not (patient and goal.code == "unknown_region"):
        return goal
    known = faction.knows.regions
    for place in (unit.at,) if isinstance(goal, Reason) else (unit.at, goal):
        known.setdefault(place, turn.regions[place])  # either may have been a gift, this very turn
        faction.knows.last_seen.setdefault(place, turn.number)
    chart = chart_of(turn, faction)
    if isinstance(goal, Reason):
        if not chart.may_exist(order.to):
            return because("no_way", place=order.to)
        goal = order.to
    if not patient and isinstance(unit, Army) and goal in chart.closed and goal != start:
        return because("town_closed", place=goal, faction=known[goal].owner)
    course = head_for(turn, faction, unit, goal, start, guess=False)
    if patient and isinstance(course, Reason):
        return head_for(turn, faction, unit, goal, start)
    return course


def head_for(
    turn: Turn, faction: Faction, unit: Unit, goal: Place, start: Place, *, guess: bool = True
) -> Course | Reason:
    """Plans a unit's course from `start` to `goal`, or returns why there is none.

    With `guess`, the course may cross unseen regions.
    """
    chart, gait = chart_of(turn, faction), travel.gait_of(turn.rules, faction, unit)
    route = chart.way(gait, start, goal, army=isinstance(unit, Army), guess=guess)
    if route is None:
        return because("no_route", unit=unit.id, place=goal)
    is_sure = [start, *route][-1] == goal and all(place in chart.regions for place in route)
    return Course(route, "" if is_sure else goal)


def _by_directions(start: Place, directions: tuple[str, ...]) -> Course | Reason:
    route = [start]
    for direction in directions:
        place = towards(route[-1], direction)
        if place is None:
            return because("no_other_level")
        route.append(place)
    return Course(route[1:])


def quarry_in_sight(turn: Turn, faction: Faction, name: str) -> SeenArmy | None:
    """Finds the visible army that an ATTACK order is aimed at."""
    # `name` is a place, or an army such as abysia.A3.
    named = [army for army in faction.knows.armies if name in (army.key, army.at)]
    return max(named, key=lambda a: (turn.hostile(faction.id, a.owner, a.at), a.ts), default=None)


def plan_chase(turn: Turn, faction: Faction, army: Unit, seen_at: Place) -> Course | Reason:
    course = head_for(turn, faction, army, seen_at, army.at)
    return course if isinstance(course, Reason) else Course(course.route, seen_at)


def plan_scouting(turn: Turn, faction: Faction, unit: Unit) -> Course | Reason:
    """Plans a scout's course for this turn, preferring land that no other scout will see."""
    chart, gait = chart_of(turn, faction), travel.gait_of(turn.rules, faction, unit)
    taken = turn.scouted[faction.id]
    route = chart.scouting_way(gait, unit.at, taken) or chart.scouting_way(gait, unit.at)
    # This adds to `turn.scouted`, so that later scouts go elsewhere.
    taken |= chart.unseen_from(route)
    return Course(route) if route else because("nothing_to_scout")


def legs_ahead(
    turn: Turn, faction: Faction, unit: Unit
) -> Iterator[tuple[orders.Step, Place, Course | Reason]]:
    """Plans the coming steps of a unit's agenda, as far as they can be foreseen.

    Yields (step, where it starts, its course) for each.
    """
    here = end_of(unit)
    for step in unit.agenda.then if unit.agenda else ():
        course: Course | Reason = Course([])
        if isinstance(step, orders.Move):
            course = plan_move(turn, faction, unit, step, here)
        yield step, here, course
        # Nobody can tell where a chase will end.
        if isinstance(course, Reason) or isinstance(step, orders.Attack):
            return
        here = course.goal or [here, *course.route][-1]
