"""Strips comments and bullets from typed lines, and rejoins lines that a mail program wrapped."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from pbem.core.errors import PbemError, closest
from pbem.core.parsing.orders import ForSeveral, Order, ParseError
from pbem.core.parsing.readings import Reader
from pbem.core.text import tidy, was_full

MOST_LINES = 5_000
LONGEST_LINE = 2_000
# Counts each time that text is tidied or parsed. The two limits above alone would allow minutes.
_MOST_CHARACTERS = 1_000_000
_USUAL_WRAP = 70
_MOST_WRAPS = 40

_BEFORE_COMMENT = re.compile(r'(?:[^";/]|/(?!/)|"[^"]*"?)*')
_LIST_MARK = re.compile(r"^(?:[-*•·◦▪]|o(?= )|\(?[0-9]{1,4}(?:\)|\.(?![0-9]))) *")
# Matches * and _ only at the edge of a word, so that 5*100 does not become 5100.
_EMPHASIS = re.compile(r'("[^"]*")|(?<![\w*])[*_]+|(?<![*_])[*_]+(?![\w*])')
_ORDER_WORD = re.compile("[A-Z]{3,}|[A-Za-z][0-9]{1,5}")  # capitals, or a unit's number


class LineTooLong(ParseError):
    """The error for a line that is too long to parse. Only the start of the line is kept."""


class Statement(NamedTuple):
    """One line as the player typed it, with any wrapping undone, and the result of parsing it."""

    number: int
    text: str  # without its comment
    parsed: Order | ParseError | None = None  # None if it holds no order
    repeats: bool = False
    comment: str = ""
    may_end_comment: bool = False  # it may be the wrapped rest of a comment above it

    @property
    def is_unfinished(self) -> bool:
        return isinstance(self.parsed, ParseError) and self.parsed.unfinished


class _Typed(NamedTuple):
    number: int
    text: str  # tidy, with its comment


class _Metered:
    """A wrapper that limits how much work a parser does on one block of orders."""

    def __init__(self, reader: Reader) -> None:
        parser, self.readings = reader.parser, reader.readings
        self.verbs, self.keywords = parser.verbs, parser.keywords
        self._parse = parser.parse
        self._characters = 0

    def charge(self, text: str) -> str:
        self._characters += len(text)
        if self._characters > _MOST_CHARACTERS:
            raise PbemError(
                f"A block may hold at most about {_MOST_CHARACTERS // 2:,} characters, and fewer "
                "if its lines are wrapped; send a shorter one."
            )
        return text

    def parse(self, line: str) -> Order:
        order = self._parse(self.charge(line))
        if isinstance(order, ForSeveral):
            for each in order.orders:
                self.charge(each.text)
        return order


def statements_of(reader: Reader, lines: Iterable[str]) -> list[Statement]:
    """Parses a player's lines into Statements, rejoining orders that a mail program wrapped."""
    parser = _Metered(reader)
    typed = _typed_lines(parser, lines)
    statements = []
    position, comment_line = 0, ""
    while position < len(typed):
        first = typed[position]
        statement, used = _read_with_wraps(parser, typed[position : position + _MOST_WRAPS])
        position += used
        last = typed[position - 1].text
        follows_comment = bool(comment_line and statement.text) and was_full(
            comment_line, first.text
        )
        if follows_comment and _is_prose(parser, statement):
            statements.append(Statement(first.number, first.text))
            comment_line = last
            continue
        if follows_comment and _may_have_wrapped(comment_line, first.text):
            statement = statement._replace(may_end_comment=True)
        if statement.text:
            statements.append(statement)
        elif not first.text.startswith((";", "//")):
            statements.append(Statement(first.number, first.text))
        comment_line = last if _has_comment(last) else ""
    return statements


def _typed_lines(parser: _Metered, lines: Iterable[str]) -> list[_Typed]:
    typed: list[_Typed] = []
    for line in lines:
        # One character past the limit is enough to refuse the line.
        text = tidy(parser.charge(line)) if len(line) <= LONGEST_LINE else line[: LONGEST_LINE + 1]
        if text:
            # Blank lines are not counted, because mail programs add them.
            typed.append(_Typed(len(typed) + 1, text))
        if len(typed) > MOST_LINES:
            raise PbemError(f"A block may hold at most {MOST_LINES:,} lines; send a shorter one.")
    return typed


@lru_cache(64)  # a line is looked at again to see whether it was wrapped
def _parts(line: str) -> tuple[str, bool, str]:
    """Splits a line into (the order's text, whether an @ makes it repeat, its comment)."""
    match = _BEFORE_COMMENT.match(line)
    text = match[0] if match else line
    comment = line[len(text) :].lstrip(";/ ")
    text = _LIST_MARK.sub("", text)
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(lambda found: found[1] or "", text)
    text = text.strip()
    return text.removeprefix("@").strip().rstrip("., "), text.startswith("@"), comment


