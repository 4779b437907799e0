"""The order form at the end of a report, and a mailto: link that puts the form in a new mail."""

from collections.abc import Iterable
from urllib.parse import quote

from pbem.core.parsing.orders import Order
from pbem.report.columns import WIDTH, hanging, oneline
from pbem.report.facts import Facts
from pbem.report.outline import restore
from pbem.report.sandbox import Trusted, defuse_line_starts

# A placeholder for the player to type over. The password is never mailed in a report.
PASSWORD = "PASSWORD"
# Comments leave room for a reply's quote marks, so that no mail program wraps one into an order.
TEXT_WIDTH, PHONE_WIDTH = WIDTH - 4, 44
# Some mail programs cut a longer link short.
_LONGEST_LINK = 1_800
# Starts a line of form.txt's output that names a slot. Printed values cannot contain it.
_SLOT = "\x01"


def _lines_of(orders: Iterable[Order]) -> list[str]:
    return [f"@{oneline(order.text)}" for order in orders]


def _enveloped(facts: Facts, lines: Iterable[str]) -> list[str]:
    return [f"#orders {facts.game} {facts.player} {PASSWORD} turn {facts.turn + 1}", *lines, "#end"]


def repeating(slot: str, *more: str) -> Trusted:
    """Marks where the order form should list a player's repeating orders.

    Each argument names what the orders are about, such as a unit or "research".
    """
    return Trusted("".join([f"\n{_SLOT}{oneline(each)}\n" for each in (slot, *more)]))


def order_form(facts: Facts, comments: str, width: int) -> str:
    """Returns the order form that ends a report, with the player's repeating orders filled in.

    `comments` is the text rendered from form.txt.
    """
    by_slot: dict[str | None, list[Order]] = {}
    for order in facts.repeating:
        by_slot.setdefault(order.slot(), []).append(order)

    lines: list[str] = []
    after_slot = False
    for line in comments.split("\n"):
        if line.startswith(_SLOT):
            if line[1:] in by_slot:
                lines += _lines_of(by_slot.pop(line[1:]))
            after_slot = True
        elif line and (comment := restore(line).removeprefix(";").strip()):
            if after_slot:
                lines.append("")  # room to type
            after_slot = False
            lines += map(defuse_line_starts, hanging(comment, "; ", ";   ", width))
    others = _lines_of(order for order in facts.repeating if order.slot() in by_slot)
    gap = [""] if lines and others else []
    return "\n".join(_enveloped(facts, [*lines, *gap, *others, ""]))


def bare_form(facts: Facts) -> str:
    """The order form without its comments."""
    return "\n".join(_enveloped(facts, [*_lines_of(facts.repeating), ""]))


def subject_of(facts: Facts) -> str:
    return f"{facts.game} {facts.player} turn {facts.turn + 1}"


def mailto(facts: Facts) -> str:
    """Returns a mailto: link that holds the order form, or "" if no usable link can be made."""
    subject = quote(subject_of(facts))
    body = quote(bare_form(facts).replace("\n", "\r\n") + "\r\n")
    link = f"mailto:{quote(facts.address, safe='@')}?subject={subject}&body={body}"
    return link if facts.address and len(link) <= _LONGEST_LINK else ""
