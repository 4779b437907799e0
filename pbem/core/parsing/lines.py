"""Parses a block of typed lines into orders and mistakes. A bad line does not spoil the rest."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from msgspec import Struct, structs

from pbem.core.errors import either
from pbem.core.parsing import suggest
from pbem.core.parsing.orders import BadValue, ForSeveral, Order, OrderParser, ParseError
from pbem.core.parsing.readings import Reader, Reading
from pbem.core.parsing.statements import LineTooLong, Statement, statements_of
from pbem.core.parsing.values import Name
from pbem.core.parsing.words import phrase_of, stem
from pbem.core.text import split_lines

_MOST_SUGGESTIONS = 20  # for one block, as each may take dozens of readings
_MOST_CHOICES = 8
_MOST_CHECKS = 3  # an order that is left out may have hidden the fault of another
_AMBIGUOUS = "The line has several meanings."
_QUOTED = re.compile('"[^"]*"')
_ASIDE = re.compile(
    r"(.+?)(?: ?\((.+)\)|(?: -+ ?| # ?|,? (?=because |so that ))(.+))", re.IGNORECASE
)


class Doubt(Struct, frozen=True):
    """A warning that a line was accepted, but perhaps not as the player meant it."""

    kind: Literal["comment is an order", "may end a comment", "aside left out"]
    text: str = ""


class Line(Struct, frozen=True):
    number: int
    order: Order
    repeats: bool = False
    doubts: tuple[Doubt, ...] = ()

    @property
    def text(self) -> str:
        return f"@{self.order.text}" if self.repeats else self.order.text


class Mistake(Struct, frozen=True):
    number: int
    text: str
    column: int  # in `text`, from 0
    message: str
    examples: tuple[str, ...] = ()


class Remark(Struct, frozen=True):
    """A line among the orders that is ordinary prose, but is not marked as a comment.

    For example, a mail program may have wrapped the end of a comment onto a line of its own.
    """

    number: int
    text: str


class Block(Struct, frozen=True):
    lines: list[Line]
    mistakes: list[Mistake]
    remarks: list[Remark] = []

    @property
    def orders(self) -> list[Order]:
        return [line.order for line in self.lines]


class Viewpoint(Protocol):
    """What the player knows of the game, which helps in reading that player's orders."""

    @property
    def is_for_next_turn(self) -> bool:
        """Whether the orders are for the next turn. A player may also file for later turns."""

    def names(self, orders: Sequence[Order]) -> Iterable[Name]:
        """The names that the player knows, including any that these orders create."""

    def problems(self, orders: Sequence[Order]) -> Mapping[int, str]:
        """Returns {index: text} for each order that has a problem.

        If the order can never work, the text says why. If the order might still work, the text is
        "".
        """


@dataclass
class _Draft:
    """A typed line while it is being parsed, with our best guess so far at what it means."""

    statement: Statement
    orders: Reading
    aside: str = ""
    says_every_turn: bool = False
    has_problem: bool = False
    never_works: str = ""  # the reason


def read_block(
    parser: OrderParser, lines: str | Iterable[str], viewpoint: Viewpoint | None = None
) -> Block:
    """Parses a block of typed lines into orders and mistakes."""
    is_for_next_turn = bool(viewpoint and viewpoint.is_for_next_turn)
    reader = Reader(parser, viewpoint.names if viewpoint else lambda _: (), is_for_next_turn)
    # Lines are numbered from 1, skipping blank lines.
    statements = statements_of(reader, split_lines(lines) if isinstance(lines, str) else lines)
    drafts = [_Draft(s, _as_parsed(s)) for s in statements if s.parsed is not None]
    _check(drafts, viewpoint)
    _read_loosely(reader, [d for d in drafts if _may_be_loose(parser, d, viewpoint)], drafts)
    for _ in range(_MOST_CHECKS):
        _check(drafts, viewpoint)
        dead = [draft for draft in drafts if draft.orders and draft.never_works]
        # An order for a later turn is kept even if it cannot work now.
        if not (dead and is_for_next_turn):
            break
        for draft in dead:
            draft.orders = ()
    filed = {order.text for order in _orders(drafts)}
    return Block(
        [line for draft in drafts for line in _lines(reader, draft, filed)],
        _mistakes(reader, drafts, viewpoint),
        [Remark(s.number, s.text) for s in statements if s.parsed is None],
    )


