"""Parses one line into one order, and gives the order a canonical (standard) spelling."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, structs

from pbem.core.errors import PbemError, closest, either
from pbem.core.parsing.grammar_forms import forms_of
from pbem.core.parsing.spelling import COMMON, Spelling

if TYPE_CHECKING:
    from lark import Transformer
    from lark.parsers.lalr_interactive_parser import InteractiveParser

    from pbem.core.parsing.wording import Wording

_MOST_CHOICES_LISTED = 8
_LONGEST_GIST = 80
_LINES_CACHED = 8_192
_MOST_UNITS = 50


class Order(Struct, frozen=True, kw_only=True):
    text: str = ""  # canonical; the parser fills it in

    @property
    def gist(self) -> str:
        """Returns the order's text, shortened if it is long, for quoting in a message."""
        return self.text if len(self.text) <= _LONGEST_GIST else f"{self.text[:_LONGEST_GIST]}..."

    def slot(self) -> str | None:
        """Returns a key, or None. An order replaces any earlier order with the same key."""
        return None


class ForSeveral(Order, frozen=True):
    """An order given to several units at once. It is filed as one order for each unit."""

    orders: tuple[Order, ...]


@dataclass(frozen=True)
class Language:
    """What the parser needs from a ruleset besides its grammar."""

    # A Lark transformer. Its methods may raise PbemError for a value that no game could accept.
    builder: Callable[[], "Transformer[Any, Any]"]
    # A spelling for each terminal that the grammar adds to those of common.lark.
    spellings: Mapping[str, Spelling] = field(default_factory=dict)
    # Hints for lines that cannot be read. Each key is a word in capitals. Its hint is shown if the
    # line fails at that word, or has it near the start or the end.
    advice: Mapping[str, str] = field(default_factory=dict)


class ParseError(PbemError):
    def __init__(
        self,
        message: str,
        column: int = 0,
        *,
        unfinished: bool = False,
        expected: Iterable[str] = (),
        hint: str = "",
    ) -> None:
        super().__init__(f"{message} {hint}".strip())
        self.fault = message  # without the hint
        self.column = column  # from 0
        self.unfinished = unfinished
        self.expected = frozenset(expected)  # keywords, and the names of other terminals


class BadValue(ParseError):
    """Raised for a line that is shaped like an order, but has a value that is never valid."""


