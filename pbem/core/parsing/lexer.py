"""Splits an order line into tokens, as Lark's contextual lexer would.

We have our own lexer because Lark's is slow to start. Like Lark's, it tries only the kinds of token
that the grammar allows next.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from lark import Lark, UnexpectedCharacters
from lark.lexer import TerminalDef

from pbem.core.parsing.tables import KEYWORD_LETTER, Keywords

if TYPE_CHECKING:
    from lark.parsers.lalr_interactive_parser import InteractiveParser

_WHOLE_WORD = re.compile(f"{KEYWORD_LETTER}*")


class _Terminal:
    def __init__(self, definition: TerminalDef, keyword: str | None) -> None:
        self._pattern = pattern = definition.pattern
        self.name = definition.name
        self.keyword = keyword
        self.is_literal = pattern.type == "str"
        self.priority = definition.priority
        # The order in which Lark tries terminals.
        self.rank = -self.priority, -pattern.max_width, -len(pattern.value), self.name

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self._pattern.to_regexp())


class _Choices:
    """The terminals that may come next in one state of the parser."""

    def __init__(self, terminals: list[_Terminal]) -> None:
        self._keywords = {each.keyword: each for each in terminals if each.keyword}
        self._others = [each for each in terminals if not each.keyword]
        self._literals = [each for each in terminals if each.is_literal]

    def first_match(self, line: str, at: int) -> tuple[str, str]:
        """Returns the name and the text of the first terminal that fits the line at index `at`."""
        word = _WHOLE_WORD.match(line, at)[0]  # type: ignore[index]  # it matches "" at least
        keyword = self._keywords.get(word.upper()) if word.isascii() else None
        for terminal in self._others:
            if keyword and keyword.rank < terminal.rank:
                break
            if found := terminal.regex.match(line, at):
                matched = terminal if terminal.is_literal else self._literal_or(terminal, found[0])
                return matched.name, found[0]
        if keyword:
            return keyword.name, word
        raise UnexpectedCharacters(line, at, line=1, column=at + 1)

    def _literal_or(self, matched: _Terminal, text: str) -> _Terminal:
        """Looks for a literal in the grammar that spells `text`.

        The literal must have the same priority as the terminal `matched`. If there is no such
        literal, returns `matched`.
        """
        # A literal such as "x" wins over a pattern such as /[a-z]+/.
        for literal in self._literals:
            if literal.priority == matched.priority and literal.regex.fullmatch(text):
                return literal
        return matched


class Lexer:
    def __init__(self, lark: Lark, keywords: Keywords) -> None:
        terminals = (_Terminal(each, keywords.get(each.name)) for each in lark.terminals)
        self._terminals = sorted(terminals, key=lambda terminal: terminal.rank)
        self._ignored = set(lark.lexer_conf.ignore)
        self._by_state: dict[int, _Choices] = {}

    def tokens(self, line: str, parser: "InteractiveParser") -> Iterator[tuple[str, str, int]]:
        """Yields (kind, text, column) for each token in the line.

        Feed each token to `parser` before asking for the next.
        """
        at, choices = 0, self._choices(parser)
        while at < len(line):
            name, text = choices.first_match(line, at)
            if name not in self._ignored:
                yield name, text, at
                choices = self._choices(parser)
            at += len(text)

    def _choices(self, parser: "InteractiveParser") -> _Choices:
        state = parser.parser_state.position
        if state not in self._by_state:
            names = self._ignored.union(parser.choices())
            self._by_state[state] = _Choices([t for t in self._terminals if t.name in names])
        return self._by_state[state]