def _as_parsed(statement: Statement) -> Reading:
    """Returns the orders that the strict grammar found in a line."""
    if isinstance(statement.parsed, ForSeveral):
        # Each unit gets a separate order, so that the player can later amend just one.
        return statement.parsed.orders
    return (statement.parsed,) if isinstance(statement.parsed, Order) else ()


def _orders(drafts: Iterable[_Draft]) -> list[Order]:
    return [order for draft in drafts for order in draft.orders]


def _check(drafts: Sequence[_Draft], viewpoint: Viewpoint | None) -> None:
    owners = [draft for draft in drafts for _ in draft.orders]
    problems = viewpoint.problems(_orders(drafts)) if viewpoint and owners else {}
    for draft in owners:
        draft.has_problem, draft.never_works = False, ""
    for index, reason in problems.items():
        owners[index].has_problem = True
        owners[index].never_works = owners[index].never_works or reason


def _may_be_loose(parser: OrderParser, draft: _Draft, viewpoint: Viewpoint | None) -> bool:
    """Whether to parse the line again, in case it is written in everyday words."""
    if not draft.orders:
        return not isinstance(draft.statement.parsed, LineTooLong)
    if viewpoint is None:
        return False
    named = _words_in_names(draft.orders[0])
    if draft.never_works or (draft.has_problem and named):
        return True
    is_canonical = draft.statement.text == draft.orders[0].text
    # The grammar may have mistaken an ordinary word, such as "and", for part of a name.
    return bool(named) and not is_canonical and not parser.wording.small_words.isdisjoint(named)


def _words_in_names(order: Order) -> list[str]:
    words = _QUOTED.sub("", order.text).split()
    return [word.lower() for word in words if word.istitle() and word.isalpha()]


def _read_loosely(reader: Reader, loose: Sequence[_Draft], drafts: Sequence[_Draft]) -> None:
    """Parses the `loose` lines again, this time allowing everyday wording."""
    reader.learn_names(_orders(drafts))
    for draft in loose:
        _reread(reader, draft)
    # One line may have created a name that another line uses.
    if loose and reader.learn_names(_orders(drafts)):
        for draft in loose:
            _reread(reader, draft)


def _reread(reader: Reader, draft: _Draft) -> None:
    text, parsed = draft.statement.text, _as_parsed(draft.statement)
    readings, aside = reader.readings(text), ""
    once = "" if readings else _without_every_turn(reader, text)
    if once:
        readings = reader.readings(once)
    elif not readings and (found := _ASIDE.fullmatch(text)):
        aside = found[2] or found[3]
        readings = reader.readings(found[1]) if _is_only_a_remark(reader, aside) else []
    draft.orders, draft.aside, draft.says_every_turn = parsed, "", False
    if any(_prefers_strict_parse(reader.parser, parsed, reading, draft) for reading in readings):
        return
    if len(readings) == 1:
        draft.orders, draft.aside, draft.says_every_turn = readings[0], aside, bool(once)
    elif readings and not draft.has_problem:  # as "Name C2 as leader", which the grammar accepts
        draft.orders = ()


def _without_every_turn(reader: Reader, text: str) -> str:
    """Removes a phrase such as "every turn" from the line.

    Returns "" if there is no such phrase, or if the line holds several orders.
    """
    sentence = reader.sentence(text)
    words = sentence.words
    for start in range(len(words)):
        for end in sentence.wording.every_turn.ends(words, start):
            after = text[sentence.column(end) :] if end < len(words) else ""
            once = f"{text[: sentence.column(start)]}{after}".strip(" ,:")
            # In a line of several orders, the phrase may not apply to them all.
            return once if all(len(orders) == 1 for orders in reader.readings(once)) else ""
    return ""


def _prefers_strict_parse(
    parser: OrderParser, parsed: Reading, reading: Reading, draft: _Draft
) -> bool:
    """Whether to keep the strict grammar's result, `parsed`, instead of the looser `reading`."""
    old, new = (" ".join(order.text for order in orders) for orders in (parsed, reading))
    # The two may differ only in the spelling of names.
    if stem(old) == stem(new):
        return True
    if not parsed or draft.never_works:
        return False
    has_same_verb = old.split()[0] == new.split()[0]
    if has_same_verb and len(old.split()) != len(new.split()):
        return False
    return parser.wording.small_words.isdisjoint(_words_in_names(parsed[0]))


