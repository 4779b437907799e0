"""Lists the names that a commander can use in orders, and finds orders that can never work."""

from collections.abc import Iterator, Sequence

from pbem.core.parsing.orders import Order
from pbem.core.parsing.values import SEVERAL, Name
from pbem.core.ruleset import Problem
from pbem.rulesets.boragonet.orders import BuildOrder
from pbem.rulesets.boragonet.tasks import as_text
from pbem.rulesets.boragonet.view import View

_OTHER_NOUNS = {"armour": ("armor", "tanks"), "squadron": ("ships",)}
_IMPOSSIBLE = (
    "no_unit",
    "no_city",
    "off_the_map",
    "is_water",
    "is_land",
    "cannot_board",
    "not_a_port",
    "bad_rate",
    "not_an_ally",
)


def names(view: View, orders: Sequence[Order]) -> Iterator[Name]:
    """Yields (kind, name, meaning) for each name that the commander can use in orders.

    For example, ("unit_role", "armour", "U3") says that "armour" can mean U3.
    """
    # The kinds are those used in grammar/boragonet.toml.
    yield from (("city", city.name, city.name) for city in view.cities)
    yield from (("player", handle, handle) for handle in view.alliance_of)
    yield from (("player", ally.name, ally.handle) for ally in view.allies)
    yield from (("unit_role", unit.kind, unit.label) for unit in view.me.units)
    for seen in view.sightings:
        for owner in (seen.owner, f"{seen.owner}'s"):
            for called in (f"{owner} U{seen.number}", f"{owner} {seen.kind} U{seen.number}"):
                yield "enemy_role", called, as_text(seen.at)
    cities = {city.at: city.name for city in view.cities}
    for unit in view.me.units:
        yield "unit_at", as_text(unit.at), unit.label
        if unit.at in cities:
            yield "unit_at", cities[unit.at], unit.label
            yield "post", f"{unit.label} {cities[unit.at]}", cities[unit.at]
    yield from _groups(view)


def _groups(view: View) -> Iterator[Name]:
    """Lists the names that stand for several units, such as "all infantry" and "both tanks"."""
    groups = {"units": [unit.label for unit in view.me.units]}
    for unit in view.me.units:
        for noun in (unit.kind, *_OTHER_NOUNS.get(unit.kind, ())):
            groups.setdefault(noun, []).append(unit.label)
    for noun, labels in groups.items():
        words = ["all", "all my", "all the", "every", *(["both"] if len(labels) == 2 else [])]
        if labels:
            yield from (("unit_role", f"{word} {noun}", SEVERAL.join(labels)) for word in words)
    if view.me.units:
        yield "unit_role", "everyone", SEVERAL.join(groups["units"])


def hopeless(view: View, orders: Sequence[Order], problems: Sequence[Problem]) -> list[Problem]:
    """Picks out the problems that can never go away, such as an order to an unknown city."""
    units = {piece.label for piece in (*view.me.units, *view.me.queue)}
    # An order for U7 is not hopeless if the player wrote a BUILD for U7, even one that fails.
    units |= {f"U{order.number}" for order in orders if isinstance(order, BuildOrder)}
    return [
        problem
        for problem in problems
        if problem.reason.code in _IMPOSSIBLE
        and not (problem.reason.code == "no_unit" and problem.reason.facts["unit"] in units)
    ]
