"""Works out which orders a line could mean, when it is written in everyday words.

Each possible meaning is called a "reading". To find one, we split the line into clauses, rewrite
each clause as a standard order, and parse that with the strict grammar.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from msgspec import structs

from pbem.core.parsing.clauses import SEPARATORS, Clause, partial_clauses
from pbem.core.parsing.orders import Order, OrderParser, ParseError
from pbem.core.parsing.values import SEVERAL, Name, Names, Sentence
from pbem.core.parsing.wording import TIMES, Form, Slot
from pbem.core.parsing.words import Phrase

Reading = tuple[Order, ...]

_MOST_WORDS = 40
_MOST_COPIES = 10
_MOST_CUTS = 200  # ways of cutting one line into clauses
_MOST_STEPS_A_LINE = 20_000
_MOST_STEPS = 60_000  # for one block: some hundreds of loose lines, and a few seconds
_CLOSING = re.compile(
    r"(?:[\s,.!?]|[^\x00-\x7f\w]|(?<=[ ,])(?:please|pls|thanks|thank you))+$", re.I
)


class _Cut(NamedTuple):
    """One clause of a line, together with any separators before it, such as "and" or a comma."""

    separators: tuple[str, ...]
    clause: Clause


class _Step(NamedTuple):
    form: Form
    values: Sequence[str]
    follows_then: bool


class Reader:
    """Parses one block of orders, which may be written in everyday words.

    To limit CPU time, the whole block gets `_MOST_STEPS` search steps. Once the steps run out, any
    line not yet parsed counts as unreadable.
    """

    def __init__(
        self,
        parser: OrderParser,
        find_names: Callable[[Sequence[Order]], Iterable[Name]],
        is_for_next_turn: bool,
    ) -> None:
        self.parser = parser
        self._is_for_next_turn = is_for_next_turn
        self._find_names = find_names
        self._steps_left = _MOST_STEPS
        self._naming_orders: Sequence[Order] = []
        self._names: Names | None = None  # most blocks never need them
        self._readings: dict[str, list[Reading]] = {}

    def learn_names(self, orders: Sequence[Order]) -> bool:
        """Learns the new names in `orders`, such as the name of a new army.

        Returns True if the known names changed, so that earlier lines need reading again.
        """
        known, self._names, self._naming_orders = self._names, None, orders
        if known is None or known.all == self.names.all:
            return False
        self._readings.clear()
        return True

    @property
    def names(self) -> Names:
        if self._names is None:
            self._names = Names(self._find_names(self._naming_orders))
        return self._names

    def sentence(self, text: str) -> Sentence:
        return Sentence(text, self.parser.wording, self.names, self.parser.terminals)

    def readings(self, text: str) -> list[Reading]:
        """Returns the best ways to read the line as orders. An ambiguous line has several."""
        if text not in self._readings:
            self._readings[text] = self._find(text)
        return self._readings[text]

    def _find(self, text: str) -> list[Reading]:
        if self._steps_left <= 0 or len(text) > 10 * _MOST_WORDS:
            return []
        sentence = self.sentence(_CLOSING.sub("", text))
        if not 0 < len(sentence.words) <= _MOST_WORDS:
            return []
        search = _Search(sentence)
        ranked: dict[tuple[int, ...], dict[str, Reading]] = {}
        cuts = list(islice(search.cuts(0, None, ()), _MOST_CUTS))
        self._steps_left -= search.steps + len(cuts) + len(sentence.words)
        if len(cuts) == _MOST_CUTS or search.steps > _MOST_STEPS_A_LINE:
            return []  # a reading that was not reached might differ
        for cut in cuts:
            for defaults, reading in self._readings_of(cut):
                meaning = repr([structs.replace(order, text="") for order in reading])
                ranked.setdefault(_rank(cut, defaults), {}).setdefault(meaning, reading)
        best = ranked[min(ranked)].values() if ranked else []
        return sorted(best, key=lambda reading: [order.text for order in reading])

    def _readings_of(self, cuts: Sequence[_Cut]) -> Iterator[tuple[int, Reading]]:
        """Turns the clauses into orders, using defaults for the values that were left out.

        For each choice of defaults, it yields (how many were used, the orders).
        """
        clauses = _completed(cuts)
        if clauses is None:
            return
        gaps = [(n, i) for n, clause in enumerate(clauses) for i in clause.missing]
        slots = [clauses[n].form.slots[i] for n, i in gaps]
        if len(cuts) > 1 and any(slot.is_actor for slot in slots):
            return  # it may well mean a unit that an earlier clause speaks of
        for defaults in product(*map(self._defaults, slots)):
            values = [list(clause.values) for clause in clauses]
            for (n, i), default in zip(gaps, defaults, strict=True):
                values[n][i] = default
            filled = [c._replace(values=tuple(v)) for c, v in zip(clauses, values, strict=True)]
            with suppress(ParseError):
                yield len(gaps), self._orders(cuts, filled)

    def _defaults(self, slot: Slot) -> list[str]:
        return [value.text for value in self.sentence(slot.default).values(slot.kind, 0)]

    def _orders(self, cuts: Sequence[_Cut], clauses: Sequence[Clause]) -> Reading:
        """Turns the clauses of one line into orders."""
        tasks: list[list[_Step]] = []
        by_unit: dict[str, list[_Step]] = {}
        for cut, clause in zip(cuts, clauses, strict=True):
            for actor, values in _one_per_order(clause):
                steps = by_unit.setdefault(actor, []) if actor else []
                if not steps:
                    tasks.append(steps)
                meant = self._looked_up(clause.form, actor, values)
                steps.append(_Step(clause.form, meant, "then" in cut.separators))
        orders = tuple(order for steps in tasks for order in self._task(steps))
        if _clash(orders):
            raise ParseError("One part of the line would replace another.")
        return orders

    def _looked_up(self, form: Form, actor: str, values: list[str]) -> list[str]:
        """Translates any values whose meaning depends on which unit gets the order.

        For example, the square just north of the unit `actor` becomes the direction N. Other values
        are returned unchanged.
        """
        meant = list(values)
        for n, slot in enumerate(form.slots):
            if slot.table and values[n]:
                found = self.names.look_up(slot.table, f"{actor} {values[n].strip('«»')}".strip())
                # Orders for a later turn are refused, since the unit may have moved by then.
                if len(found) != 1 or not self._is_for_next_turn:
                    raise ParseError("The position gives the value no one meaning.")
                meant[n] = found[0]
        return meant

    def _task(self, steps: Sequence[_Step]) -> list[Order]:
        """Parses a unit's steps, such as "move north, then claim", into orders."""
        orders = [self._parse(step.form, step.values) for step in steps]
        # Some games have a keyword, such as THEN, that joins a sequence of steps into one order.
        keyword = self.parser.wording.sequence
        if keyword and (_clash(orders) or any(step.follows_then for step in steps[1:])):
            with suppress(ParseError):
                sequence = orders[0]
                for form, values, _ in steps[1:]:
                    unnamed = ["" if n == form.actor else value for n, value in enumerate(values)]
                    sequence = self._parse(form, unnamed, f"{sequence.text} {keyword} ")
                return [sequence]
        return orders

    def _parse(self, form: Form, values: Sequence[str], opening: str = "") -> Order:
        """Fills in the blanks of `form` with `values`, and parses the result as an order."""

        def plain(found: re.Match[str]) -> str:
            has_keyword = not self.parser.keywords.isdisjoint(found[1].upper().split())
            return f'"{found[1]}"' if has_keyword or re.search("[0-9]", found[1]) else found[1]

        text = opening + _filled(form, values)
        # First try with quotes only around the names that seem to need them.
        with suppress(ParseError):
            return self.parser.parse(re.sub("«(.*?)»", plain, text))
        return self.parser.parse(re.sub("[«»]", '"', text))


