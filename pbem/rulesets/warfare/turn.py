"""The Turn class, which holds the state and helper methods that a turn's steps share."""

from collections import Counter
from typing import NamedTuple

from msgspec import structs

from pbem.core.adjudication import Adjudication
from pbem.core.dice import Dice
from pbem.core.events import Reason, because
from pbem.core.ruleset import Orders
from pbem.rulesets.warfare.figures import Powers
from pbem.rulesets.warfare.land import Land, Piece, Square, Unit, as_text
from pbem.rulesets.warfare.orders import FortOrder, UnitOrder
from pbem.rulesets.warfare.state import State


class Command(NamedTuple):
    """An order, together with the unit or fort that must obey it."""

    piece: Piece
    order: UnitOrder | FortOrder


class Turn(Adjudication[State]):
    def __init__(self, state: State, orders: Orders, dice: Dice) -> None:
        super().__init__(state, orders, dice)
        self.rules = state.rules
        self.land = Land(state.chart)
        for unit in state.chart.units:
            self.land.put(structs.replace(unit, came_from=None))
        self.commands: dict[str, list[Command]] = {}
        self.powers: dict[str, Powers] = {}
        self.gifts: Counter[str] = Counter()  # by receiver
        self.cities_lost: Counter[str] = Counter()

    def save_chart(self) -> None:
        self.state.chart = self.land.chart()

    def remove(self, piece: Piece) -> None:
        del self.land.pieces[piece.at]
        if isinstance(piece, Unit):
            self.state.nations[piece.owner].goals.pop(piece.name, None)

    def square_ahead(self, command: Command, direction: str) -> Square | None:
        """Returns the square next to the piece in `direction`.

        If that is off the map, the order fails.
        """
        square = self.land.around[command.piece.at].get(direction)
        if square is None:
            self.fail(command.piece.owner, command.order, because("over_the_edge"))
        return square

    def off_map(self, at: Square) -> Reason:
        chart = self.state.chart
        return because(
            "off_map", square=as_text(at), last=as_text((chart.width - 1, chart.height - 1))
        )
