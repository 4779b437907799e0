"""Decides which blocks to obey when one message holds several blocks for the same seat."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from msgspec import structs

from pbem.host.incoming.directive import Table
from pbem.host.incoming.header import Block, Fault, Rival
from pbem.mail.lines import Line

# What people put above older orders that they leave in a message: a rule, a header or a heading.
_DIVIDER = re.compile(
    r"(?:[-_=*~#+—–─━] ?){3,}+$|[-_=*]{2}.*[-_=*]{2}$"
    r"|\W{0,3}(from|sent|date|to|subject)\W{0,2}:|\W{0,3}[\w ]{1,20}:.*\w@[\w-]+\.\w"
    r"|.{0,30}\b(old|older|previous|earlier|original|last turn's)\b.{0,40}:\W*$",
    re.IGNORECASE,
)
_LONGEST_DIVIDER = 100


def without_superseded(blocks: list[Block], table: Table) -> list[Block]:
    """Drops the quoted blocks that a newer block in the same message replaces."""
    typed = {_subject(block, table) for block in blocks if not block.quoted}
    above: set[object] = set()
    passed_over = set()
    kept = []
    for block in blocks:
        subject, directive = _subject(block, table), table[block.directive]
        if block.quoted:
            # Of two quoted blocks for the same seat and turn, the upper is the newer.
            if subject in typed or (subject, block.turn) in above:
                if directive.body == "lines" and not block.fault:
                    passed_over.add(subject)
                continue
            if not directive.sender.has_password:
                continue
            # A quoted block that must not be obeyed is kept, but marked with a fault.
            if not directive.may_be_quoted:
                block = structs.replace(block, fault=Fault("quoted-gm"), notes=())
            elif directive.body == "letter":
                if not block.under_letter:
                    block = structs.replace(block, fault=Fault("quoted-press"), notes=())
            elif not block.closed:  # it may be the first half of an earlier one
                block = block.faulted("quoted-no-end")
            if not block.fault:
                above.add((subject, block.turn))
        kept.append(block)
    return [b.noting("quoted-block") if _subject(b, table) in passed_over else b for b in kept]


def with_rivals(blocks: list[Block], lines: Sequence[Line], table: Table) -> list[Block]:
    """Returns the blocks with `rivals` filled in.

    A block's rivals are the other blocks of orders for the same seat, in the same message.
    """
    orders = [block for block in blocks if _subject(block, table)[0] == "orders"]
    if len(orders) < 2:
        return blocks
    between = range(orders[0].span[1], orders[-1].span[0] + 1)
    dividers = [position for position in between if _divides(lines[position])]

    def as_rival(other: Block, block: Block) -> Rival:
        upper, lower = sorted((other.span, block.span))
        is_divided = bisect_left(dividers, upper[1]) < bisect_left(dividers, lower[0] + 1)
        return Rival(other.directive, other.turn, other.span < block.span, is_divided)

    def rivals_of(block: Block) -> tuple[Rival, ...]:
        # A block need not name its turn, so comparing turns is left to the handler.
        same_seat = (other for other in orders if _subject(other, table) == _subject(block, table))
        return tuple(as_rival(other, block) for other in same_seat if other is not block)

    return [structs.replace(block, rivals=rivals_of(block)) for block in blocks]


def _subject(block: Block, table: Table) -> tuple[str, str, str]:
    name = table[block.directive].shares_subject_with or block.directive
    return name, block.game, block.player


def _divides(line: Line) -> bool:
    is_boundary = line.starts in ("signature", "footer", "quote")
    return (
        line.under_rule or is_boundary or bool(_DIVIDER.match(line.text.strip()[:_LONGEST_DIVIDER]))
    )
