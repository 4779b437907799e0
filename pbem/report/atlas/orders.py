"""Prepares an atlas's order form and the orders that the player can choose from."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import structs

from pbem.core.atlas import AMOUNT, PATH, PLACE, Choices, Form, Journey, Line, Menu, Option, Step
from pbem.core.parsing.orders import Order, OrderParser
from pbem.report.facts import Facts
from pbem.report.filters import when
from pbem.report.form import PASSWORD, bare_form, subject_of


def with_slots(choices: Choices, parser: OrderParser) -> Choices:
    """Returns a copy of `choices` in which each order is labelled with its `slot`.

    A slot is a key, such as "research". On the atlas page, a new order replaces an old order with
    the same key.
    """

    def option(offered: Option) -> Option:
        if offered.amount:
            # The player has yet to pick an amount, so parse the order with a sample.
            order = parser.parse(offered.order.replace(AMOUNT, str(offered.amount.least), 1))
            return structs.replace(offered, slot=order.slot() or "")
        # In its canonical spelling, the page can recognise the order among those on file.
        order = parser.parse(offered.order)
        return structs.replace(offered, order=order.text, slot=order.slot() or "")

    def journey(offered: Journey) -> Journey:
        # The player has yet to pick a place, so parse the order with a sample.
        place, step = next(iter(choices.routes[offered.routes].items()))
        order = parser.parse(offered.order.replace(PLACE, place).replace(PATH, step.word))
        return structs.replace(offered, slot=order.slot() or "")

    def menu(unit: Menu) -> Menu:
        journeys = [journey(j) for j in unit.journeys if _leads_anywhere(j, choices.routes)]
        return structs.replace(unit, options=[*map(option, unit.options)], journeys=journeys)

    return structs.replace(
        choices,
        units={number: menu(unit) for number, unit in choices.units.items()},
        places={at: [*map(option, options)] for at, options in choices.places.items() if options},
        general=[*map(option, choices.general)],
    )


def _leads_anywhere(journey: Journey, routes: Sequence[Mapping[str, Step]]) -> bool:
    return bool(routes[journey.routes] if journey.only is None else journey.only)


def form_of(facts: Facts, on_file: Iterable[tuple[str, Order]] | None) -> Form:
    """Makes the atlas's order form, filled in with the orders on file.

    If none are on file, it is filled in with the player's repeating orders.
    """
    lines = [(f"@{order.text}", order) for order in facts.repeating] if on_file is None else on_file
    opening, *_, closing = bare_form(facts).split("\n")
    return Form(
        turn=facts.turn + 1,
        opening=opening,
        closing=closing,
        placeholder=PASSWORD,
        address=facts.address,
        subject=subject_of(facts),
        deadline=when(facts.deadline) if facts.deadline else "",
        lines=[Line(text, order.slot() or "") for text, order in lines],
        on_file=on_file is not None,
    )