def _read(parser: _Metered, typed: _Typed) -> Statement:
    if len(typed.text) > LONGEST_LINE:
        error = LineTooLong(f"A line may hold at most {LONGEST_LINE:,} characters; shorten it.")
        return Statement(typed.number, tidy(typed.text[:60]) + "...", error)
    text, repeats, comment = _parts(typed.text)
    if not text:
        return Statement(typed.number, "")
    try:
        return Statement(typed.number, text, parser.parse(text), repeats, comment)
    except ParseError as error:
        return Statement(typed.number, text, error.with_traceback(None), repeats, comment)


def _read_with_wraps(parser: _Metered, typed: Sequence[_Typed]) -> tuple[Statement, int]:
    """Parses the first statement, joining any wrapped lines. Returns (statement, lines used)."""
    best = latest = _read(parser, typed[0])
    if isinstance(best.parsed, ParseError):
        parser.readings(best.text)  # before the next line's, as the allowance of work may run out
    used, joined = 1, typed[0]
    for count in range(1, len(typed)):
        before, after = typed[count - 1].text, typed[count].text
        if not latest.text or _has_comment(joined.text):
            break
        if not _may_continue(parser, joined.text, before, after, latest.is_unfinished):
            break
        joined = _Typed(joined.number, f"{joined.text} {after}")
        latest = _read(parser, joined)
        is_loose_order = was_full(before, after) and parser.readings(latest.text)
        if isinstance(latest.parsed, Order) or is_loose_order:
            best, used = latest, count + 1
        elif not latest.is_unfinished:
            break
    return best, used


def _may_continue(parser: _Metered, joined: str, before: str, after: str, unfinished: bool) -> bool:
    """Whether the line `after` may be the rest of an order that a mail program wrapped."""
    # `joined` is the order so far, and `before` is its last line.
    text, repeats, _ = _parts(after)
    word = text.partition(" ")[0]
    is_verb = word.upper() in parser.verbs
    if not word or repeats:
        return False
    # On a short line that is whole, a last "Then" is the end of a name.
    if is_verb and joined.upper().endswith(" THEN") and (unfinished or was_full(before, text)):
        return True
    if is_verb and _is_order(parser, text):
        return False
    if _is_next_keyword(parser, joined, word):
        return True
    if parser.readings(text):
        return unfinished and not _takes_any_word(parser, joined)
    if not _takes_any_word(parser, joined):
        return True
    # The line ends in a name, which must not swallow a bad order or a "Thanks, all".
    if is_verb:
        return was_full(before, text) and unfinished
    if not word[0].isalpha():
        return True
    return (unfinished or was_full(before, text)) and not _is_misspelt_order(parser, text)


def _may_have_wrapped(comment_line: str, after: str) -> bool:
    """Whether the line `after` may be the rest of a comment that a mail program wrapped."""
    if comment_line.endswith((".", "!", "?")) or after[0] in "@-*•":
        return False
    # A line that starts with a word in capitals is less likely to be part of the comment.
    if after.partition(" ")[0].isupper():
        return comment_line[0] != ";" and was_full(comment_line, after, _USUAL_WRAP)
    return True


def _has_comment(text: str) -> bool:
    return (";" in text or "//" in text) and _BEFORE_COMMENT.fullmatch(text) is None


def _is_order(parser: _Metered, text: str) -> bool:
    return isinstance(_read(parser, _Typed(0, text)).parsed, Order)


def _takes_any_word(parser: _Metered, text: str) -> bool:
    longer = _read(parser, _Typed(0, f"{text} Xyzzy"))
    return longer.is_unfinished or isinstance(longer.parsed, Order)


def _is_next_keyword(parser: _Metered, text: str, word: str) -> bool:
    if word.upper() not in parser.keywords:
        return False
    longer = _read(parser, _Typed(0, f"{text} {word}"))
    if isinstance(longer.parsed, Order):
        return longer.parsed.text.endswith(word.upper())
    return longer.is_unfinished


def _is_misspelt_order(parser: _Metered, text: str) -> bool:
    word, _, rest = text.partition(" ")
    verb = closest(word, parser.verbs)
    return bool(verb) and _is_order(parser, f"{verb} {rest}")


def _is_prose(parser: _Metered, statement: Statement) -> bool:
    """Whether the statement is ordinary prose, rather than an order or an attempt at one."""
    text = statement.text
    if isinstance(statement.parsed, Order | LineTooLong) or statement.repeats:
        return False
    if any(
        word.upper() in parser.verbs or _ORDER_WORD.fullmatch(word) for word in text.split()[:2]
    ):
        return False
    return not (parser.readings(text) or _is_misspelt_order(parser, text))
