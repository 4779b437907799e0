"""The order form that ends a report, and the link that opens a fresh message holding it."""

from collections.abc import Callable, Iterable
from urllib.parse import quote

from pbem.core.orders import Order
from pbem.report.columns import WIDTH, hanging, oneline
from pbem.report.facts import Facts
from pbem.report.outline import restore
from pbem.report.sandbox import Trusted, defuse

# What the player types over. The real one is never mailed, so a report can be forwarded.
PASSWORD = "PASSWORD"
# Room for a reply's quote marks, so that no mail program wraps a comment into an order.
_COMMENT_WIDTH = WIDTH - 4
# Some mail programs cut a longer link short.
_LONGEST_LINK = 1_800
# Marks a line of the template's output that is no comment; values cannot hold it.
_VERBATIM = "\x01"


def _lines_of(orders: Iterable[Order]) -> list[str]:
    return [f"@{oneline(order.text)}" for order in orders]


def _enveloped(facts: Facts, lines: Iterable[str]) -> list[str]:
    return [f"#orders {facts.game} {facts.player} {PASSWORD} turn {facts.turn + 1}", *lines, "#end"]


def order_form(facts: Facts, render: Callable[[Callable[[str], str]], str]) -> str:
    """`render` fills in the ruleset's form.txt, given the `repeating` function that it calls."""
    by_slot: dict[str | None, list[Order]] = {}
    for order in facts.repeating:
        by_slot.setdefault(order.slot(), []).append(order)

    lines: list[str] = []
    for line in render(lambda slot: Trusted(f"\n{_VERBATIM}{oneline(slot)}\n")).split("\n"):
        if line.startswith(_VERBATIM):
            lines += [*_lines_of(by_slot.pop(line[1:], ())), ""]
        elif comment := restore(line).removeprefix(";").strip():
            lines += map(defuse, hanging(comment, "; ", ";   ", _COMMENT_WIDTH))
    lines += _lines_of(order for order in facts.repeating if order.slot() in by_slot)
    return "\n".join(_enveloped(facts, lines if lines and not lines[-1] else [*lines, ""]))


def bare_form(facts: Facts) -> str:
    """The form without its comments."""
    return "\n".join(_enveloped(facts, [*_lines_of(facts.repeating), ""]))


def mailto(facts: Facts) -> str:
    """Empty if the repeating orders do not fit, for a block without them would drop them."""
    subject = quote(f"{facts.game} {facts.player} turn {facts.turn + 1}")
    body = quote(bare_form(facts).replace("\n", "\r\n") + "\r\n")
    link = f"mailto:{quote(facts.address, safe='@')}?subject={subject}&body={body}"
    return link if facts.address and len(link) <= _LONGEST_LINK else ""
