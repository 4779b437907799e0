"""Boragonet's part of the atlas: what a commander knows, and which orders they can give."""

from collections.abc import Iterator

from pbem.core.atlas import PLACE, Choices, Journey, Menu, Option, Resource, Step, words
from pbem.core.events import Reason
from pbem.core.grids.hexes import distance
from pbem.rulesets.boragonet import orders
from pbem.rulesets.boragonet.atlas.marches import arrival, tree_of
from pbem.rulesets.boragonet.atlas.survey import piece_id
from pbem.rulesets.boragonet.chart import disc
from pbem.rulesets.boragonet.check import check, rehearsal
from pbem.rulesets.boragonet.digest import current
from pbem.rulesets.boragonet.forecast import odds_of
from pbem.rulesets.boragonet.rules import KINDS, TICKS
from pbem.rulesets.boragonet.state import NO_TASK, City, Travel, Unit, cities_of
from pbem.rulesets.boragonet.steps.movement import approach
from pbem.rulesets.boragonet.tasks import as_text, task_for
from pbem.rulesets.boragonet.turn import Turn
from pbem.rulesets.boragonet.view import View

_NEAR = 8  # hexes, within which enemies, ships and friends are offered as targets
_BEACHES = 3  # hexes from where a ship is bound
_RESEARCH_STEPS = 4


def choices(view: View) -> Choices:
    turn = rehearsal(view, [])[0]
    units, routes = {}, list[dict[str, Step]]()
    for unit in turn.state.commanders[view.me.handle].units:
        is_idle = unit.task == NO_TASK
        if unit.aboard is not None:
            units[piece_id(unit)] = Menu(options=[*_landings(turn, unit)], idle=is_idle)
            continue
        tree, warnings = tree_of(view, turn, unit)
        journeys = [
            Journey(
                label=words(verb.lower()),
                order=f"{verb} {unit.label} TO {PLACE}",
                routes=len(routes),
                details=warnings,
            )
            for verb in ("MOVE", "ADVANCE")
        ]
        routes.append(tree)
        options = [*_stays(unit), *_attacks(view, turn, unit), *_board_or_reinforce(turn, unit)]
        units[piece_id(unit)] = Menu(options=options, journeys=journeys, idle=is_idle)
    cities = cities_of(view.cities, view.me.handle)
    return Choices(
        purse={"rp": Resource(words("rp"), view.briefing.balance, remark=words("rp_remark"))},
        units=units,
        places={as_text(city.at): [*_building(view, city)] for city in cities},
        general=[*_research(view)],
        routes=routes,
    )


def _can(turn: Turn, unit: Unit, order: orders.TaskOrder) -> bool:
    return not isinstance(task_for(turn, turn.state.commanders[unit.owner], unit, order), Reason)


def _stays(unit: Unit) -> Iterator[Option]:
    for verb in ("guard", "hold"):
        order, detail = f"{verb.upper()} {unit.label}", words(f"{verb}_detail")
        yield Option(label=words(verb), order=order, group=words("group_here"), detail=detail)


def _attacks(view: View, turn: Turn, unit: Unit) -> Iterator[Option]:
    for seen in current(view.sightings):
        is_near = distance(unit.at, seen.at) <= _NEAR
        if is_near and _can(turn, unit, orders.AttackOrder(unit.number, seen.at)):
            way = list(approach(turn, unit, seen.at) or ())
            yield Option(
                label=words("attack", owner=seen.owner, kind=seen.kind, number=seen.number),
                order=f"ATTACK {unit.label} {as_text(seen.at)}",
                group=words("group_attack"),
                detail=words("reason", reason=odds_of(turn, unit, way, seen)),
                target=as_text(seen.at),
                route=[as_text(at) for at in (unit.at, *way)] if way else (),
                arrives=arrival(view, unit, len(way)) if way else None,
            )


def _board_or_reinforce(turn: Turn, unit: Unit) -> Iterator[Option]:
    """Yields the atlas's BOARD and REINFORCE options for the unit."""
    for other in turn.state.commanders[unit.owner].units:
        if distance(unit.at, other.at) > _NEAR:
            continue
        is_weak = other.strength < turn.rules.maxima(other.kind, other.tl).strength
        if _can(turn, unit, orders.BoardOrder(unit.number, other.number)):
            key, order = "board", f"BOARD {unit.label} {other.label}"
        elif is_weak and _can(turn, unit, orders.ReinforceOrder(unit.number, other.number)):
            key, order = "reinforce", f"REINFORCE {other.label} FROM {unit.label}"
        else:
            continue
        label, group = words(key, other=other.label), words("group_friends")
        yield Option(label=label, order=order, group=group, target=as_text(other.at))


def _landings(turn: Turn, cargo: Unit) -> Iterator[Option]:
    ship = turn.state.commanders[cargo.owner].unit(cargo.aboard or 0)
    bound_for = ship.task.goal if ship and isinstance(ship.task, Travel) else cargo.at
    for at in dict.fromkeys((*disc(cargo.at, _BEACHES), *disc(bound_for, _BEACHES))):
        if _can(turn, cargo, orders.LandOrder(cargo.number, at)):
            yield Option(
                label=words("land", at=at),
                order=f"LAND {cargo.label} AT {as_text(at)}",
                group=words("group_land"),
                detail=words("land_detail"),
                target=as_text(at),
            )


def _building(view: View, city: City) -> Iterator[Option]:
    price, group = view.rules.economy.unit_cost, words("group_build")
    for kind in KINDS:
        warnings = [p.reason for p in check(view, [orders.BuildOrder(kind, city.name, None)])]
        if all(warning.code == "city_occupied" for warning in warnings):
            ratings = view.rules.maxima(kind, view.briefing.level)
            yield Option(
                label=words("build", kind=kind),
                order=f"BUILD {kind} AT {city.name}",
                group=group,
                detail=words("build_detail", ratings=ratings, warnings=warnings),
                cost={"rp": price},
            )
    if queued := sum(plan.at == city.at for plan in view.me.queue):
        order = f"CANCEL {city.name}"
        yield Option(label=words("cancel"), order=order, group=group, cost={"rp": -price * queued})


def _research(view: View) -> Iterator[Option]:
    most, now = view.rules.research.most, view.me.research
    rates = (most * step // _RESEARCH_STEPS // TICKS * TICKS for step in range(_RESEARCH_STEPS + 1))
    for rate in dict.fromkeys(rate for rate in rates if rate != now):
        yield Option(
            label=words("research", rate=rate),
            order=f"RESEARCH {rate}",
            group=words("group_research"),
            detail=words("research_detail", now=now),
            cost={"rp": rate - now},
        )