class OrderParser:
    def __init__(
        self,
        grammar: str,
        language: Language,
        import_paths: Sequence[str] = (),
        examples: Iterable[str] = (),
        wording_files: Sequence[Path] = (),
    ) -> None:
        from pbem.core.parsing.lexer import Lexer  # Lark is slow to import
        from pbem.core.parsing.tables import make_parser

        self._spellings = {**COMMON, **language.spellings}
        self._advice = language.advice
        self._wording_files = wording_files
        self._lark, self._keywords = make_parser(grammar, import_paths, language.builder())
        self._lexer = Lexer(self._lark, self._keywords)
        # A line is read when it is filed, again for its turn, and often again by the next player.
        self._cached_parse = lru_cache(_LINES_CACHED)(self._parse)
        first = self._lark.parse_interactive().choices()
        self.keywords = frozenset(self._keywords.values())
        self.verbs = sorted(word for name, word in self._keywords.items() if name in first)
        self._examples: dict[str, list[str]] = {}
        for example in examples:
            self._examples.setdefault(example.split()[0].upper(), []).append(example)

    @cached_property
    def wording(self) -> "Wording":
        """The everyday words that players may use in this game's orders, loaded on first use."""
        from pbem.core.parsing.wording import Wording

        files = [path.read_text("utf-8") for path in self._wording_files]
        return Wording(files, lambda verbs: forms_of(self._lark, self._keywords, verbs), self.verbs)

    @cached_property
    def terminals(self) -> dict[str, re.Pattern[str]]:
        return {t.name: re.compile(t.pattern.to_regexp()) for t in self._lark.terminals}

    def parse(self, line: str) -> Order:
        """Parses one tidied line that has no comment, or raises ParseError."""
        return structs.replace(self._cached_parse(line))  # a copy, to tell equal lines apart

    def _parse(self, line: str) -> Order:
        from lark import Token, UnexpectedInput

        parser = self._lark.parse_interactive()
        words: list[str] = []
        units_at = None
        try:
            for kind, text, column in self._lexer.tokens(line, parser):
                spelling = self._spellings.get(kind)
                value = word = spelling.respell(text) if spelling else text.upper()
                if kind == "UNITS":
                    units_at, value = len(words), word.partition(",")[0]
                parser.feed_token(Token(kind, value, column))
                words.append(word)
            order: Order = parser.feed_token(Token("$END", "", len(line)))
        except UnexpectedInput as error:
            raise self._explain(line, error.pos_in_stream or 0, len(words)) from None
        except PbemError as error:
            raise BadValue(str(error)) from None
        if units_at is not None:
            order = self._for_several(words, units_at)
        return structs.replace(order, text=" ".join(words))

    def _for_several(self, words: list[str], units_at: int) -> ForSeveral:
        before, units, after = words[:units_at], words[units_at].split(", "), words[units_at + 1 :]
        if len(units) > _MOST_UNITS:
            raise ParseError(f"One line can name at most {_MOST_UNITS} units; use two lines.")
        return ForSeveral(tuple(self.parse(" ".join([*before, unit, *after])) for unit in units))

    def examples(self, line: str) -> list[str]:
        """Returns example orders for the verb that starts the line. The verb may be misspelt."""
        word = line.partition(" ")[0].upper()
        return self._examples.get(word) or self._examples.get(closest(word, self.verbs), [])

    def advice(self, line: str, column: int) -> str:
        """Returns the game's advice, if any, for a line whose parsing failed at `column`."""
        words = line.upper().split()
        keys = [
            " ".join(words[:2]),
            line[column:].partition(" ")[0].upper(),
            words[0],
            *words[:-3:-1],
        ]
        return next((self._advice[key] for key in keys if key in self._advice), "")

    def _parser_after(self, line: str, tokens: int) -> "InteractiveParser":
        """Returns a new parser that has read the first `tokens` tokens of the line."""
        from lark import Token

        parser = self._lark.parse_interactive()
        for kind, text, column in islice(self._lexer.tokens(line, parser), tokens):
            spelling = self._spellings.get(kind, Spelling(""))
            parser.feed_token(Token(kind, spelling.respell(text), column))
        return parser

    def _explain(self, line: str, column: int, tokens: int) -> ParseError:
        found = line[column:].partition(" ")[0][:40]
        if tokens == 0:
            verb = closest(found, self.verbs)
            hint = f"Did you mean {verb}?" if verb else "Each line starts with an order's verb."
            return ParseError(f"'{found}' is not an order.", hint=hint)
        # A new parser is needed, as the error may have changed the old parser's state.
        accepted = self._parser_after(line, tokens).accepts()
        keywords = sorted(self._keywords[name] for name in accepted if name in self._keywords)
        plain = accepted - {"QUOTED"} if "WORD" in accepted else accepted  # or both are listed
        plain = plain - {"UNITS"}  # wherever several fit, one does
        phrases = sorted({self._spellings[n].phrase for n in plain if n in self._spellings})
        choices = [*phrases, *keywords[:_MOST_CHOICES_LISTED]]
        if len(keywords) > _MOST_CHOICES_LISTED:
            choices.append("the like")
        if "$END" in accepted:
            choices.append("the end of the line")
        if not found:
            message = f"The order stops short: {either(choices)} must come next."
            return ParseError(message, column, unfinished=True)
        if found.startswith('"') and line.count('"') % 2:
            return ParseError("The name has no closing quote.", column, unfinished=True)
        # A misspelt keyword may have been taken for part of a name, so look back as well.
        last_two = line[:column].split()[1:][-2:]
        earlier = [word for word in reversed(last_two) if word.upper() not in self.keywords]
        guesses = (closest(word, keywords) for word in [found, *earlier])
        return ParseError(
            f"'{found}' does not fit: expected {either(choices)}.",
            column,
            expected=(self._keywords.get(name, name) for name in accepted),
            hint=next((f"Did you mean {guess}?" for guess in guesses if guess), ""),
        )
