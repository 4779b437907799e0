"""Finds the orders that can never work, using only what the player knows."""

from collections.abc import Iterator, Sequence

from pbem.core.events import Reason
from pbem.core.parsing.orders import Order
from pbem.core.parsing.words import stem
from pbem.core.ruleset import Problem
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.orders.matching import find, first_unused, look_up
from pbem.rulesets.eggplant.view import View

# Reasons that say that something does not exist, and the fact in each that names it.
_UNKNOWN = {
    "no_such": "name",
    "no_such_army": "army",
    "no_such_character": "character",
    "no_such_unit": "name",
    "no_such_troops": "name",
    "no_such_work": "work",
    "unknown_town": "name",
}
_IMPOSSIBLE = frozenset(
    (
        "name_like_a_number",
        "empty_offer",
        "no_bargains",
        "no_buyers",
        "no_sellers",
        "no_such_offer",
        "no_cave",
        "no_other_level",
        "not_a_character",
        "not_an_army",
        "same_unit",
        "several_towns",
        "yourself",
    )
)


def hopeless(view: View, given: Sequence[Order], problems: Sequence[Problem]) -> list[Problem]:
    may_exist = {stem(name) for name in _names_that_may_exist(view, given) if name}
    troops = {stem(name) for name in (*view.faction.designs, *view.rules.troops.elements)}

    def is_hopeless(reason: Reason) -> bool:
        if reason.code not in _UNKNOWN:
            return reason.code in _IMPOSSIBLE
        if reason.code == "no_such" and reason.facts["what"] != "kind of troops":
            return True  # no order makes a building, a skill or a faction
        name = stem(str(reason.facts[_UNKNOWN[reason.code]]))
        return name not in may_exist and not (reason.code == "no_such_troops" and name in troops)

    plainest = (
        Problem(p.index, _unknown_product(view, given[p.index], p.reason) or p.reason)
        for p in problems
    )
    return [problem for problem in plainest if is_hopeless(problem.reason)]


def _unknown_product(view: View, order: Order, found_first: Reason) -> Reason | None:
    """Finds an unknown building, kind of troops or class that the usual check missed."""
    rules = view.rules
    match order:
        case orders.Build() | orders.UpgradeBuilding():
            found = look_up(order.building, rules.buildings, "building")
        case orders.Recruit():
            kinds = [*view.faction.designs, *rules.troops.elements]
            name = order.design if find(order.design, kinds) else order.design.removeprefix("All ")
            if view.faction.other_races and not find(name, kinds):
                races = [view.faction.race, *view.faction.other_races]
                kinds += [f"{race} {kind}" for race in races for kind in kinds]
            found = look_up(name, kinds, "kind of troops")
        case orders.Hire():
            found = look_up(order.kind, rules.classes, "class of character")
        case _:
            return None
    # The usual check stops at its first fault, so a bad place can hide a bad name.
    place_may_hide_it = order.place or found_first.code == "which_town"
    return found if isinstance(found, Reason) and place_may_hide_it else None


def _names_that_may_exist(view: View, given: Sequence[Order]) -> Iterator[str]:
    """Yields the names of the faction's units, and of any units that its orders may create."""
    me = view.faction
    queued = [work.unit for work in me.queue]
    yield from (*me.armies, *me.characters, *queued)
    yield from (held.id for held in view.captives if held.owner == me.id)
    if any(work.kind == "troops" for work in me.queue):
        yield first_unused("A", me.armies, queued)
    for order in given:
        for step in order.steps if isinstance(order, orders.Sequence) else [order]:
            match step:
                case orders.MakeDesign() | orders.Rename():
                    yield step.name
                case orders.Recruit() | orders.Cast():
                    yield step.into or first_unused("A", me.armies, queued)
                case orders.Transfer():
                    yield step.to
                case orders.Hire():
                    yield step.number or first_unused("C", me.characters, queued)
