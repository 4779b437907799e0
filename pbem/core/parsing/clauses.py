"""Matches a clause against an order pattern, such as "GIVE <number> TO <HANDLE>".

A clause is the part of a player's line that gives one order. Every word of the clause must match.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pbem.core.parsing.values import SEVERAL, Sentence, Value, may_need_quotes
from pbem.core.parsing.wording import TEXT, Form, Slot
from pbem.core.parsing.words import Phrase

SEPARATORS = frozenset((",", ".", "!", "&", "+", "/", "and", "then", "also", "plus", "to"))
_PUNCTUATION = frozenset(",:()[]-=#")
_IN_LISTS = frozenset((",", "and", "&", "+"))


class Clause(NamedTuple):
    """A partly read clause: the order pattern being tried, and the values found so far."""

    form: Form
    end: int
    values: tuple[str, ...]  # one for each slot; "" if it is not given
    verb: Phrase = ()  # as typed
    bare: frozenset[int] = frozenset()  # the slots that were given with no link
    guesses: int = 0  # short forms, and new names with nothing to show where they begin
    swallowed: int = 0  # separators taken for part of a new name
    verb_is_name: bool = False  # as "marches" is, in a game with a place called Marches

    @property
    def has_verb(self) -> bool:
        return bool(self.verb)

    @property
    def has_sure_verb(self) -> bool:
        return self.has_verb and not self.verb_is_name

    @property
    def actor(self) -> str:
        return "" if self.form.actor is None else self.values[self.form.actor]

    @property
    def has_object(self) -> bool:
        """Whether the clause names anything besides its unit, such as a place or an amount."""
        return any(value for n, value in enumerate(self.values) if n != self.form.actor)

    @property
    def missing(self) -> list[int]:
        """Lists the order's required values that the player has not given, by index."""
        slots = enumerate(self.form.slots)
        return [n for n, slot in slots if not (slot.optional or self.values[n])]

    def given(self, index: int, value: Value) -> "Clause":
        values = (*self.values[:index], value.text, *self.values[index + 1 :])
        guesses = self.guesses + 1 if value.is_short_form else self.guesses
        return self._replace(end=value.end, values=values, guesses=guesses)


def partial_clauses(sentence: Sentence, form: Form, start: int) -> Iterator[Clause]:
    """Tries to read the words from index `start` as an order of the given `form`.

    It yields every attempt, including the unfinished ones.
    """
    waiting = [Clause(form, start, ("",) * len(form.slots))]
    seen = set(waiting)
    while waiting:
        clause = waiting.pop()
        yield clause
        if clause.end < len(sentence.words):
            longer = [c for c in dict.fromkeys(_extended(sentence, clause)) if c not in seen]
            seen.update(longer)
            waiting += longer


def _extended(sentence: Sentence, clause: Clause) -> Iterator[Clause]:
    """Yields each way to extend the clause by one verb, filler word or value."""
    form, words, at = clause.form, sentence.words, clause.end
    verb_ends = form.verbs.ends(words, at)
    for end in verb_ends:
        # "abysia gives 50K" must not be read as a gift to abysia.
        if not _begins_with_recipient(clause):
            yield _with_verb(sentence, clause, end)
    for end in _idle_words(sentence, clause):
        yield clause._replace(end=end)
    for index, slot in enumerate(form.slots):
        if clause.values[index]:
            continue
        for end in slot.links.ends(words, at):
            verb = clause.verb or (words[at:end] if end in verb_ends else ())
            linked = clause._replace(end=end, verb=verb)
            yield from _with_linked_value(sentence, linked, index)
        if slot.is_actor and not clause.has_verb:
            yield from _with_value(sentence, clause, index)
        elif slot.may_be_bare and _may_fill_without_link(sentence, clause, index):
            yield from _with_value(sentence, clause._replace(bare=clause.bare | {index}), index)


def _with_verb(sentence: Sentence, clause: Clause, end: int) -> Clause:
    """Returns a copy of the clause, with the next words (up to `end`) as its verb."""
    at = clause.end
    verb = sentence.words[at:end]
    # After a value, a word ending in -s may be a name: "marches" could be the place Marches.
    names = sentence.names_at(at) if clause.has_object and verb[0].endswith("s") else []
    # If the word is spelt exactly like a known name, taking it as a verb counts as a guess.
    guesses = clause.guesses + 1 if sentence.typed(at, end) in names else clause.guesses
    return clause._replace(end=end, verb=verb, verb_is_name=bool(names), guesses=guesses)


def _begins_with_recipient(clause: Clause) -> bool:
    """Whether the clause has a recipient but no verb yet."""
    return not clause.verb and any(clause.form.slots[n].keyword == "TO" for n in clause.bare)


