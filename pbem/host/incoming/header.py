"""Parses a directive's first line, such as `#orders GAME PLAYER PASSWORD turn 3`."""

import re
from datetime import datetime

from msgspec import Struct, structs

from pbem.core.text import tidy
from pbem.host.site.passwords import WRAPPERS, is_placeholder, password_as_read

_TURN_NUMBER = "turn[ :#=]*([0-9]{1,6})"
_TURN = re.compile(rf"(?i)[(\[]?(?:for )?{_TURN_NUMBER}[)\]]?")
_TURN_AMONG_WORDS = re.compile(rf"(?i)\b{_TURN_NUMBER}\b")


class Fault(Struct, frozen=True):
    """Why a block cannot be obeyed. The host's templates hold the wording."""

    code: str
    word: str = ""  # never a password


class Note(Struct, frozen=True):
    """A remark that tells the sender how a block was read.

    For example, it may say that some of the text was ignored.
    """

    code: str  # picks the wording in host/reading-notes.txt
    texts: tuple[str, ...] = ()
    date: datetime | None = None


class Rival(Struct, frozen=True):
    """Another block of orders for the same seat, in the same message."""

    directive: str
    turn: int | None
    is_above: bool
    is_divided: bool  # whether a rule or a header stands between the two


class Block(Struct, frozen=True):
    """One directive as it was read from a message: its header and its body."""

    directive: str
    game: str = ""
    player: str = ""
    password: str = ""
    turn: int | None = None
    recipients: tuple[str, ...] = ()
    anonymous: bool = False
    arguments: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    closed: bool = True
    quoted: bool = False
    fingerprint: str = ""
    fault: Fault | None = None
    quotes: frozenset[int] = frozenset()  # which of a letter's lines are quoted
    under_letter: bool = False  # whether a letter is quoted above it, as above a ready block
    span: tuple[int, int] = (0, 0)  # the positions of its first line and of the first after it
    rivals: tuple[Rival, ...] = ()
    notes: tuple[Note, ...] = ()

    def noting(self, code: str, *texts: str, date: datetime | None = None) -> "Block":
        return structs.replace(self, notes=(*self.notes, Note(code, texts, date)))

    def faulted(self, code: str, word: str = "") -> "Block":
        """Returns the block marked with this fault, or unchanged if it already has a fault."""
        return self if self.fault else structs.replace(self, fault=Fault(code, word))

    def with_arguments(self, *arguments: str) -> "Block":
        return structs.replace(self, arguments=arguments)


def read_game(block: Block, words: list[str]) -> tuple[Block, list[str]]:
    """Takes the first word as the game's name. Returns (updated block, remaining words)."""
    game = as_name(words[0]) if words else ""
    if not game:
        return block.faulted("no-game"), []
    return structs.replace(block, game=game), words[1:]


def read_seat(block: Block, words: list[str]) -> tuple[Block, list[str]]:
    """Reads GAME PLAYER into the block, and returns the words after them."""
    block, words = read_game(block, words)
    player = as_name(words[0]) if words else ""
    if not player:
        return block.faulted("no-player"), []
    return structs.replace(block, player=player), words[1:]


def read_login(block: Block, text: str) -> tuple[Block, str]:
    """Reads GAME PLAYER PASSWORD from `text`. Returns (updated block, rest of the line)."""
    return read_password(*read_seat(block, words_of(text)))


def read_password(block: Block, words: list[str]) -> tuple[Block, str]:
    """Takes the first word as the password. Returns (updated block, rest of the line)."""
    only_a_turn = len(words) == 2 and _TURN.fullmatch(" ".join(words))
    if not words or only_a_turn or is_placeholder(words[0]):
        return block.faulted("no-password"), ""
    block = structs.replace(block, password=password_as_read(words[0]))
    return block, " ".join(words[1:]).strip("*. ")


def with_gaps_filled(text: str) -> str:
    """Adds placeholders to an orders header, so that it parses like a mailed header.

    In a GM's file of orders, the header may leave out the game, the player and the password.
    """
    words = words_of(text)
    game, player = [*words[:2], *("GAME", "PLAYER")[len(words) :]]
    rest, tail = " ".join(words[2:]), " ".join(words[3:])
    # Of the remaining words, keep only what looks like a turn.
    if turns := _TURN_AMONG_WORDS.findall(rest):
        tail = f"turn {turns[-1]}"
    elif unclear := re.search(r"(?i)(?<!\S)turn[:#=]?(?!\S).*", rest):
        tail = unclear[0]
    elif not tail.isdigit():
        tail = ""
    return f"{game} {player} unchecked {tail}"


def words_of(text: str) -> list[str]:
    return [word for word in tidy(text).partition(" ;")[0].split() if word.strip("*")]


def as_name(word: str) -> str:
    return word.strip(WRAPPERS + ".,:").lower()


def no_arguments(block: Block, tail: str) -> Block:
    return block.faulted("extra-words") if tail else block


def read_turn(block: Block, tail: str) -> Block:
    if turn := _TURN.fullmatch(tail):
        return structs.replace(block, turn=int(turn[1]))
    if re.fullmatch(r"(?i)turn\b\S*( \S+)?|[0-9]+", tail):
        return block.faulted("bad-turn")
    return no_arguments(block, tail)
