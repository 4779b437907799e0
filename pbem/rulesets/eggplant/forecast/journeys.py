"""Describes the marches in a faction's forecast, with one line for each leg."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from pbem.core.events import Reason, because
from pbem.core.grids.routes import in_short
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.land import Blocked, Claimed, Moved, OrdersStopped
from pbem.rulesets.eggplant.orders.matching import unit_number
from pbem.rulesets.eggplant.places import Place, direction
from pbem.rulesets.eggplant.state import Faction
from pbem.rulesets.eggplant.steps import agendas
from pbem.rulesets.eggplant.steps.routing import Unit
from pbem.rulesets.eggplant.turn import Turn


def units_of(faction: Faction) -> list[Unit]:
    return [*faction.armies.values(), *faction.characters.values()]


class Journeys:
    def __init__(self, me: Faction) -> None:
        self._me = me
        self._lines: dict[str, list[Reason]] = defaultdict(list)
        self._trails: dict[str, list[Place]] = {}  # of the legs under way
        self._arrivals: dict[str, int] = {}  # the turn of each unit's last step
        self._guessing: set[str] = set()  # units that have entered unseen land

    def note(
        self, turn: Turn, battles: Mapping[str, Reason | None], unseen: Collection[Place]
    ) -> None:
        """Records the marches and battles of one turn of the forecast.

        It also stops any scouts, since their next routes cannot be foreseen.
        """
        events = [notice.event for notice in turn.notices]
        for move in (event for event in events if isinstance(event, Moved)):
            self._trails.setdefault(move.unit, [move.path[0]]).extend(move.path[1:])
            self._arrivals[move.unit] = turn.number
            # The terrain of an unseen place is only a guess.
            if any(place in unseen for place in move.path):
                self._guessing.add(move.unit)
        outcomes = {event.army: "claims" for event in events if isinstance(event, Claimed)}
        outcomes |= {event.unit: "blocked" for event in events if isinstance(event, Blocked)}
        marching = set()
        for unit in units_of(self._me):
            if isinstance(agendas.task_of(unit), orders.Scout):
                # Its next way depends on what it will have seen.
                outcomes[unit.id], unit.agenda = "scouts", None
                agendas.stand_down(unit)
            elif (unit.route or unit.goal) and unit.id not in battles:
                marching.add(unit.id)
        for number in self._trails.keys() - marching:
            self._end_leg(turn, number, outcomes.get(number, ""))
        for number, odds in battles.items():
            if odds:
                self._lines[number].append(odds)
        for stop in (event for event in events if isinstance(event, OrdersStopped)):
            if stop.reason.code == "fought":
                undone = " THEN ".join(stop.undone)
                self._lines[stop.unit].append(because("ahead_stop", unit=stop.unit, undone=undone))

    def _end_leg(self, turn: Turn, unit: str, outcome: str) -> None:
        trail = self._trails.pop(unit)
        town = turn.regions[trail[-1]].town
        self._lines[unit].append(
            because(
                "ahead_march",
                unit=unit,
                place=trail[-1],
                town=town.name if town else "",
                turn=self._arrivals[unit],
                route=_directions(trail),
                outcome=outcome,
                unseen=unit in self._guessing,
            )
        )

    def lines(self) -> Iterator[Reason]:
        for unit in sorted({*self._lines, *self._trails}, key=lambda n: (n[0], unit_number(n))):
            yield from self._lines[unit]
            if trail := self._trails.get(unit):
                route, turn = _directions(trail), self._arrivals[unit]
                yield because(
                    "ahead_on_the_way", unit=unit, place=trail[-1], turn=turn, route=route
                )


def _directions(trail: list[Place]) -> str:
    return in_short(direction(here, there) for here, there in pairwise(trail))
