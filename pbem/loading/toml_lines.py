"""Finds the line number of each value in a TOML file, since tomllib gives no line numbers."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from pbem.core.scenario import Key
from pbem.core.text import tidy
from pbem.loading.toml_files import folded

# A string that is never closed matches too, so that the search stays linear.
_STRING = (
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'[^'\n]*'?"
)
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}=,.\n]|[^\s\[\]{{}}=,.#\"']+", re.DOTALL)
DEEPEST_KEY = 20


class _Token(NamedTuple):
    text: str
    line: int


def _tokens(text: str) -> Iterator[_Token]:
    line = 1
    for found in _TOKEN.finditer(text):
        if not found[0].startswith("#"):
            yield _Token(found[0], line)
        line += found[0].count("\n")


def line_of_long_key(text: str) -> int:
    """Looks for a key with too many dots, such as a.b.c..., and returns its line number or 0.

    Call this before tomllib, which is very slow on such keys.
    """
    dots = 0
    for token in _tokens(text):
        if token.text in ("\n", "=", ","):
            dots = 0
        elif token.text == ".":
            dots += 1
        if dots >= DEEPEST_KEY:
            return token.line
    return 0


class Lines:
    """Finds the line number of any key or list item in valid TOML, ignoring letter case."""

    def __init__(self, text: str) -> None:
        self._lines: dict[Key, int] = {}
        self._values: dict[Key, str] = {}
        self._tables: Counter[Key] = Counter()  # how many each [[list]] has so far
        self._left = [*_tokens(f"{text}\n")][::-1]
        table: Key = ()
        while self._left:
            if self._next == "\n":
                self._left.pop()
            elif self._next == "[":
                table = self._heading()
            else:
                self._pair(table)

    def of(self, key: Key, row: int | None = None) -> int:
        """Returns the line number of `key`."""
        key = tuple(folded(part) if isinstance(part, str) else part for part in key)
        # For a missing key, use the nearest enclosing table.
        while key and key not in self._lines:
            key = key[:-1]
        # `row` picks a line of a multi-line string, counting non-blank lines from 0.
        rows = self._values.get(key, "")[3:].split("\n")
        filled = [number for number, text in enumerate(rows) if tidy(text)]
        return self._lines.get(key, 0) + (filled[row] if row is not None and filled[row:] else 0)

    def named_in(self, message: str) -> int:
        """Returns the line number that an error message is about, or 0 if it cannot be found."""
        # Look for a key in the message's first sentence.
        words = folded(message.partition(". ")[0])
        named = [key for key in self._lines if _is_named(key, words)]
        table = max(named, key=len, default=())
        inside = [key for key in self._lines if key[: len(table)] == table]
        # If the sentence has a 'quoted' word, prefer the line with that word.
        for quoted in re.findall("'([^']+)'", words):
            for key in inside:
                if quoted in (key[-1], folded(self._values.get(key, "").strip("\"'"))):
                    return self._lines[key]
        return self._lines.get(table, 0)

    @property
    def _next(self) -> str:
        return self._left[-1].text

    def _key(self, table: Key) -> Key:
        """Reads a key such as a.b.c, records its line number, and returns its full path."""
        key = table
        while self._next not in ("=", "]"):
            text, line = self._left.pop()
            if text == "." and key in self._tables:
                key = (*key, self._tables[key] - 1)
            elif text != ".":
                key = (*key, folded(next(iter(tomllib.loads(f"{text}=0")))))
                self._lines.setdefault(key, line)
        return key

    def _heading(self) -> Key:
        line = self._left.pop().line
        if is_list := self._next == "[":
            self._left.pop()
        key = self._key(())
        while self._next == "]":
            self._left.pop()
        if is_list:
            self._tables[key] += 1
            key = (*key, self._tables[key] - 1)
        self._lines[key] = line
        return key

    def _pair(self, table: Key) -> None:
        key = self._key(table)
        self._left.pop()
        self._value(key)

    def _value(self, key: Key) -> None:
        text, line = self._left.pop()
        self._lines[key] = line
        if text not in ("[", "{"):
            self._values[key] = text
            while self._next not in ("\n", ",", "]", "}"):  # the rest of a fraction or a date
                self._left.pop()
            return
        items = 0
        while self._next not in ("]", "}"):
            if self._next in ("\n", ","):
                self._left.pop()
            elif text == "{":
                self._pair(key)
            else:
                self._value((*key, items))
                items += 1
        self._left.pop()


def _is_named(key: Key, words: str) -> bool:
    parts = key[1:] if key[0] == "rules" and key[1:] else key
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in parts)[1:]
    return path in words and bool(re.search(rf"(?<![a-z0-9]){re.escape(path)}(?![a-z0-9])", words))
