"""Lists the names that a nation can use in orders, and finds orders that can never work."""

from collections.abc import Iterator, Sequence

from pbem.core.parsing.orders import Order
from pbem.core.parsing.values import SEVERAL, Name
from pbem.core.ruleset import Problem
from pbem.rulesets.warfare.land import Land, as_text
from pbem.rulesets.warfare.orders import Build, UnitOrder
from pbem.rulesets.warfare.view import View

_IMPOSSIBLE = (
    "no_such_nation",
    "no_unit",
    "priests_preach",
    "armies_attack",
    "off_map",
    "over_the_edge",
    "lake",
)


def names(view: View, orders: Sequence[Order]) -> Iterator[Name]:
    """Yields each name that the nation can use in orders, with its kind and its meaning.

    For example, ("army_role", "army", "A1") says that "army" can mean A1.
    """
    # The kinds, such as "nation", must match grammar/warfare.toml.
    for handle, nation in view.nations.items():
        yield from (("nation", called, handle) for called in (handle, nation.name))
    own = [unit for unit in view.chart.units if unit.owner == view.player]
    yield from ((f"{unit.kind}_role", unit.kind, unit.name) for unit in own)
    if armies := [unit.name for unit in own if unit.kind == "army"]:
        yield "army_role", "all armies", SEVERAL.join(armies)
    if len(armies) == 2:
        yield "army_role", "both armies", SEVERAL.join(armies)
    pieces = {unit.name: unit.at for unit in own}
    for city in view.chart.cities:
        if city.owner == view.player and city.kind == "fort":
            yield from (("fort_role", called, as_text(city.at)) for called in ("fort", "garrison"))
        if city.owner == view.player:
            pieces[as_text(city.at)] = city.at
    yield from ((f"{unit.kind}_at", as_text(unit.at), unit.name) for unit in own)
    around = Land(view.chart).around
    for capital in (city for city in view.chart.cities if city.kind == "capital"):
        owner, square = capital.owner, as_text(capital.at)
        ways = [f"{owner}'s capital", f"{owner} capital", f"capital of {owner}"]
        if owner == view.player:
            ways += ["my capital", "our capital", "home"]
            yield "capital_role", "capital", square
            yield from (("by_capital", way, as_text(to)) for way, to in around[capital.at].items())
        yield from (("square_role", called, square) for called in ways)
    for piece, at in pieces.items():
        yield from (("way", f"{piece} {as_text(to)}", way) for way, to in around[at].items())


def hopeless(view: View, orders: Sequence[Order], problems: Sequence[Problem]) -> list[Problem]:
    """Keeps only the problems that mean an order can never work, such as a move off the map."""
    # A unit built this turn can act next turn, so its orders are only early.
    built = {order.name for order in orders if isinstance(order, Build)}
    new = {n for n, o in enumerate(orders) if isinstance(o, UnitOrder) and o.unit in built}
    return [p for p in problems if p.reason.code in _IMPOSSIBLE and p.index not in new]