class _Search:
    """Finds the ways to split a typed line into clauses."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._words = sentence, sentence.words
        forms = sentence.wording.forms
        self._forms = [f for f in forms if f.verb_optional or f.verbs.occur_in(sentence.words)]
        self._clauses: dict[int, list[Clause]] = {}
        self.steps = 0

    def cuts(self, position: int, previous: Clause | None, verb: Phrase) -> Iterator[list[_Cut]]:
        """Yields each way to split the rest of the line into clauses, starting at `position`."""
        start = position
        while start < len(self._words) and self._words[start] in SEPARATORS:
            start += 1
        separators = self._words[position:start]
        if separators[-1:] == ("to",) and not previous:
            start -= 1  # it is a link, as in "to abysia give 5K"
        elif separators[-2:] == ("then", "to") and previous and not previous.has_object:
            start, separators = start - 1, separators[:-1]  # "claim, then to 6,9"
        clauses = self._clauses_at(start)
        if separators == ("+",) and not previous:  # it may begin a verb, as in "+1 health"
            clauses = [*clauses, *self._clauses_at(position)]
        for found in clauses:
            clause = _with_verb_understood(previous, separators, found)
            self.steps += 1
            if self.steps > _MOST_STEPS_A_LINE or not _may_follow(previous, separators, clause):
                continue
            if previous and not clause.verb and not _fits_list(previous, verb, clause):
                continue
            cut = _Cut(separators, clause)
            if clause.end == len(self._words):
                yield [cut]
            else:
                rests = self.cuts(clause.end, clause, clause.verb or verb)
                yield from ([cut, *rest] for rest in rests)

    def _clauses_at(self, start: int) -> list[Clause]:
        """Lists the clauses that begin at `start` and end at a separator or the line's end."""
        if start not in self._clauses:
            found = self._clauses[start] = []
            for form in self._forms:
                clauses = partial_clauses(self._sentence, form, start)
                for clause in islice(clauses, max(0, _MOST_STEPS_A_LINE + 1 - self.steps)):
                    self.steps += 1
                    is_last = clause.end == len(self._words)
                    says_something = clause.has_verb or any(clause.values)
                    if says_something and (is_last or self._words[clause.end] in SEPARATORS):
                        found.append(clause)
        return self._clauses[start]


