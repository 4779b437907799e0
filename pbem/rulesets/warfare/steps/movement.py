"""Step 4: all units move at once."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from pbem.core.events import because
from pbem.rulesets.warfare.events import Garrisoned, Moved
from pbem.rulesets.warfare.land import City, Land, Square, Unit, as_text
from pbem.rulesets.warfare.orders import Step, Travel
from pbem.rulesets.warfare.turn import Turn


class Stride(NamedTuple):
    """A move of one square that a unit is trying to make."""

    unit: Unit
    order: Step | Travel
    to: Square


def is_blocked(land: Land, unit: Unit, at: Square) -> bool:
    """Whether the square holds a city that the unit may not enter."""
    city = land.pieces.get(at)
    return isinstance(city, City) and not (
        unit.kind == "army" and city.owner == unit.owner and city.kind in ("city", "monument")
    )


def way_to(land: Land, unit: Unit, goal: Square) -> list[Square]:
    """Returns the unit's route to the goal.

    If the goal is a city that the unit may not enter, the route ends one square short.
    """
    way = land.route(unit.at, goal)
    return way[:-1] if is_blocked(land, unit, goal) else way


def move_units(turn: Turn) -> None:
    strides = [stride for nation in turn.state.living for stride in _strides(turn, nation)]
    claims = Counter(stride.to for stride in strides)
    waiting = {stride.to: stride for stride in strides if claims[stride.to] == 1}
    # A unit that leaves makes room for the one behind. Units in a swap or a ring stay put.
    for room in list(waiting):
        while room in waiting and not isinstance(turn.land.pieces.get(room), Unit):
            stride = waiting.pop(room)
            _arrive(turn, stride)
            room = stride.unit.at
    for unit, order, to in strides:
        square, on_route = as_text(to), int(isinstance(order, Travel))
        if claims[to] > 1:
            turn.fail(unit.owner, order, because("crowded", square=square, on_route=on_route))
        elif to in waiting:
            turn.fail(unit.owner, order, because("blocked", square=square, on_route=on_route))


def _strides(turn: Turn, nation: str) -> Iterator[Stride]:
    units = {unit.name: unit for unit in turn.land.units(nation)}
    travels = [
        Travel(name, goal, text=f"MOVE {name} TO {as_text(goal)}")
        for name, goal in turn.state.nations[nation].goals.items()
    ]
    for command in turn.commands[nation]:
        order = command.order
        if isinstance(order, Travel):
            travels.append(order)
        elif isinstance(order, Step) and (to := turn.square_ahead(command, order.direction)):
            if to in turn.land.lakes:
                turn.fail(nation, order, because("lake", square=as_text(to)))
            elif is_blocked(turn.land, units[order.unit], to):
                turn.fail(nation, order, because("shut", square=as_text(to)))
            else:
                yield Stride(units[order.unit], order, to)
    for travel in travels:
        yield from _follow_route(turn, units[travel.unit], travel)


def _follow_route(turn: Turn, unit: Unit, order: Travel) -> Iterator[Stride]:
    land, goals, square = turn.land, turn.state.nations[unit.owner].goals, as_text(order.goal)
    if order.goal not in land.around:
        why = turn.off_map(order.goal)
    elif order.goal in land.lakes:
        why = because("lake", square=square)
    elif way := way_to(land, unit, order.goal):
        goals[unit.name] = order.goal
        yield Stride(unit, order, way[0])
        return
    elif unit.at == order.goal:
        why = because("already_there", square=square)
    else:
        why = because(
            "shut" if land.distance(unit.at, order.goal) == 1 else "no_way", square=square
        )
    goals.pop(unit.name, None)
    turn.fail(unit.owner, order, why)


def _arrive(turn: Turn, stride: Stride) -> None:
    unit, order, to = stride
    land = turn.land
    if isinstance(city := land.pieces.get(to), City):
        turn.remove(unit)
        land.put(City(unit.owner, "fort", to))
        turn.tell(Garrisoned(unit.name, to, city.kind), unit.owner)
        return
    del land.pieces[unit.at]
    land.put(structs.replace(unit, at=to, came_from=unit.at))
    arrived = False
    if isinstance(order, Travel):
        stops_short = 1 if is_blocked(land, unit, order.goal) else 0
        arrived = land.distance(to, order.goal) <= stops_short
    if arrived:
        del turn.state.nations[unit.owner].goals[unit.name]
    turn.tell(Moved(unit.name, to, arrived), unit.owner)
