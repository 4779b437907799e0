"""Loads the everyday words that players may use in orders, such as synonyms for a verb.

They come from grammar/common.toml and grammar/NAME.toml, which docs/programmers/wording.md
describes.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, convert

from pbem.core.parsing.words import Phrase, phrase_of

BARE = ("_",)  # among a slot's links: the value may stand with no link before it
TEXT, TIMES = "text", "times"  # a name that the player makes up; how often to give the order

_SLOT = re.compile(
    r"(?P<optional>\[)?(?:(?P<keyword>[A-Z]+) )?"
    r"<(?P<kind>\w+)(?:/(?P<table>\w+))?(?P<mark>[!&~])?"
    r"(?:=(?P<default>[^:>]+))?(?::(?P<links>[^>]+))?>\]?"
)


class _FormEntry(Struct, forbid_unknown_fields=True):
    form: str
    verbs: str
    spare: str = ""
    verb_optional: bool = False
    stands_alone: bool = False


class _File(Struct, forbid_unknown_fields=True):
    fillers: str = ""
    openers: str = ""
    conditions: str = ""
    paces: str = ""
    every_turn: str = ""
    sequence: str = ""
    links: dict[str, str] = {}
    kinds: dict[str, str] = {}
    letters: dict[str, str] = {}
    titles: dict[str, str] = {}
    words: dict[str, dict[str, str]] = {}
    synonyms: dict[str, str] = {}
    orders: list[_FormEntry] = []


class Phrases:
    """A set of phrases that can be looked for at a position in a line."""

    def __init__(self, phrases: Iterable[Phrase] = ()) -> None:
        self.all = frozenset(phrases)
        self._by_first_word: dict[str, list[Phrase]] = {}
        for phrase in sorted(self.all):
            self._by_first_word.setdefault(phrase[0], []).append(phrase)

    def ends(self, words: Phrase, start: int) -> list[int]:
        """Finds which of these phrases begin at `words[start]`, and returns where each ends.

        For example, a two-word phrase found at index 3 gives [5].
        """
        candidates = self._by_first_word.get(words[start], ()) if start < len(words) else ()
        return [start + len(p) for p in candidates if words[start : start + len(p)] == p]

    def occur_in(self, words: Phrase) -> bool:
        return any(self.ends(words, n) for n, w in enumerate(words) if w in self._by_first_word)


@dataclass(frozen=True, eq=False)
class Slot:
    """A part of an order that the player fills in."""

    kind: str
    keyword: str  # written before the value
    links: Phrases  # what the player may type before the value
    optional: bool = False
    is_actor: bool = False  # the unit that obeys; it may also stand before the verb
    is_shared: bool = False  # given once for a list, it holds for every item
    is_written: bool = True  # if not, it may be said, but the order has no place for it
    default: str = ""
    table: str = ""  # the kind of name that says what the value means for the unit that obeys

    @property
    def may_be_bare(self) -> bool:
        return BARE in self.links.all


@dataclass(frozen=True, eq=False)
class Form:
    """An order's pattern, such as GIVE ... TO ..., with the everyday words for its parts."""

    parts: tuple[str | Slot, ...]
    slots: tuple[Slot, ...]
    verbs: Phrases
    spare: Phrases  # words that add nothing to this order
    verb_optional: bool = False
    stands_alone: bool = False  # it never shares its verb with other items of a list

    @property
    def makes_a_name(self) -> bool:
        return any(slot.kind == TEXT for slot in self.slots)

    @property
    def actor(self) -> int | None:
        return next((n for n, slot in enumerate(self.slots) if slot.is_actor), None)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _phrases(text: str) -> Phrases:
    return Phrases(map(phrase_of, _items(text)))


def _verbs(text: str) -> Phrases:
    """Returns the verbs listed in the text, adding -s and -es forms so that "A1 moves" matches."""
    verbs = [phrase_of(item) for item in _items(text)]
    endings = ("", "s", "es")
    return Phrases((verb + ending, *rest) for verb, *rest in verbs for ending in endings)


