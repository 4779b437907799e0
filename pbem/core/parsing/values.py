"""Finds the numbers, places, routes and known names in a line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pbem.core.parsing.wording import TIMES, Phrases, Wording
from pbem.core.parsing.words import WORD, Phrase, number_of, phrase_of, place_of, stem

# A name that a player knows: its kind, what it is called, and what an order writes for it.
Name = tuple[str, str, str]

SEVERAL = "+"  # joins the units of a name such as "all armies"
_LONGEST_VALUE = 7  # words
_SHORTEST_FORM = 3  # letters
_MOST_STEPS = 12  # in one direction
_MOST_ROUTES = 4
_ROLE = "_role"  # ends the kinds of names such as "the explorer"
_INDEFINITE = ("a", "an", "new", "another")
_NONE = Phrases()
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_BETWEEN_STEPS = (",", "and", "then", "-", "->", ">", "/", "to", "the", "go", "move")


class Value(NamedTuple):
    end: int  # the position of the word after it
    text: str
    is_short_form: bool = False
    first_end: int = 0  # if it is named twice, where the first name ends


def may_need_quotes(name: str) -> str:
    """Wraps a name in « and » to mark that it may need quotes. A plain word is left alone."""
    # The marks are removed or turned into quotes when the order is parsed.
    return name if re.fullmatch(r"[\w'.,+-]+", name) else f"«{name}»"


class Names:
    """The names that a player knows, by kind."""

    def __init__(self, names: Iterable[Name] = ()) -> None:
        self.all = list(names)
        self._by_kind: dict[str, dict[str, dict[str, str]]] = {}
        for kind, called, written in self.all:
            self._by_kind.setdefault(kind, {}).setdefault(stem(called), {})[written] = called

    def exactly(self, kind: str, typed: str) -> list[str]:
        return list(self._by_kind.get(kind, {}).get(stem(typed), ()))

    def spelt(self, word: str) -> list[str]:
        """Finds the known names that equal `word`, ignoring case. Pass `word` in lower case."""
        found = (names.get(stem(word), {}).values() for names in self._by_kind.values())
        return [name for names in found for name in names if name.lower() == word]

    def look_up(self, kind: str, called: str) -> list[str]:
        """Looks up a name of the given kind, and returns every meaning that it has."""
        names = self._by_kind.get(kind, {}).get(stem(called), {})
        # Punctuation must match too, so that 1,12 is not confused with 11,2.
        return [written for written, name in names.items() if name == called]

    def shortened(self, kind: str, words: Phrase) -> list[str]:
        """Returns the names that `words` could be short for: "med inf" finds Medium Infantry."""
        return [
            written
            for key, names in self._by_kind.get(kind, {}).items()
            if words[0][:_SHORTEST_FORM] in key
            for written, called in names.items()
            if _is_short_for(words, phrase_of(called.replace("-", " ")))
        ]


def _is_short_for(words: Phrase, name: Phrase) -> bool:
    """Whether `words` abbreviate `name`, as "med inf" abbreviates Medium Infantry."""
    # A single word must abbreviate the name's last word.
    remaining = iter(name[-1:] if len(words) == 1 else name)
    return all(
        any(
            full.startswith(word.removesuffix("s")) or stem(full) == stem(word)
            for full in remaining
        )
        for word in words
    )


class Sentence:
    """A typed line split into words, in which to look for values such as numbers and names."""

    def __init__(
        self, text: str, wording: Wording, names: Names, terminals: Mapping[str, re.Pattern[str]]
    ) -> None:
        self.text, self.wording = text, wording
        self._names, self._terminals = names, terminals
        self._found = list(re.finditer(WORD, text))
        self.words: Phrase = tuple(found[0].lower() for found in self._found)
        self._values: dict[tuple[str, int], list[Value]] = {}

    def typed(self, start: int, end: int) -> str:
        return self.text[self._found[start].start() : self._found[end - 1].end()]

    def names_at(self, position: int) -> list[str]:
        return self._names.spelt(self.words[position])

    def column(self, position: int) -> int:
        return self._found[position].start()

    def values(self, kind: str, start: int) -> list[Value]:
        """Reads a value, such as a number or a route, starting at word number `start`.

        `kind` says what to look for. Returns a list of the matches that use the most words.
        """
        if start >= len(self.words):
            return []
        if (kind, start) not in self._values:
            found = list(self._routes(start) if kind == "route" else self._described(kind, start))
            end = max((value.end for value in found), default=0)
            longest = [value for value in dict.fromkeys(found) if value.end == end]
            self._values[kind, start] = [v for v in longest if not v.is_short_form] or longest
        return self._values[kind, start]

    def _skipping(self, start: int, *phrases: Phrase) -> int:
        ends = (start + len(p) for p in phrases if self.words[start : start + len(p)] == p)
        return next(ends, start)

    def _described(self, kind: str, start: int) -> Iterator[Value]:
        """Yields each value of this kind that begins at word `start`, with or without a title.

        For example, "C2" and "explorer C2" both give the value C2.
        """
        titles = self.wording.titles.get(kind, _NONE)
        for begin in (start, *titles.ends(self.words, start)):
            for value in self._plain(kind, begin):
                yield value
                if value.text.isdigit() or (value.text.isupper() and value.text.isalpha()):
                    yield from (value._replace(end=e) for e in titles.ends(self.words, value.end))
                    continue
                again = self._skipping(value.end, ("(",), ("the",))
                twice = (v for v in self._plain(kind, again) if v.text == value.text)
                yield from (v._replace(first_end=value.end) for v in twice)

    def _plain(self, kind: str, start: int) -> list[Value]:
        members = self.wording.kinds.get(kind, [kind])
        for end in range(min(start + _LONGEST_VALUE, len(self.words)), start, -1):
            for member in members:
                if texts := self._exactly(member, start, end):
                    return [Value(end, text) for text in texts]
            if texts := self._loosely(
                [m for m in members if not m.endswith(_ROLE)], self.words[start:end]
            ):
                return [Value(end, may_need_quotes(text), True) for text in texts]
        return []

    def _exactly(self, kind: str, start: int, end: int) -> list[str]:
        words, wording = self.words[start:end], self.wording
        if kind == "count" and (words[-1] in ("k", "m") or "$" in words):
            return []  # that is how money is written
        if kind in ("number", "count", TIMES):
            number = number_of(words)
            return [] if number is None else [str(number)]
        if kind == "coordinates":
            return [place] if (place := place_of(words)) else []
        if kind in wording.letters:
            # "The army 2 hexes north" holds a distance, but "A1 step north" does not.
            is_distance = len(words) > 1 and wording.paces.ends(self.words, end)
            return [] if is_distance else self._numbered(kind, words)
        if kind in wording.words:
            meant = wording.words[kind].get(tuple(word for word in words if word != "-"))
            return [meant] if meant and "-" not in (words[0], words[-1]) else []
        if kind in self._terminals:
            typed = self.typed(start, end)
            is_small = typed.lower() in wording.small_words
            return [typed] if not is_small and self._terminals[kind].fullmatch(typed) else []
        if kind.endswith(_ROLE) and start and self.words[start - 1] in _INDEFINITE:
            return []  # "a new army" is not the one that the player has
        if not _may_be_name(words):
            return []
        found = self._names.exactly(kind, " ".join(words))
        if not found and kind.endswith(_ROLE):
            found = [n for meant in self._synonyms(words) for n in self._names.exactly(kind, meant)]
        return [may_need_quotes(name) for name in found]

    def _synonyms(self, words: Phrase) -> list[str]:
        """Returns the standard words for a phrase, from the table of synonyms."""
        synonyms, singular = self.wording.synonyms, (*words[:-1], stem(words[-1]))
        return [synonyms[phrase] for phrase in (words, singular) if phrase in synonyms]

    def _numbered(self, kind: str, words: Phrase) -> list[str]:
        """Reads a unit's number: "army #1", "army one" and "1st army" all give ["A1"]."""
        letter = self.wording.letters[kind]
        titles = {(letter.lower(),), *self.wording.titles.get(kind, _NONE).all}
        words = words[:1] + tuple(word for word in words[1:-1] if word not in "#-") + words[1:][-1:]
        if len(words) == 1 and re.fullmatch(f"{letter.lower()}[0-9]{{1,5}}", words[0]):
            return [words[0].upper()]
        if words[:-1] in titles and words[-1] not in ("a", "an", "twice"):
            number = number_of(words[-1:])
            return [f"{letter}{number}"] if number else []
        if words[1:] in titles and words[0] in _ORDINALS:
            return [f"{letter}{_ORDINALS.index(words[0]) + 1}"]
        if words[1:] in titles and re.fullmatch("[0-9]+(st|nd|rd|th)", words[0]):
            return [f"{letter}{words[0][:-2]}"]
        return []

    def _loosely(self, kinds: list[str], words: Phrase) -> list[str]:
        """Returns the known names that `words` may mean, as a synonym or an abbreviation."""
        synonyms, meant = self.wording.synonyms, self._synonyms(words)
        found = [name for kind in kinds for m in meant for name in self._names.exactly(kind, m)]
        if len(words) > 1:
            if words[1:2] == (".",) and len(words) > 2:
                words = (words[0], *words[2:])  # "med. infantry"
            words = tuple(synonyms.get((word,), word).lower() for word in words if word != "-")
        is_plain = all(word.isalpha() and len(word) >= _SHORTEST_FORM for word in words)
        if words and is_plain and self.wording.small_words.isdisjoint(words):
            found += [name for kind in kinds for name in self._names.shortened(kind, words)]
        return list(dict.fromkeys(found))

    def _routes(self, start: int) -> list[Value]:
        """Lists the routes that begin at word `start`, such as "2 hexes north, then NE twice"."""
        routes: list[Value] = []
        unfinished: dict[int, dict[str, None]] = {start: {"": None}}
        for position in range(start, len(self.words)):
            for so_far in list(unfinished.get(position, ()))[:_MOST_ROUTES]:
                if so_far and self.words[position] in _BETWEEN_STEPS:
                    unfinished.setdefault(position + 1, {})[so_far] = None
                for leg in self._legs(position):
                    route = f"{so_far} {leg.text}".strip()
                    routes.append(Value(leg.end, route))
                    unfinished.setdefault(leg.end, {})[route] = None
        return routes

    def _legs(self, start: int) -> Iterator[Value]:
        for count in self._distances(start):
            for way in self.values("direction", self._skipping(count.end, ("to", "the"))):
                yield Value(way.end, " ".join([way.text] * int(count.text)))
        for way in self.values("direction", start):
            yield way
            for count in self._distances(self._skipping(way.end, ("by",), ("for",))):
                yield Value(count.end, " ".join([way.text] * int(count.text)))

    def _distances(self, start: int) -> Iterator[Value]:
        for count in self.values(TIMES, start):
            if 0 < int(count.text) <= _MOST_STEPS:
                ends = self.wording.paces.ends(self.words, count.end)
                yield count._replace(end=max(ends, default=count.end))


def _may_be_name(words: Phrase) -> bool:
    """Whether the words could together be a single name."""
    edges = (words[0], words[-1])
    is_closed = all(word[0].isalnum() or len(word) > 2 for word in edges)
    # A lone S is ruled out, or "Dorgar S" would match as the plural of Dorgar.
    return is_closed and words[-1] != "s" and "," not in words