def _clash(orders: Sequence[Order]) -> bool:
    slots = [slot for order in orders if (slot := order.slot()) is not None]
    return len(set(slots)) < len(slots)


def _with_verb_understood(
    previous: Clause | None, separators: tuple[str, ...], clause: Clause
) -> Clause:
    """Adds the verb that a player left out after "then".

    For example, "claim then north" is read as "claim then move north".
    """
    form = clause.form
    starts_afresh = previous and "then" in separators and not previous.has_object
    if starts_afresh and not clause.has_verb and form.verb_optional and form.actor is not None:
        return clause._replace(verb=min(form.verbs.all))
    return clause


def _may_follow(previous: Clause | None, separators: tuple[str, ...], clause: Clause) -> bool:
    if previous is None:
        return clause.has_verb or (clause.form.verb_optional and not clause.missing)
    if clause.verb_is_name:
        return False  # the reading with the name has no verb, so it could not be offered here
    if not clause.has_verb and (previous.form.stands_alone or clause.form.stands_alone):
        return False
    if not clause.has_verb and clause.has_object and not previous.has_object:
        return False  # "claim, then north" is no list of things to claim
    is_plain_order = any(clause.values) if clause.has_verb else clause.actor
    if not is_plain_order and previous.form.makes_a_name:
        return False  # or "Stand and Speak" could not be a new name
    if "to" in separators:  # "move A1 north to claim it"
        is_same_unit = bool(previous.actor) and clause.form.actor is not None
        return clause.has_verb and is_same_unit and not clause.actor
    return True


