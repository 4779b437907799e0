"""Steps 9 and 10. Units bound for friendly land move first. Then all others move together."""

from collections import Counter, defaultdict

from msgspec import Struct

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.events.land import Moved, Pinned
from pbem.rulesets.eggplant.places import Place, around, is_underground
from pbem.rulesets.eggplant.state import Army, Character, Faction
from pbem.rulesets.eggplant.steps.agendas import give_up_route, task_of
from pbem.rulesets.eggplant.steps.routing import bars_armies, plan_chase
from pbem.rulesets.eggplant.turn import Turn


class March(Struct):
    """The part of a unit's route that it covers this turn."""

    unit: Army | Character
    gait: travel.Gait
    steps: list[Place]  # the regions still to enter
    dead_end: Reason | None  # what blocks it after the last step


def move_to_friendly_land(turn: Turn) -> None:
    for faction in turn.dice("marching order").shuffled(turn.factions):
        marches = _plan_marches(turn, faction)
        marches = [m for m in marches if m.steps and turn.friendly(faction.id, m.steps[-1])]
        while _advance(turn, marches, []):
            pass
        for march in marches:
            _report(turn, march)


def move_other_troops(turn: Turn) -> None:
    marches = [march for faction in turn.factions for march in _plan_marches(turn, faction)]
    chasers = [march for march in marches if isinstance(task_of(march.unit), orders.Attack)]
    others = [march for march in marches if not isinstance(task_of(march.unit), orders.Attack)]
    # Chasers step last, so that they can head off an army that would have walked past.
    moving = True
    while moving:
        moving = False
        for group, rest in ((others, chasers), (chasers, others)):
            for march in chasers:
                _follow_quarry(turn, march)
            moving |= _advance(turn, group, rest)
    for march in marches:
        _report(turn, march)


def _plan_marches(turn: Turn, faction: Faction) -> list[March]:
    units: list[Army | Character] = [*faction.characters.values(), *faction.armies.values()]
    return [
        _plan_march(turn, faction, unit)
        for unit in units
        if (unit.route or unit.goal) and unit.key not in turn.paths and unit.key not in turn.pinned
    ]


def _plan_march(turn: Turn, faction: Faction, unit: Army | Character) -> March:
    gait = travel.gait_of(turn.rules, faction, unit)
    open_road: list[Place] = []
    dead_end, here = None, unit.at
    for there in unit.route[: max(turn.rules.movement.speeds.values()) + 1]:
        if dead_end := why_not_enter(turn, unit, gait, here, there):
            break
        open_road.append(here := there)
    walked = turn.paths.get(unit.key, [])[1:]  # a chase may change course in mid-march
    stretch = [*walked, *open_road]
    steps = stretch[len(walked) : travel.regions_covered(gait, turn.regions, stretch)]
    if open_road and not (steps or walked):
        dead_end = because("nowhere_to_land")
    elif dead_end and (
        len(steps) < len(open_road) or not travel.has_movement_left(gait, turn.regions, stretch)
    ):
        dead_end = None  # it will not find out this turn, and by the next the way may be open
    elif dead_end and opens_with_war(turn, unit, dead_end):
        dead_end = None
    if isinstance(unit, Character) and steps:
        unit.army = ""
    return March(unit, gait, steps, dead_end)


def why_not_enter(
    turn: Turn, unit: Army | Character, gait: travel.Gait, here: Place, there: Place
) -> Reason | None:
    if reason := travel.why_not_step(gait, turn.regions, here, there):
        return reason
    region = turn.regions[there]
    if (
        isinstance(unit, Army)
        and region.town
        and bars_armies(turn, region.owner, unit.owner, there)
    ):
        return because("town_closed", place=there, faction=region.owner)
    return None


def opens_with_war(turn: Turn, unit: Army | Character, obstacle: Reason) -> bool:
    """Whether a war declared this turn will remove the obstacle that blocks the unit."""
    return (unit.owner, obstacle.facts.get("faction")) in turn.wars_to_come


def _advance(turn: Turn, marches: list[March], rest: list[March]) -> bool:
    """Moves the units in `marches` one region on, and halts armies that meet enemies.

    If two enemies would swap places, one waits. Returns False if every unit had already finished
    moving or been halted.
    """
    marching = [m for m in marches if m.steps and m.unit.key not in turn.pinned]
    if not marching:
        return False
    waiting = _hold_for_swaps(turn, marching)
    arrivals: dict[Place, list[Army]] = defaultdict(list)
    for march in marching:
        unit = march.unit
        if unit.key not in waiting:
            turn.relocate(unit, march.steps.pop(0))
            del unit.route[0]
            if isinstance(unit, Army) and march.gait.can_stop(turn.regions[unit.at]):
                arrivals[unit.at].append(unit)
    if arrivals:
        # The units in `rest` do not move in this call, but they may be in mid-flight.
        under_way = [*marching, *(m for m in rest if m.steps)]
        aloft = {m.unit.key for m in under_way if not m.gait.can_stop(turn.regions[m.unit.at])}
        for place, armies in arrivals.items():
            _meet(turn, place, armies, aloft)
    return True


