"""Defines `Directive`, a mail command such as #orders, and `Table`, which holds them all."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from pbem.host.incoming.header import Block, no_arguments

R = TypeVar("R")

Denial = Literal["seat", "password", "sender", "unverified", "throttled", "damaged"]
Body = Literal[
    "none",
    "lines",  # up to #end
    "optional",  # without #end there is no body, and what follows is chat
    "letter",  # for others to read, so it must be closed and hold no password or quotation
]


@dataclass(frozen=True, kw_only=True)
class Sender(Generic[R]):
    """Says how one kind of sender, such as a player or a GM, logs in."""

    has_password: bool
    # Reads the words that say who is writing, and returns the rest of the line.
    read_login: Callable[[Block, str], tuple[Block, str]]
    # Takes the Incoming message and the block.
    # R is the type of request that the directive's handler gets.
    admit: Callable[[Any, Block], R | Denial]


@dataclass(frozen=True, kw_only=True)
class Directive(Generic[R]):
    name: str
    usage: str
    summary: str  # for #help, which leaves out a directive that has none
    sender: Sender[R]
    handler: Callable[[R], None]  # a PbemError undoes its work, and is sent as the answer
    read_arguments: Callable[[Block, str], Block] = no_arguments
    body: Body = "none"
    place: int = 1000  # #help lists the lowest first
    shares_subject_with: str = ""  # a typed block of either directive beats a quoted one
    ends_in_any_word: bool = False  # so the next line is joined only to a line that was full
    may_be_quoted: bool = True  # whether a block that was filled in inside a quotation counts
    refusals_are_secret: bool = False  # they may quote what was typed, so they are not logged

    def read_header(self, text: str) -> Block:
        """Parses a header into a Block. `text` is the rest of the line after, say, `#orders`."""
        block, rest = self.sender.read_login(Block(self.name), text)
        return block if block.fault else self.read_arguments(block, rest)


class Table(dict[str, Directive[Any]]):
    """All the directives by name, in the order in which #help lists them."""

    def __init__(self, directives: Iterable[Directive[Any]]) -> None:
        for directive in sorted(directives, key=lambda each: (each.place, each.name)):
            if self.setdefault(directive.name, directive) is not directive:
                raise ValueError(f"Two directives are called #{directive.name}.")
        names = "|".join(self)
        self.anywhere = re.compile(rf"(?i)[#＃]({names})\b")
        self.without_hash = re.compile(rf"(?i)\W*({names}):?\s(\s*\S+\s+\S+\s+\S.*)")
        self.mid_line = re.compile(rf"(?i)#({names})\s(\s*\S+\s+\S+\s+\S.*)")
        self._by_slip = {
            slip: self[name] for name in reversed(self) for slip in _with_a_letter_dropped(name)
        }

    def nearest(self, word: str) -> Directive[Any] | None:
        """Returns the directive that the word names, allowing for one typo, or else None."""
        slips = sorted(_with_a_letter_dropped(word) & self._by_slip.keys())
        return self._by_slip[slips[0]] if slips else None


def _with_a_letter_dropped(word: str) -> set[str]:
    """Returns the word, and every spelling of it with one letter missing.

    For example, "end" gives "end", "nd", "ed" and "en".
    """
    return {word, *(word[:n] + word[n + 1 :] for n in range(len(word)))}
