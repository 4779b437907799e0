"""What the steps of one turn share."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from pbem.core.adjudication import Adjudication
from pbem.core.dice import Dice
from pbem.core.events import Reason, because
from pbem.core.ruleset import Orders
from pbem.rulesets.warfare.figures import Powers
from pbem.rulesets.warfare.land import Land, Piece, Square, Unit, spelt
from pbem.rulesets.warfare.orders import Attack, FortOrder, Preach, UnitOrder
from pbem.rulesets.warfare.state import State


class Command(NamedTuple):
    """An order, tied to its piece as the turn begins, so that nothing newer can obey it."""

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

    def remove(self, piece: Piece) -> None:
        del self.land.pieces[piece.at]
        if isinstance(piece, Unit):
            self.state.nations[piece.owner].goals.pop(piece.name, None)

    def faced(self, command: Command, direction: str) -> Square | None:
        """The square that an order points at. Over the map's edge, the order fails."""
        square = self.land.around[command.piece.at].get(direction)
        if square is None:
            self.fail(command.piece.owner, command.order, because("over_the_edge"))
        return square

    def off_map(self, at: Square) -> Reason:
        chart = self.state.chart
        return because("off_map", square=spelt(at), last=spelt((chart.width - 1, chart.height - 1)))


def hand_out_orders(turn: Turn) -> None:
    for handle in turn.state.living:
        turn.commands[handle] = list(_commands(turn, handle))


def _commands(turn: Turn, handle: str) -> Iterator[Command]:
    """Of several orders for one unit or city, the lowest on the page counts."""
    units = {unit.name: unit for unit in turn.land.units(handle)}
    forts = {city.at: city for city in turn.land.cities(handle) if city.kind == "fort"}
    orders = [o for o in turn.orders.get(handle, ()) if isinstance(o, UnitOrder | FortOrder)]
    last = {order.slot(): number for number, order in enumerate(orders)}
    for number, order in enumerate(orders):
        if number != last[order.slot()]:
            turn.fail(handle, order, because("replaced", by=orders[last[order.slot()]].gist))
        elif isinstance(order, FortOrder):
            if order.fort in forts:
                yield Command(forts[order.fort], order)
            else:
                turn.fail(handle, order, because("no_fort", square=spelt(order.fort)))
        elif order.unit not in units:
            turn.fail(handle, order, because("no_unit", unit=order.unit))
        elif isinstance(order, Attack) and units[order.unit].kind != "army":
            turn.fail(handle, order, because("priests_preach"))
        elif isinstance(order, Preach) and units[order.unit].kind != "priest":
            turn.fail(handle, order, because("armies_attack"))
        else:
            turn.state.nations[handle].goals.pop(order.unit, None)
            yield Command(units[order.unit], order)
