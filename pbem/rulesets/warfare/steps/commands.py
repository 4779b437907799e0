"""Before step 1: matches each order to the unit or fort that must obey it.

A unit or fort built this turn takes no orders until the next.
"""

from collections.abc import Iterator

from pbem.core.events import because
from pbem.rulesets.warfare.land import as_text
from pbem.rulesets.warfare.orders import Attack, FortOrder, Preach, UnitOrder
from pbem.rulesets.warfare.turn import Command, Turn


def hand_out_orders(turn: Turn) -> None:
    for handle in turn.state.living:
        turn.commands[handle] = list(_commands(turn, handle))


def _commands(turn: Turn, handle: str) -> Iterator[Command]:
    """Yields a Command for each valid order to a unit or fort, and records the rest as failed."""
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
                turn.fail(handle, order, because("no_fort", square=as_text(order.fort)))
        elif order.unit not in units:
            turn.fail(handle, order, because("no_unit", unit=order.unit))
        elif isinstance(order, Attack) and units[order.unit].kind != "army":
            turn.fail(handle, order, because("priests_preach"))
        elif isinstance(order, Preach) and units[order.unit].kind != "priest":
            turn.fail(handle, order, because("armies_attack"))
        else:
            # A valid order cancels any route that the unit was following.
            turn.state.nations[handle].goals.pop(order.unit, None)
            yield Command(units[order.unit], order)