def _quarry_of(turn: Turn, unit: Army | Character) -> Army | None:
    """If the unit is chasing a player's army with ATTACK, returns that army."""
    task = task_of(unit)
    if not isinstance(task, orders.Attack):
        return None
    owner, _, number = task.quarry.partition(".")
    # Armies that belong to no player never move, so they need no chasing.
    return turn.state.factions[owner].armies.get(number) if owner in turn.state.factions else None


def _follow_quarry(turn: Turn, march: March) -> None:
    """Changes a chasing army's route to follow its target, if the target was seen to move."""
    army, faction = march.unit, turn.state.factions[march.unit.owner]
    quarry = _quarry_of(turn, army)
    if not quarry or quarry.at == army.goal or not march.gait.can_stop(turn.regions[army.at]):
        return
    lookouts = [quarry.at] if is_underground(quarry.at) else [quarry.at, *around(quarry.at)]
    trail = turn.paths.get(army.key, [army.at])
    if any(place in trail or place in turn.land[faction.id] for place in lookouts):
        course = plan_chase(turn, faction, army, quarry.at)
        if not isinstance(course, Reason):
            army.route, army.goal = course
            turned = _plan_march(turn, faction, army)
            march.steps, march.dead_end = turned.steps, turned.dead_end


def _is_stopped(turn: Turn, army: Army, by: Counter[str], place: Place) -> bool:
    """Whether the enemies in a place are strong enough to stop the army.

    `by` gives the troop strength that each owner has there.
    """
    hostile = sum(ts for owner, ts in by.items() if turn.hostile(army.owner, owner, place))
    overrun = turn.rules.movement.overrun
    return hostile > 0 and forces.strength(turn.rules, army.stacks) < hostile * overrun


def _meet(turn: Turn, place: Place, arrivals: list[Army], aloft: set[str]) -> None:
    """Halts each army here that has just met enemies and is too weak to overrun them."""
    # Armies that are flying over the region meet nobody.
    present = [army for army in turn.armies_at(place) if army.key not in aloft]
    if all(army.owner == present[0].owner for army in present):
        return
    arrived = {army.key for army in arrivals}
    everybody = forces.strength_by_owner(turn.rules, present)
    newcomers = forces.strength_by_owner(turn.rules, arrivals)
    for army in present:
        met = everybody if army.key in arrived else newcomers
        if army.key not in turn.pinned and _is_stopped(turn, army, met, place):
            turn.pinned.add(army.key)
            if army.route:
                turn.tell(Pinned(army.id, place), army.owner)


def _hold_for_swaps(turn: Turn, marching: list[March]) -> set[str]:
    """Stops two enemy armies from passing each other as they swap places.

    Returns the keys of the armies that must wait, so that the others run into them.
    """
    crossing: dict[tuple[Place, Place], list[Army]] = defaultdict(list)
    for march in marching:
        if isinstance(march.unit, Army):
            crossing[march.unit.at, march.steps[0]].append(march.unit)
    waiting: set[str] = set()
    for (a, b), from_a in crossing.items():
        from_b = crossing.get((b, a), [])
        if a < b and (in_a := _opposed(turn, from_a, from_b)):
            in_b = _opposed(turn, from_b, from_a)
            waiting.update(turn.dice("meeting", a, b).choice([in_a, in_b]))
    return waiting


def _opposed(turn: Turn, armies: list[Army], others: list[Army]) -> list[str]:
    owners = {other.owner for other in others}
    return [a.key for a in armies if any(turn.hostile(a.owner, owner, a.at) for owner in owners)]


def _report(turn: Turn, march: March) -> None:
    unit = march.unit
    if unit.key in turn.paths:
        turn.tell(Moved(unit.id, tuple(turn.paths[unit.key])), unit.owner)
    if not march.dead_end or march.steps:
        return
    finds_its_own_way = unit.goal or isinstance(task_of(unit), orders.Scout)
    if finds_its_own_way and march.dead_end.code in ("impassable", "town_closed"):
        turn.glimpsed[unit.owner].append(unit.route[0])  # so that it goes round next turn
    elif not (finds_its_own_way and unit.key in turn.paths):
        give_up_route(turn, unit, march.dead_end)
