"""All units move at once, and cities change hands.

A Boragonet turn has ten rounds, called ticks. This is part 5 of each tick.
"""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from pbem.core.grids.hexes import Hex, distance
from pbem.rulesets.boragonet.events import Boarded, CityTaken, Landed, Moved, badge
from pbem.rulesets.boragonet.rules import ONE_MOV
from pbem.rulesets.boragonet.state import NO_TASK, Attack, Board, Land, Reinforce, Travel, Unit
from pbem.rulesets.boragonet.turn import Turn


class Step(NamedTuple):
    unit: Unit
    hexes: list[Hex]  # those that it crosses, then the one where it stops


def move_units(turn: Turn) -> None:
    bids: dict[Hex, list[Step]] = {}
    for unit in turn.units():
        if turn.can_act(unit) and (step := _plan(turn, unit)):
            bids.setdefault(step.hexes[-1], []).append(step)
    steps = [_winner(turn, at, rivals) for at, rivals in bids.items()]
    # Brigades move first, so that they board or leave a ship before it sails.
    for step in sorted(steps, key=lambda step: step.unit.sails):
        _take(turn, step)


def _plan(turn: Turn, unit: Unit) -> Step | None:
    """Returns the move that a unit will try in this tick, or None if it stays where it is.

    If the way is blocked, it adds the unit to `turn.blocked`.
    """
    route = _route(turn, unit)
    if route is None:
        return None
    # A move is one hex long, or longer if it passes over friendly units.
    hexes = _up_to_first_stop(turn, unit, route)
    if not hexes or len(hexes) > turn.rules.maxima(unit.kind, unit.tl).mov:
        turn.blocked.add(unit.key)
        return None
    return Step(unit, hexes) if len(hexes) * ONE_MOV <= unit.mov_tenths else None


def _route(turn: Turn, unit: Unit) -> Iterable[Hex] | None:
    """Returns the hexes through which a unit wants to move, or None if it wants to stay.

    An empty route means that the unit cannot get to its goal.
    """
    task = unit.task
    if isinstance(task, Travel):
        return task.path or turn.chart.medium(unit.sails).towards((task.goal,)).route(unit.at)
    if isinstance(task, Attack):
        return approach(turn, unit, task.goal)
    if isinstance(task, Land):
        return [task.goal] if distance(unit.at, task.goal) == 1 else None
    if isinstance(task, Board | Reinforce):
        other = turn.state.commanders[unit.owner].unit(task.other)
        if other and isinstance(task, Reinforce):
            return approach(turn, unit, other.at)
        if other:
            shore = turn.chart.land.towards(turn.chart.land.beside(other.at))
            reachable = shore.distance(unit.at) is not None
            return [*shore.route(unit.at), other.at] if reachable else []
    return None


def approach(turn: Turn, unit: Unit, goal: Hex) -> Iterable[Hex] | None:
    """Returns a route to a hex beside the goal, or None if the unit is already beside the goal."""
    if distance(unit.at, goal) <= 1:
        return None
    medium = turn.chart.medium(unit.sails)
    # The route ends at the nearest of these hexes.
    places = tuple(at for at in medium.beside(goal) if not turn.friend_at(at, unit))
    return medium.towards(places, goal).route(unit.at)


def _up_to_first_stop(turn: Turn, unit: Unit, route: Iterable[Hex]) -> list[Hex]:
    """Returns the route up to the first hex where the unit may stop, or [] if it is blocked."""
    medium = turn.chart.medium(unit.sails)
    hexes: list[Hex] = []
    bridged = False
    for at in route:
        hexes.append(at)
        there = turn.board.get(at)
        if there is None:
            return hexes if at in medium else []
        if isinstance(unit.task, Board) and there.key == (unit.owner, unit.task.other):
            return hexes
        if not turn.friend_at(at, unit) or (bridged and at not in medium):
            return []
        bridged = bridged or at not in medium
    return []


def _winner(turn: Turn, at: Hex, rivals: list[Step]) -> Step:
    """Picks the move that succeeds when several units try to enter the same hex."""
    # An alliance is drawn first, so that it gains nothing by sending more units.
    present = {turn.alliance[step.unit.owner] for step in rivals}
    alliances = [name for name in turn.rules.world.alliances if name in present]
    alliance = turn.pick(alliances, "rival alliances", *at)
    own = [step for step in rivals if turn.alliance[step.unit.owner] == alliance]
    shortest = min(len(step.hexes) for step in own)
    return turn.pick([step for step in own if len(step.hexes) == shortest], "rival units", *at)


def _take(turn: Turn, step: Step) -> None:
    unit, end = step.unit, step.hexes[-1]
    turn.act(unit, len(step.hexes))
    _note_move(turn, step)
    if unit.aboard is None:
        del turn.board[unit.at]
    unit.at = end
    task = unit.task
    if isinstance(task, Board) and end in turn.board:
        unit.aboard, unit.task = task.other, NO_TASK
        turn.tell(Boarded(turn.tick, badge(unit), task.other), *turn.with_allies(unit.owner))
        return
    if isinstance(task, Land):
        unit.aboard, unit.task = None, NO_TASK
        turn.tell(Landed(turn.tick, badge(unit)), *turn.with_allies(unit.owner))
    elif isinstance(task, Travel) and task.path:
        unit.task = structs.replace(task, path=task.path[len(step.hexes) :])
    if unit.sails and (cargo := turn.state.commanders[unit.owner].cargo(unit)):
        cargo.at = end
    turn.board[end] = unit
    turn.stepped.add(unit.key)
    _take_city(turn, unit)


def _note_move(turn: Turn, step: Step) -> None:
    unit = step.unit
    move = turn.moves.setdefault(unit.key, Moved(badge(unit), [unit.at], []))
    move.trail.extend(step.hexes)
    move.ticks.append(turn.tick)


def _take_city(turn: Turn, unit: Unit) -> None:
    city = turn.city_at.get(unit.at)
    if city and turn.alliance.get(city.owner) != turn.alliance[unit.owner]:
        turn.announce(CityTaken(turn.tick, unit.owner, city.owner, city.name))
        turn.hand_over(city, unit.owner)
