"""Splits a #gm block into commands, rejoining any that a mail program wrapped."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from pbem.core.errors import closest, did_you_mean
from pbem.core.text import tidy, was_full
from pbem.host.incoming.gm.commands import VERBS, Command
from pbem.host.incoming.header import Block
from pbem.host.incoming.letters import line_with_password
from pbem.host.site.masking import masked
from pbem.host.site.refusal import Refusal

_START = re.compile(
    r"(?i)(?:[0-9]{1,2}[.)] |[-*•+_`\"' ])*(?:please,? )?(pbem )?(roll back|[^\W\d_]*)"
    r"[*_`\"']*[:,.!]?(?: |$)(.*)"
)
_WIDEST_WRAP = 80
_FEWEST_WORDS_OF_PROSE = 3
_LONGEST_SHOWN = 300


class BadLine(NamedTuple):
    number: int
    line: str
    why: Refusal
    verb: str  # the one that was probably meant, if any


@dataclass
class _Reader:
    rows: Sequence[str]
    game: str
    handles: Collection[str]

    def split(self, row: str) -> tuple[str, str]:
        """Splits a row into (command word, arguments)."""
        match = _START.match(row)
        if not match:
            return "", row
        verb, rest = match[2].lower().replace(" ", ""), match[3]
        # A GM may put the game's name after the command word, as at the shell. Drop the name.
        first, _, others = rest.partition(" ")
        may_be_meant = self.game in self.handles or (verb == "announce" and not match[1])
        return verb, others if first.lower() == self.game and not may_be_meant else rest

    def is_command(self, row: str) -> bool:
        verb, rest = self.split(row)
        try:
            player = VERBS[verb].read(rest).player
        except (KeyError, ValueError):
            return False
        return not player or player in self.handles

    def may_be_wrapped(self, position: int) -> bool:
        """Whether row `position` may be the rest of a long line that a mail program wrapped."""
        above, row = self.rows[position - 1], self.rows[position]
        return bool(row) and was_full(above, row) and len(above) <= _WIDEST_WRAP

    def unwrapped(self, first: int) -> tuple[str, int]:
        """Rejoins the wrapped line at row `first`. Returns (whole line, index of the next row)."""
        after = first + 1
        while (
            after < len(self.rows)
            and self.may_be_wrapped(after)
            and not self.is_command(self.rows[after])
        ):
            after += 1
        return " ".join(self.rows[first:after]), after

    def may_be_cut_at(self, position: int) -> bool:
        """Whether row `position` might continue the text of the command above it."""
        if position == len(self.rows) or not (row := self.rows[position]):
            return False
        verb, _ = self.split(row)
        if self.is_command(row):
            is_finished = self.rows[position - 1].endswith((".", "!", "?", '"'))
            is_plain = verb == "status" or "note:" in row.lower()  # no sentence goes on like that
            return self.may_be_wrapped(position) and not (is_finished or is_plain)
        is_prose = len(row.split()) >= _FEWEST_WORDS_OF_PROSE or row.endswith((".", "!", "?"))
        return is_prose and not row.startswith(";") and not closest(verb, VERBS)

    def read(self, first: int) -> tuple[Command | Refusal, int]:
        """Reads the command at row `first`. Returns (command or Refusal, index of the next row)."""
        verb, _ = self.split(self.rows[first])
        if verb not in VERBS:
            return Refusal("gm_unknown", hint=did_you_mean(verb, VERBS)), self.unwrapped(first)[1]
        takes = VERBS[verb].takes
        is_long = takes in ("note", "words") or verb == "replace"
        line, after = self.unwrapped(first) if is_long else (self.rows[first], first + 1)
        orders: Sequence[str] = ()
        if takes == "orders":
            later = range(after, len(self.rows))
            after = next((n for n in later if self.is_command(self.rows[n])), len(self.rows))
            orders = self.rows[first + 1 : after]
        try:
            given = VERBS[verb].read(self.split(line)[1])
        except ValueError:
            return Refusal("gm_usage", usage=VERBS[verb].usage), after
        if takes == "words" and not given.text:  # then the rest of the block is the text
            given = structs.replace(given, text="\n".join(self.rows[after:]))
            after = len(self.rows)
        elif given.text and takes != "orders" and self.may_be_cut_at(after):
            return Refusal("gm_may_be_cut"), self.unwrapped(after)[1]
        if given.text.strip().lower() == "your words":
            return Refusal("gm_placeholder"), after
        return Command(first + 1, line, verb, given, tuple(orders)), after


def read_commands(
    block: Block, handles: Collection[str], other_passwords: Collection[str] = ()
) -> Iterator[Command | BadLine]:
    """Parses the commands in a #gm block."""
    passwords = [block.password, *other_passwords]
    rows = [tidy(line) for line in block.lines]
    reader, position = _Reader(rows, block.game, handles), 0
    while position < len(rows):
        first = position
        if not rows[first] or rows[first].startswith(";"):
            position += 1
            continue
        found, position = reader.read(first)
        typed = found.line if isinstance(found, Command) else rows[first]
        shown = masked(typed, passwords)[:_LONGEST_SHOWN]
        if any(line_with_password(rows[first:position], each) for each in passwords):
            found, shown = Refusal("gm_holds_password"), "..."
        elif not block.closed and position == len(rows) and typed.lower().strip(".") == "end":
            found = Refusal("gm_bare_end")
        if isinstance(found, Refusal):
            yield BadLine(first + 1, shown, found, closest(reader.split(rows[first])[0], VERBS))
        else:
            yield structs.replace(found, line=shown)
