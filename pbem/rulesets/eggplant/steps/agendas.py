"""Carries out orders that last several turns, step by step, until they end or meet a setback.

A unit takes one action a turn. CLAIM, RAZE, JOIN, LEAVE and MERGE take no time.
"""

from collections.abc import Iterator

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.events.land import Blocked, OrdersStopped
from pbem.rulesets.eggplant.intrigue.lessons import awaited_school
from pbem.rulesets.eggplant.orders.matching import look_up
from pbem.rulesets.eggplant.places import towards
from pbem.rulesets.eggplant.state import WILD, Army, Character, Faction
from pbem.rulesets.eggplant.steps import organising, routing
from pbem.rulesets.eggplant.steps.routing import Course, Unit
from pbem.rulesets.eggplant.turn import Turn

_ON_ARRIVAL = orders.Intent | orders.Join | orders.Leave | orders.Merge


def stand_down(unit: Unit) -> None:
    """Cancels a unit's journey. For an army, it also cancels any SUPPORT, CLAIM or RAZE."""
    unit.route, unit.goal = [], ""
    if isinstance(unit, Army):
        unit.supports, unit.intent, unit.razing = "", "", ""


def give_up_route(turn: Turn, unit: Unit, reason: Reason) -> None:
    turn.tell(Blocked(unit.id, unit.at, reason), unit.owner)
    turn.setbacks[unit.key] = because("step_failed")
    stand_down(unit)


def task_of(unit: Unit) -> orders.Step | None:
    return unit.agenda.task if unit.agenda else None


def units_under_orders(faction: Faction) -> Iterator[Unit]:
    """Yields the faction's units whose current order takes several turns to carry out."""
    units: list[Unit] = [*faction.characters.values(), *faction.armies.values()]
    for unit in units:
        # An army may have been merged into another while the caller was looping.
        if (unit.agenda or unit.goal) and (
            unit.id in faction.armies or unit.id in faction.characters
        ):
            yield unit


# Beginning a step


def begin(turn: Turn, faction: Faction, unit: Unit, step: orders.ForUnit) -> Reason | None:
    """Replaces the unit's order with `step`. On failure, changes nothing and returns why."""
    match step:
        case orders.Move():
            return _set_out(unit, routing.plan_move(turn, faction, unit, step, unit.at))
        case orders.Scout():
            return _set_out(unit, routing.plan_scouting(turn, faction, unit))
        case orders.Attack():
            quarry = routing.quarry_in_sight(turn, faction, step.quarry)
            lost = (seen.army for seen in faction.knows.out_of_sight)
            quarry = quarry or next((army for army in lost if army.key == step.quarry), None)
            if not quarry:
                return because("no_army_in_sight", name=step.quarry)
            return _set_out(unit, routing.plan_chase(turn, faction, unit, quarry.at))
        case orders.Intent():
            # A CLAIM or RAZE keeps the army's route, and is done where the route ends.
            return _intend(turn, unit, step)
        case orders.Support():
            return _support(unit, step)
        case orders.Join() | orders.Leave() | orders.Merge():
            reason = organising.carry_out(turn, faction, structs.replace(step, who=unit.id))
            if not reason:
                stand_down(unit)
            return reason
    stand_down(unit)
    if isinstance(step, orders.Action) and not isinstance(step, orders.Halt):
        turn.actions[unit.key] = step
    return None


def as_task(turn: Turn, faction: Faction, step: orders.Step) -> orders.Step:
    """Turns "ATTACK a place" into an attack on the army seen there. Other steps are unchanged."""
    if isinstance(step, orders.Attack) and (
        quarry := routing.quarry_in_sight(turn, faction, step.quarry)
    ):
        return structs.replace(step, quarry=quarry.key)
    return step


def _set_out(unit: Unit, course: Course | Reason) -> Reason | None:
    if isinstance(course, Reason):
        return course
    stand_down(unit)
    unit.route, unit.goal = course  # a character leaves his army as he takes the first step
    return None


def _support(army: Unit, order: orders.Support) -> Reason | None:
    assert isinstance(army, Army)
    supported = towards(army.at, order.direction)
    if supported is None:
        return because("no_other_level")
    stand_down(army)
    army.supports = supported
    return None


def _intend(turn: Turn, army: Unit, intent: orders.Intent) -> Reason | None:
    assert isinstance(army, Army)
    if not isinstance(intent, orders.Raze):
        army.intent, army.razing = "claim", ""
        return None
    building = intent.building and look_up(intent.building, turn.rules.buildings, "building")
    if isinstance(building, Reason):
        return building
    army.intent, army.razing = "raze", building
    return None


def waits_for_school(turn: Turn, unit: Unit, step: orders.ForUnit) -> bool:
    return (
        isinstance(unit, Character)
        and isinstance(step, orders.Study)
        and awaited_school(turn, unit, step) is not None
    )


def _is_busy(unit: Unit) -> bool:
    has_intent = isinstance(unit, Army) and unit.intent
    return bool(unit.route or unit.goal or has_intent) or isinstance(task_of(unit), orders.Scout)


