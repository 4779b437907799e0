"""Spends a bot's resource points (rp) on units near the front line, and the rest on research."""

from itertools import count, cycle
from typing import NamedTuple

from pbem.core.dice import Stream
from pbem.core.grids.hexes import distance
from pbem.rulesets.boragonet.bots.staff import Staff
from pbem.rulesets.boragonet.rules import TICKS, Kind
from pbem.rulesets.boragonet.state import City, Piece

_LAND_GRAB_TURNS = 3  # no research in these first turns, while neutral cities are easy to take
_UNITS_PER_CITY = 3
_OBSOLETE_AT = 4  # levels behind
_RECRUITING_CITIES = 3
_SMALLEST_ARMY_WITH_SHIPS = 4


class Temperament(NamedTuple):
    research_percent: int
    armour_percent: int
    ships: int
    disbands: bool


def spend(staff: Staff, temperament: Temperament, stream: Stream) -> None:
    view, me = staff.view, staff.me
    if temperament.disbands:
        _retire_the_obsolete(staff)
    for city in staff.own_cities:
        if staff.is_garrison(city.at) and (stuck := [p for p in me.queue if p.at == city.at]):
            staff.lines.append(f"CANCEL {city.name}")
            for plan in stuck:
                del staff.free[plan.number]

    surplus = view.briefing.income - view.briefing.supply
    purse = max(me.rp + surplus - view.briefing.building, 0)
    saved = max(surplus, 0) * temperament.research_percent // 100
    if view.turn < _LAND_GRAB_TURNS:
        saved = 0
    cost = view.rules.economy.unit_cost
    room = _UNITS_PER_CITY * (len(staff.own_cities) + 1) - len(staff.free)
    wanted = min((purse - saved) // cost, room, view.rules.economy.longest_queue - len(me.queue))
    recruited = _recruit(staff, temperament, wanted, stream)

    # Keep up to the price of one more unit, and spend the rest on research.
    spare = max(saved, purse - (recruited + 1) * cost)
    rate = min(spare, view.rules.research.most) // TICKS * TICKS
    if rate != me.research:
        staff.lines.append(f"RESEARCH {rate}")


def _retire_the_obsolete(staff: Staff) -> None:
    for unit in staff.me.units:
        useless = unit.att == 0 or staff.view.briefing.level - unit.tl >= _OBSOLETE_AT
        if useless and unit.at not in staff.danger and not staff.me.cargo(unit):
            staff.order(unit, f"DISBAND {unit.label}")


def _recruit(staff: Staff, temperament: Temperament, wanted: int, stream: Stream) -> int:
    """Orders up to `wanted` new units to be built, and returns how many were ordered."""
    sites = [city for city in staff.own_cities if not staff.is_garrison(city.at)]
    if not sites or not staff.targets or wanted <= 0:
        return 0
    sites.sort(key=lambda city: (city not in staff.threatened, _to_the_front(staff, city)))
    plans: list[tuple[Kind, City]] = []
    for _, city in zip(range(wanted), cycle(sites[:_RECRUITING_CITIES]), strict=False):
        armoured = city not in staff.threatened and stream.chance(temperament.armour_percent)
        plans.append(("armour" if armoured else "infantry", city))

    ships = sum(piece.sails for piece in staff.free.values())
    if ships < temperament.ships and len(staff.free) - ships >= _SMALLEST_ARMY_WITH_SHIPS:
        ports = (
            city
            for city in sites
            if any(staff.chart.sea.joins(city.at, target.at) for target in staff.targets)
        )
        if port := next(ports, None):
            plans[-1] = ("squadron", port)

    numbers = (number for number in count(staff.me.next_number) if not staff.me.piece(number))
    for (kind, city), number in zip(plans, numbers, strict=False):
        staff.lines.append(f"BUILD {kind} AT {city.name} AS U{number}")
        staff.free[number] = Piece(number=number, kind=kind, at=city.at)
    return len(plans)


def _to_the_front(staff: Staff, city: City) -> int:
    return min(distance(city.at, target.at) for target in staff.targets)
