"""Checks a player's letter for things that its readers must not see, such as a password."""

import re
from collections.abc import Sequence

from msgspec import structs

from pbem.host.incoming.directive import Table
from pbem.host.incoming.header import Block
from pbem.mail.lines import Line

# It stands in the ready block that ends each letter.
_PLACEHOLDER = "your words"


def with_letter(block: Block, body: Sequence[Line], table: Table) -> Block:
    """Returns a copy of the block with `body` as its letter.

    If the letter must not be sent, such as when it holds a password, the copy has a fault.
    """
    body = [line for line in body if line.text.strip().lower() != _PLACEHOLDER]
    filled = [n for n, line in enumerate(body) if line.text]
    body = body[filled[0] : filled[-1] + 1] if filled else []
    # Lines that quote other mail are checked later.
    quotes = frozenset(n for n, line in enumerate(body) if line.quoted and not block.quoted)
    block = structs.replace(block, lines=tuple(line.text for line in body), quotes=quotes)
    if not block.closed:
        return block.faulted("press-no-end")
    for n, line in enumerate(body):
        if n not in quotes and table.anywhere.search(line.text):
            return faulted_at(block, "press-holds-directive", n + 1, line.text)
    if number := line_with_password(block.lines, block.password):
        return block.faulted("press-holds-password", str(number))
    for n, line in enumerate(body):
        if n not in quotes and line.starts == "signature":
            return faulted_at(block, "press-holds-quote", n + 1, line.text)
    has_own_words = any(line.text.strip() for n, line in enumerate(body) if n not in quotes)
    return block if has_own_words or quotes else block.faulted("press-empty")


def faulted_at(block: Block, code: str, number: int, text: str) -> Block:
    return block if block.fault else block.faulted(code, str(number)).noting("line", text)


def line_with_password(lines: Sequence[str], password: str) -> int:
    """The number of the first line that holds the password, counting from 1, or else 0."""
    letters = _letters_of(password)
    # A short password counts only as a whole word.
    if len(letters) < 6:
        whole_word = re.compile(rf"(?i)(?<!\w){re.escape(password)}(?!\w)")
        return next((n for n, line in enumerate(lines, 1) if whole_word.search(line)), 0)
    rows = [_letters_of(line) for line in lines]
    # Joining the rows finds a password that is wrapped over two lines.
    offset = "".join(rows).find(letters)
    for number, row in enumerate(rows if offset >= 0 else (), 1):
        if offset < len(row):
            return number
        offset -= len(row)
    return 0


def _letters_of(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