def take_next_steps(turn: Turn, faction: Faction, unit: Unit, *, moved: bool = False) -> None:
    """Starts as many of the next steps in a unit's agenda as fit in this turn.

    Set `moved` if this turn's movement is already over.
    """
    while (agenda := unit.agenda) and agenda.then:
        step = agenda.then[0]
        if moved and not isinstance(step, _ON_ARRIVAL):
            return
        if _is_busy(unit):
            if not (isinstance(step, orders.Move) and _march_on(turn, faction, unit, step)):
                return
        elif unit.key in turn.actions or waits_for_school(turn, unit, step):
            return
        elif reason := begin(turn, faction, unit, step):
            turn.fail(faction.id, step, reason)
            agenda.task = None
            _stop(turn, unit, because("step_failed"))
            return
        agenda.task = as_task(turn, faction, agenda.then.pop(0))


def _march_on(turn: Turn, faction: Faction, unit: Unit, step: orders.Move) -> bool:
    """If the unit has movement to spare, adds the next MOVE to its route and returns True."""
    chart, gait = routing.chart_of(turn, faction), travel.gait_of(turn.rules, faction, unit)
    regions = chart.guessed(gait) if step.directions else chart.regions
    if unit.goal or not unit.route or not all(place in regions for place in unit.route):
        return False
    if not travel.has_movement_left(gait, regions, unit.route):
        return False
    course = routing.plan_move(turn, faction, unit, step, unit.route[-1])
    if isinstance(course, Reason):
        return False  # it fails once the unit has got there
    unit.route, unit.goal = unit.route + course.route, course.goal
    return True


# Carrying on from last turn


def find_the_way_again(turn: Turn, faction: Faction, unit: Unit) -> None:
    """Replans a route for a unit that is crossing unseen land, scouting or chasing an army."""
    # The faction may have learnt more since the route was last planned.
    task = task_of(unit)
    if isinstance(task, orders.Scout):
        course = routing.plan_scouting(turn, faction, unit)
    elif isinstance(task, orders.Attack):
        quarry = routing.quarry_in_sight(turn, faction, task.quarry)
        course = routing.plan_chase(
            turn, faction, unit, quarry.at if quarry else routing.end_of(unit)
        )
    elif unit.goal:
        course = routing.head_for(turn, faction, unit, unit.goal, unit.at)
    else:
        return
    if not isinstance(course, Reason):
        unit.route, unit.goal = course
    elif unit.agenda:
        _stop(turn, unit, course)
    else:
        give_up_route(turn, unit, course)


# Arriving, and stopping


def arrive(turn: Turn) -> None:
    """Step 10 of the turn: units that have arrived carry on with their orders.

    They do only the things that take no time, such as CLAIM.
    """
    for faction in turn.factions:
        for unit in units_under_orders(faction):
            _end_journey_if_over(turn, faction, unit)
    stop_after_setbacks(turn)
    for faction in turn.factions:
        for unit in units_under_orders(faction):
            take_next_steps(turn, faction, unit, moved=True)


def _end_journey_if_over(turn: Turn, faction: Faction, unit: Unit) -> None:
    task = task_of(unit)
    if isinstance(task, orders.Attack):
        quarry = next((a for a in turn.armies_at(unit.at) if a.key == task.quarry), None)
        if quarry and (quarry.owner in WILD or turn.hostile(unit.owner, quarry.owner, unit.at)):
            stand_down(unit)
    elif unit.goal == unit.at:
        unit.route, unit.goal = [], ""
    elif not unit.route and (gates := closed_gates(turn, faction, unit)):
        give_up_route(turn, unit, gates)


def closed_gates(turn: Turn, faction: Faction, unit: Unit) -> Reason | None:
    """If the unit is an army heading for a town that it may not enter, returns the reason."""
    chart = routing.chart_of(turn, faction)
    if isinstance(unit, Army) and unit.goal in chart.closed:
        return because("at_the_gates", place=unit.goal, faction=chart.regions[unit.goal].owner)
    return None


def stop_after_setbacks(turn: Turn) -> None:
    """Cancels the agenda of each unit that has had a setback, such as a fight or a failed step."""
    failed = {id(order) for order, _ in turn.failures}
    for faction in turn.factions:
        for unit in units_under_orders(faction):
            if id(task_of(unit)) in failed:
                _stop(turn, unit, because("step_failed"))
            elif unit.key in turn.setbacks:
                _stop(turn, unit, turn.setbacks[unit.key])


def _stop(turn: Turn, unit: Unit, why: Reason) -> None:
    if not (agenda := unit.agenda):
        return
    is_done = why.code == "fought" and not _is_busy(unit)
    undone = [step.text for step in (None if is_done else agenda.task, *agenda.then) if step]
    if undone:
        turn.tell(OrdersStopped(unit.id, unit.at, why, tuple(undone)), unit.owner)
        stand_down(unit)
    unit.agenda = None


def close_agendas(turn: Turn) -> None:
    """Updates each unit's agenda at the end of the turn.

    It drops finished steps, and points each ATTACK at where its target is now seen. Call this after
    working out what each faction can see.
    """
    stop_after_setbacks(turn)
    for faction in turn.factions:
        for unit in units_under_orders(faction):
            task = task_of(unit)
            if isinstance(task, orders.Attack) and unit.goal:
                # If the quarry is in sight, its place becomes the army's goal.
                _look_for_quarry(turn, faction, unit, task)
            elif unit.agenda and not _is_busy(unit):
                unit.agenda.task = None
                if not unit.agenda.then:
                    unit.agenda = None


def _look_for_quarry(turn: Turn, faction: Faction, army: Unit, attack: orders.Attack) -> None:
    if quarry := routing.quarry_in_sight(turn, faction, attack.quarry):
        army.goal = quarry.at
    elif not army.route:
        _stop(turn, army, because("lost_quarry", name=attack.quarry, place=army.goal))
