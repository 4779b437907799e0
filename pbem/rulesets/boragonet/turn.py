"""The Turn class, which holds the state and helper methods that a turn's steps share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from pbem.core.adjudication import Adjudication
from pbem.core.dice import Dice
from pbem.core.grids.hexes import Hex
from pbem.core.ruleset import Orders
from pbem.rulesets.boragonet.chart import chart_of
from pbem.rulesets.boragonet.events import BuildDropped, Moved
from pbem.rulesets.boragonet.rules import ONE_MOV
from pbem.rulesets.boragonet.state import NEUTRAL, City, Sighting, State, Unit, UnitKey

T = TypeVar("T")


class Turn(Adjudication[State]):
    def __init__(self, state: State, orders: Orders, dice: Dice) -> None:
        super().__init__(state, orders, dice)
        self.rules = state.rules
        self.tick = 0

        self.chart = chart_of(state.terrain, state.cities)
        self.commanders = list(state.commanders.values())
        self.alliance = {c.handle: c.alliance for c in self.commanders}
        self.city_at = {city.at: city for city in state.cities}
        self.city_named = {city.name: city for city in state.cities}
        self.board = {unit.at: unit for unit in self.units() if unit.aboard is None}

        # Cleared at each tick:
        self.acted: set[UnitKey] = set()
        self.stepped: set[UnitKey] = set()
        # Kept for the whole turn:
        self.lots_drawn = 0
        self.engaged: set[UnitKey] = set()
        self.unsupplied: set[UnitKey] = set()
        self.blocked: set[UnitKey] = set()
        self.moves: dict[UnitKey, Moved] = {}
        self.ledgers: dict[str, Counter[str]] = defaultdict(Counter)
        self.sightings: dict[str, dict[UnitKey, Sighting]] = {
            name: {} for name in self.rules.world.alliances
        }

    def begin_tick(self) -> None:
        self.tick += 1
        self.acted, self.stepped = set(), set()

    def units(self) -> Iterator[Unit]:
        for commander in self.commanders:
            yield from commander.units

    def pick(self, options: Sequence[T], *key: str | int) -> T:
        """Picks an option at random, using the stream of dice that `key` names."""
        if len(options) == 1:
            return options[0]
        self.lots_drawn += 1
        return self.dice(*key).choice(options)

    def can_act(self, unit: Unit) -> bool:
        return unit.mov_tenths >= ONE_MOV and unit.key not in self.acted

    def act(self, unit: Unit, mov: int = 1) -> None:
        """Charges the unit `mov` movement points, and marks it as having acted in this tick."""
        unit.mov_tenths -= mov * ONE_MOV
        self.acted.add(unit.key)
        self.blocked.discard(unit.key)

    def friend_at(self, at: Hex, unit: Unit) -> bool:
        other = self.board.get(at)
        return other is not None and self.alliance[other.owner] == self.alliance[unit.owner]

    def enemies_beside(self, unit: Unit) -> list[Unit]:
        board, alliance = self.board, self.alliance
        own = alliance[unit.owner]
        return [
            board[at]
            for at in self.chart.around[unit.at]
            if at in board and alliance[board[at].owner] != own
        ]

    def remove(self, unit: Unit) -> None:
        self.state.commanders[unit.owner].units.remove(unit)
        if unit.aboard is None:
            del self.board[unit.at]

    def hand_over(self, city: City, handle: str) -> None:
        """Gives a city to a commander, and cancels any units that the old owner queued there."""
        if city.owner != NEUTRAL:
            loser = self.state.commanders[city.owner]
            for plan in loser.queue:
                if plan.at == city.at:
                    dropped = BuildDropped(loser.handle, plan.number, plan.kind, city.name)
                    self.tell(dropped, *self.with_allies(loser.handle))
            loser.queue = [plan for plan in loser.queue if plan.at != city.at]
        city.owner = handle

    def with_allies(self, *handles: str) -> list[str]:
        """Returns the given commanders' handles together with those of all their allies."""
        alliances = [self.alliance[handle] for handle in handles]
        return [handle for handle, name in self.alliance.items() if name in alliances]
