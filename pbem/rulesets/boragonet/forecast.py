"""Forecasts a commander's orders by playing the next few turns as if there were no enemies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import structs

from pbem.core.events import Reason, because
from pbem.core.grids import hexes
from pbem.core.grids.hexes import Hex
from pbem.core.grids.routes import in_short
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Forecast
from pbem.rulesets.boragonet.check import rehearsal
from pbem.rulesets.boragonet.events import Built
from pbem.rulesets.boragonet.resolve import PEACEFUL_TICK
from pbem.rulesets.boragonet.rules import TICKS
from pbem.rulesets.boragonet.state import (
    Attack,
    Commander,
    Guard,
    Hold,
    Sighting,
    Task,
    Travel,
    Unit,
)
from pbem.rulesets.boragonet.steps.combat import odds
from pbem.rulesets.boragonet.tasks import as_text, close_tasks
from pbem.rulesets.boragonet.turn import Turn
from pbem.rulesets.boragonet.view import View

_MOST_TURNS = 15


def forecast(view: View, orders: Sequence[Order]) -> Forecast:
    turn, problems = rehearsal(view, orders)
    return Forecast(problems, _Future(turn, view).outlook())


class _Future:
    """Plays turns ahead for a forecast, until the commander's units have nothing left to do."""

    def __init__(self, turn: Turn, view: View) -> None:
        self.turn, self.view = turn, view
        self.me = turn.state.commanders[view.me.handle]
        self.queue = list(self.me.queue)
        self.tasks = {piece.number: piece.task for piece in [*self.me.units, *self.queue]}
        self.trails: dict[int, list[Hex]] = defaultdict(list)
        self.first_trails: dict[int, list[Hex]] = {}
        self.moved_in: dict[int, int] = {}  # the turn of each unit's last step
        self.built_in: dict[int, int] = {}
        self.first_lot = view.turn + _MOST_TURNS + 1  # from this turn on, chance has had a say
        self.units = {unit.number: unit for unit in self.me.units}

    def outlook(self) -> list[Reason]:
        close_tasks(self.turn)
        number = self.view.turn + 1
        busy = self._play(number)
        self.first_trails = {unit: list(trail) for unit, trail in self.trails.items()}
        treasury = because("ahead_rp", rp=self.me.rp, turn=number)
        while busy and number < self.view.turn + _MOST_TURNS:
            busy = self._play(number := number + 1)
        return [treasury, *self._builds(), *self._marches()]

    def _play(self, number: int) -> bool:
        """Plays one turn. Returns whether it is worth playing another."""
        turn, me = self.turn, self.me
        turn.notices, turn.moves, before = [], {}, me.rp
        for step in PEACEFUL_TICK * TICKS:
            step(turn)
        if turn.lots_drawn:
            self.first_lot = min(self.first_lot, number)
        self.units |= {unit.number: unit for unit in me.units}
        for (owner, unit), move in turn.moves.items():
            if owner == me.handle:
                self.trails[unit] += move.trail[1:] if self.trails[unit] else move.trail
                self.moved_in[unit] = number
        for notice in turn.notices:
            if isinstance(notice.event, Built) and notice.event.unit.owner == me.handle:
                self.built_in[notice.event.unit.number] = number
        is_saving = bool(me.queue) and before < me.rp < turn.rules.economy.unit_cost
        has_news = number in (*self.moved_in.values(), *self.built_in.values())
        return _has_work(me) and (has_news or is_saving)

    def _builds(self) -> Iterator[Reason]:
        for plan in self.queue:
            number = self.built_in.get(plan.number, 0)
            yield because(
                "ahead_build",
                unit=plan.label,
                kind=plan.kind,
                city=_name(self.turn, plan.at),
                turn=number,
                rough=number >= self.first_lot,
            )

    def _marches(self) -> Iterator[Reason]:
        for number, unit in sorted(self.units.items()):
            task, trail = self.tasks[number], self.trails[number]
            place, route = _name(self.turn, trail[-1] if trail else unit.at), _directions(trail)
            if not _is_idle(unit.task):
                blocked = unit.key in self.turn.blocked
                yield because(
                    "ahead_held_up", unit=unit.label, place=place, route=route, blocked=blocked
                )
            elif trail:
                arrives = self.moved_in[number]
                yield because(
                    "ahead_march",
                    unit=unit.label,
                    place=place,
                    route=route,
                    turn=arrives,
                    rough=arrives >= self.first_lot,
                )
            if enemy := _first_enemy(task, self.first_trails.get(number, []), self.view.sightings):
                yield odds_of(self.turn, unit, trail, enemy)


def odds_of(turn: Turn, unit: Unit, trail: Sequence[Hex], seen: Sighting) -> Reason:
    """Returns a forecast line with each side's chance to hit if `unit` fights the enemy `seen`."""
    ratings = structs.asdict(seen)
    del ratings["tick"]
    enemy, die = Unit(**ratings), turn.rules.combat.die
    # The unit fights from the first hex of its path that is beside the enemy.
    beside = next((at for at in trail if hexes.distance(at, seen.at) <= 1), unit.at)
    own = structs.replace(unit, at=beside)
    return because(
        "ahead_attack",
        unit=unit.label,
        enemy=f"{seen.owner}'s {seen.kind} U{seen.number}",
        place=_name(turn, seen.at),
        att=own.att,
        hits=100 * odds(turn, own, enemy).needs // die,
        strength=own.strength,
        their_att=enemy.att,
        their_hits=100 * odds(turn, enemy, own).needs // die,
        their_strength=enemy.strength,
        age=TICKS - seen.tick,
    )


def _name(turn: Turn, at: Hex) -> str:
    return city.name if (city := turn.city_at.get(at)) else as_text(at)


def _is_idle(task: Task) -> bool:
    return isinstance(task, Guard | Hold)


def _has_work(me: Commander) -> bool:
    return bool(me.queue) or not all(_is_idle(unit.task) for unit in me.units)


def _first_enemy(task: Task, trail: list[Hex], sightings: list[Sighting]) -> Sighting | None:
    """Returns the first known enemy that a unit would fight along `trail`, or None."""
    latest_first = sorted(sightings, key=lambda seen: -seen.tick)
    if isinstance(task, Attack):
        return next((seen for seen in latest_first if seen.at == task.goal), None)
    if isinstance(task, Travel) and task.fights:
        met = (seen for at in trail for seen in latest_first if hexes.distance(at, seen.at) <= 1)
        return next(met, None)
    return None


def _directions(trail: list[Hex]) -> str:
    steps = (hexes.neighbours(here).index(there) for here, there in pairwise(trail))
    return in_short(hexes.DIRECTIONS[step] for step in steps)