def _fits_list(previous: Clause, verb: Phrase, item: Clause) -> bool:
    """Whether the clause `item` can be the next item of a list.

    In "build a fort and a farm", the item is "a farm".
    """
    if verb:
        return verb in item.form.verbs.all
    # In a list with no verb, each item must be a complete order of the same form.
    return item.form is previous.form and not item.missing


def _completed(cuts: Sequence[_Cut]) -> list[Clause] | None:
    """Returns the line's clauses, with missing values copied in from neighbouring clauses.

    In "give 5K and 2 iron to abysia", both gifts go to abysia.
    """
    clauses = [cut.clause for cut in cuts]
    for n in range(len(clauses) - 1, 0, -1):
        if not clauses[n].has_verb:
            clauses[n - 1] = _with_borrowed_values(clauses[n - 1], clauses[n], from_later=True)
            if _optional_parts(clauses[n]) - _optional_parts(clauses[n - 1]):
                return None  # in "build a fort and a farm at 6,9", where is the fort?
    for n in range(1, len(clauses)):
        clause, actor = clauses[n], clauses[n].form.actor
        if not clause.has_verb:
            clauses[n] = _with_borrowed_values(clause, clauses[n - 1], from_later=False)
        elif actor is not None and not clause.actor:
            values = (*clause.values[:actor], clauses[n - 1].actor, *clause.values[actor + 1 :])
            clauses[n] = clause._replace(values=values)
    return clauses


def _with_borrowed_values(clause: Clause, other: Clause, *, from_later: bool) -> Clause:
    """Fills the gaps in `clause` with values from `other`, the clause next to it."""
    lent = {(s.kind, s.keyword): v for s, v in zip(other.form.slots, other.values, strict=True)}
    values = list(clause.values)
    for n, slot in enumerate(clause.form.slots):
        # An amount is not repeated: "50K to abysia and karak" may be each or in all.
        is_amount = lent.get((slot.kind, slot.keyword), "").isdigit()
        is_lent = slot.is_shared if from_later else not (slot.optional or is_amount)
        if is_lent and not values[n]:
            values[n] = lent.get((slot.kind, slot.keyword), "")
    return clause._replace(values=tuple(values))


def _optional_parts(clause: Clause) -> set[str]:
    given = zip(clause.form.slots, clause.values, strict=True)
    return {slot.keyword for slot, value in given if value and slot.optional and slot.keyword}


def _rank(cuts: Sequence[_Cut], defaults: int) -> tuple[int, ...]:
    """Returns a sort key for one reading of a line. The plainest reading sorts first."""
    clauses = [cut.clause for cut in cuts]
    return (
        not clauses[0].has_sure_verb,
        sum(clause.swallowed for clause in clauses),
        len(clauses),
        sum(not clause.has_sure_verb for clause in clauses),
        sum(clause.guesses for clause in clauses),
        defaults,
    )


def _one_per_order(clause: Clause) -> Iterator[tuple[str, list[str]]]:
    """Splits a clause such as "A1 and A2 move north" into one (unit, values) pair per order."""
    given = zip(clause.form.slots, clause.values, strict=True)
    times = next((int(value) for slot, value in given if value and slot.kind == TIMES), 1)
    if not 0 < times <= _MOST_COPIES:
        raise ParseError("Too many copies of one order.")
    for actor in clause.actor.split(SEVERAL) * times:
        yield actor, [actor if n == clause.form.actor else v for n, v in enumerate(clause.values)]


def _filled(form: Form, values: Sequence[str]) -> str:
    remaining = iter(values)
    words = []
    for part in form.parts:
        if isinstance(part, str):
            words.append(part)
        elif (value := next(remaining)) and part.is_written:
            words += [part.keyword, value]
    return " ".join(filter(None, words))