def _is_only_a_remark(reader: Reader, aside: str) -> bool:
    """Whether `aside`, the extra words at the end of an order, can safely be ignored."""
    words, wording = phrase_of(aside), reader.parser.wording
    names = {word for _, called, _ in reader.names.all for word in phrase_of(called)}
    has_name = aside.istitle() or not (names - wording.small_words).isdisjoint(words)
    # A name or a number might be part of the order.
    if has_name or any(char.isdigit() for char in aside):
        return False
    return not (wording.conditions.occur_in(words) or reader.readings(aside))


def _lines(reader: Reader, draft: _Draft, filed: set[str]) -> list[Line]:
    statement, doubts = draft.statement, []
    if statement.may_end_comment:
        doubts.append(Doubt("may end a comment"))
    if draft.aside:
        doubts.append(Doubt("aside left out", draft.aside))
    if draft.orders and statement.comment:
        meant = suggest.order_in_comment(reader, statement.text, statement.comment)
        doubts += [Doubt("comment is an order", o.text) for o in meant if o.text not in filed]
    repeats = statement.repeats or draft.says_every_turn
    return [
        Line(statement.number, order, repeats, tuple(doubts) if n == 0 else ())
        for n, order in enumerate(draft.orders)
    ]


def _mistakes(
    reader: Reader, drafts: Sequence[_Draft], viewpoint: Viewpoint | None
) -> list[Mistake]:
    bad = [draft for draft in drafts if not draft.orders]
    filed = _orders(drafts)
    return [
        _explained(reader, draft, filed, viewpoint)
        if n < _MOST_SUGGESTIONS and not isinstance(draft.statement.parsed, LineTooLong)
        else _mistake(reader.parser, draft)
        for n, draft in enumerate(bad)
    ]


def _mistake(parser: OrderParser, draft: _Draft) -> Mistake:
    number, text, error = draft.statement[:3]
    if draft.never_works or not isinstance(error, ParseError):
        return Mistake(number, text, 0, draft.never_works or _AMBIGUOUS)
    return Mistake(number, text, error.column, str(error), tuple(parser.examples(text)))


def _explained(
    reader: Reader, draft: _Draft, filed: list[Order], viewpoint: Viewpoint | None
) -> Mistake:
    """Builds the Mistake for a bad line, adding a "Did you mean" or other advice."""
    text = draft.statement.text
    readings = reader.readings(text)
    if len(readings) == 1 and draft.never_works and not suggest.has_lookalike(text):
        return _mistake(reader.parser, draft)
    guesses = (readings if len(readings) > 1 else suggest.respelt(reader, text))[:_MOST_CHOICES]
    if viewpoint and guesses:
        trial = [_Draft(draft.statement, orders) for orders in (tuple(filed), *guesses)]
        _check(trial, viewpoint)
        guesses = [guess.orders for guess in trial[1:] if not guess.never_works]
    mistake = _located(reader, draft)
    if guesses:
        question = f"Did you mean {either(' and '.join(o.text for o in g) for g in guesses)}?"
        if len(readings) > 1:
            return Mistake(mistake.number, text, 0, f"{_AMBIGUOUS} {question}")
        fault = mistake.message.partition(" Did you mean ")[0]
        return Mistake(mistake.number, text, mistake.column, f"{fault} {question}")
    advice = suggest.advice(reader, text, mistake.column)
    return structs.replace(mistake, message=f"{mistake.message} {advice}".strip())


def _located(reader: Reader, draft: _Draft) -> Mistake:
    """Builds the Mistake for a bad line, pointing at the first word that cannot be read."""
    mistake, error = _mistake(reader.parser, draft), draft.statement.parsed
    knows_enough = reader.names.all or mistake.column == 0  # or every name would stop it
    stop = suggest.furthest_stop(reader, mistake.text) if knows_enough else None
    if draft.never_works:
        is_better = stop is not None and stop.is_whole
    else:
        is_better = (
            stop is not None and stop.column > mistake.column and not isinstance(error, BadValue)
        )
    if stop and is_better:
        fault = f"'{stop.word}' is no word or name that fits here."
        fault = fault if stop.word else "The order stops short."
        examples = tuple(reader.parser.examples(stop.verb))
        return Mistake(mistake.number, mistake.text, stop.column, fault, examples)
    if isinstance(error, ParseError) and not draft.never_works:
        return structs.replace(mistake, message=error.fault)
    return mistake