def _merged(files: Iterable[str]) -> _File:
    """Combines several wording files into one. `files` holds their TOML texts."""
    merged: dict[str, Any] = {}
    for text in files:
        for key, value in tomllib.loads(text).items():
            if key in merged and isinstance(value, str):
                value = f"{merged[key]}, {value}"
            elif key in merged and isinstance(value, dict):
                value = merged[key] | value
            merged[key] = value
    return convert(merged, _File)


class Wording:
    def __init__(
        self,
        files: Iterable[str],
        grammar_forms: Callable[[set[str]], Iterable[str]],
        verbs: Iterable[str],
    ) -> None:
        """Reads the everyday words that players may use. `files` holds TOML texts, not paths."""
        file = _merged(files)
        self._links = file.links
        self.fillers, self.openers = _phrases(file.fillers), _phrases(file.openers)
        self.conditions, self.paces = _phrases(file.conditions), _phrases(file.paces)
        self.every_turn = _phrases(file.every_turn)
        self.sequence = file.sequence
        self.letters = file.letters
        self.kinds = {kind: _items(members) for kind, members in file.kinds.items()}
        self.titles = {kind: _phrases(titles) for kind, titles in file.titles.items()}
        self.words = {kind: _inverted(table) for kind, table in file.words.items()}
        self.synonyms = _inverted(file.synonyms)
        described = {entry.form.split()[0] for entry in file.orders}
        # A verb that the files leave out gets its forms of order from the grammar.
        entries = [*file.orders, *map(_entry_for, grammar_forms(set(verbs) - described))]
        self.forms = [self._form(entry) for entry in entries]
        links = [slot.links for form in self.forms for slot in form.slots]
        self.small_words = _words_of([self.fillers, *links]) | {"and", "then"}
        self.vocabulary = self.small_words | _words_of(
            [self.openers, self.paces, *self.titles.values()]
            + [phrases for form in self.forms for phrases in (form.verbs, form.spare)]
        )

    def _form(self, entry: _FormEntry) -> Form:
        parts: list[str | Slot] = []
        verb, _, rest = entry.form.partition(" ")
        position = 0
        for found in _SLOT.finditer(rest):
            parts += [*rest[position : found.start()].split(), self._slot(found)]
            position = found.end()
        parts = [verb, *parts, *rest[position:].split()]
        slots = tuple(part for part in parts if isinstance(part, Slot))
        verbs, spare = _verbs(entry.verbs), _phrases(entry.spare)
        return Form(tuple(parts), slots, verbs, spare, entry.verb_optional, entry.stands_alone)

    def _slot(self, found: re.Match[str]) -> Slot:
        keyword, is_actor = found["keyword"] or "", found["mark"] == "!"
        listed = _items(found["links"] or keyword or ("WITH, _" if is_actor else "_"))
        links = ", ".join(self._links.get(link, link) for link in listed)
        return Slot(
            kind=found["kind"],
            keyword=keyword,
            links=_phrases(links),
            optional=bool(found["optional"]),
            is_actor=is_actor,
            is_shared=found["mark"] == "&",
            is_written=found["mark"] != "~" and found["kind"] != TIMES,
            default=found["default"] or "",
            table=found["table"] or "",
        )


def _entry_for(form: str) -> _FormEntry:
    """Makes a default grammar entry, using the first keywords of `form` as the verb.

    For example, "MOVE <unit> TO <place>" gets the verb "move".
    """
    opening = re.split(r" (?:[A-Z]+ )?<", form)[0]
    return _FormEntry(form, opening.lower())


def _inverted(table: Mapping[str, str]) -> dict[Phrase, str]:
    return {phrase_of(typed): meant for meant, items in table.items() for typed in _items(items)}


def _words_of(sets: Iterable[Phrases]) -> frozenset[str]:
    return frozenset(word for phrases in sets for phrase in phrases.all for word in phrase)