def _idle_words(sentence: Sentence, clause: Clause) -> list[int]:
    words, wording, at = sentence.words, sentence.wording, clause.end
    ends = wording.fillers.ends(words, at) + clause.form.spare.ends(words, at)
    if not clause.has_verb and not any(clause.values):
        ends += wording.openers.ends(words, at)
    leads_to_verb = words[at] in ("to", "go") and clause.form.verbs.ends(words, at + 1)
    if words[at] in _PUNCTUATION or leads_to_verb:
        ends.append(at + 1)
    return ends


def _may_fill_without_link(sentence: Sentence, clause: Clause, index: int) -> bool:
    """Whether the next value can go in slot `index` with no word such as "to" before it."""
    form = clause.form
    # Values of the same kind must be typed in the same sequence as their slots. A count must be
    # next to the thing that it counts.
    for n in range(index + 1, len(form.slots)):
        is_counted = form.slots[n - 1].kind == "count" and clause.values[n - 1]
        if form.slots[n].kind == form.slots[index].kind and (n in clause.bare or is_counted):
            return False
    if clause.has_verb or form.actor is None or clause.values[form.actor]:
        return True
    # A unit named before the verb must be the unit that gets the order.
    return not sentence.values(form.slots[form.actor].kind, clause.end)


def _with_linked_value(sentence: Sentence, clause: Clause, index: int) -> Iterator[Clause]:
    yield from _with_value(sentence, clause, index)
    if clause.form.slots[index].kind != TEXT:
        ends = sentence.wording.fillers.ends(sentence.words, clause.end)
        ends += clause.form.spare.ends(sentence.words, clause.end)
        if _PUNCTUATION.intersection(sentence.words[clause.end : clause.end + 1]):
            ends.append(clause.end + 1)
        for end in ends:
            yield from _with_linked_value(sentence, clause._replace(end=end), index)


def _with_value(sentence: Sentence, clause: Clause, index: int) -> Iterator[Clause]:
    slot = clause.form.slots[index]
    if slot.kind == TEXT:
        yield from _with_new_name(sentence, clause, index)
        return
    for value in sentence.values(slot.kind, clause.end):
        typed = sentence.typed(clause.end, value.end)
        is_unsure_place = "," in value.text and "," not in typed and typed[0].isdigit()
        if is_unsure_place and index in clause.bare and value.end < len(sentence.words):
            continue  # "recruit 2-3 bowmen" names no place
        if value.first_end:  # the second name may be something else, as in "C4 spy on wealth"
            ends_in_number = sentence.words[value.end - 1].upper() == value.text
            if not (clause.form.makes_a_name and ends_in_number):
                yield clause.given(index, Value(value.first_end, value.text))
            if clause.form.makes_a_name and not ends_in_number:
                continue
        yield clause.given(index, value)
        if slot.is_actor:
            yield from (clause.given(index, units) for units in _lists(sentence, slot, value))


def _lists(sentence: Sentence, slot: Slot, first: Value) -> Iterator[Value]:
    """Reads a list of units, such as "A1, A2 and A3", whose first unit is `first`.

    It yields the list each time it grows: first "A1, A2", then "A1, A2, A3".
    """
    at = first.end
    while _IN_LISTS.intersection(sentence.words[at : at + 1]):
        at += 1
    at = max(sentence.wording.fillers.ends(sentence.words, at), default=at)
    if at > first.end and sentence.words[first.end] in _IN_LISTS:
        for value in sentence.values(slot.kind, at)[:1]:
            if len(sentence.values(slot.kind, at)) == 1:
                longer = value._replace(text=f"{first.text}{SEVERAL}{value.text}")
                yield longer
                yield from _lists(sentence, slot, longer)


def _with_new_name(sentence: Sentence, clause: Clause, index: int) -> Iterator[Clause]:
    """Yields each way to read the next words as a new name, such as a name for an army."""
    words, start, form = sentence.words, clause.end, clause.form
    if start == len(words) or not clause.has_verb:
        return
    if words[start][0] in "\"'" and len(words[start]) > 2:
        quoted = sentence.typed(start, start + 1)[1:-1]
        yield clause.given(index, Value(start + 1, f'"{quoted}"'))
        return
    is_bare = index in clause.bare
    if not words[start][0].isalnum():
        return
    if is_bare and sentence.wording.fillers.ends(words, start - 1):
        return  # "the" is part of the name
    for end in range(start + 1, len(words) + 1):
        if '"' in words[end - 1] or words[end - 1] in ("(", ")"):
            return
        stops = end == len(words) or words[end] in SEPARATORS | {":", "=", "("}
        stops = stops or any(slot.links.ends(words, end) for slot in form.slots[index + 1 :])
        if stops:
            # The name is kept exactly as it was typed.
            name = Value(end, may_need_quotes(sentence.typed(start, end)), is_bare)
            swallowed = len((SEPARATORS - {"to"}).intersection(words[start:end]))
            yield clause.given(index, name)._replace(swallowed=swallowed)
