"""Lays out paragraphs and tables as plain text that fits the width of a mail."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from pbem.core.text import split_lines

WIDTH = 72
_GAP = "  "
_NARROWEST_COLUMN = 6
_NUMBER = r"(?:over |under )?[-+]?[\d.,/]*\d[KM%]?|-|"
_PLACE = r"\d+,\d\d?"


def break_line(text: str, first: int, rest: int) -> list[str]:
    """Wraps text into lines. The first line's width is `first`, and each later one's is `rest`."""
    # Python's `textwrap` would take ten times as long.
    lines = []
    start, room = 0, first
    while len(text) - start > room:
        end = text.rfind(" ", start, start + room + 1)
        # Never break just before a word such as "#help": a reply would read it as a directive.
        while end > start and text.startswith(("#", "\x04"), end + 1):
            end = text.rfind(" ", start, end)
        if end > start:
            lines.append(text[start:end].rstrip())
            start = end + 1
        else:
            lines.append(text[start : start + room])
            start += room
        room = rest
    return [*lines, text[start:]]


def hanging(text: str, first: str = "", rest: str = "", width: int = WIDTH) -> list[str]:
    """Wraps a line of text into rows.

    The first row starts with the prefix `first`. Each later row starts with the prefix `rest`.
    """
    if len(first) + len(text) <= width:
        return [first + text]
    head, *tail = break_line(text, max(width - len(first), 1), max(width - len(rest), 1))
    return [first + head, *(rest + line for line in tail)]


def wrap(text: str, indent: int = 0, hang: int = 0) -> str:
    """Wraps each line of the text to the page's width, keeping its indent.

    `hang` is the extra indent for continuation lines.
    """
    rows = []
    for line in split_lines(str(text)):
        bare = line.strip()
        margin = " " * (indent + min(len(line) - len(line.lstrip()), WIDTH // 2))
        if " " in bare:
            rows += hanging(bare, margin, margin + " " * hang)
        else:
            rows.append(margin + bare if bare else "")
    return "\n".join(rows) + "\n" * str(text).endswith("\n")


def flow(text: str, indent: int = 0, hang: int = 0) -> str:
    """Joins the lines of each paragraph, then wraps it."""
    paragraphs = (oneline(part) for part in re.split(r"\n\s*\n", str(text)))
    flowed = wrap("\n\n".join(filter(None, paragraphs)), indent, hang)
    return flowed + "\n" * str(text).endswith("\n")


def oneline(text: object) -> str:
    return " ".join(str(text).split())


def numeric_columns(rows: Sequence[Sequence[str]]) -> list[bool]:
    return [
        all(re.fullmatch(_NUMBER, cell) and not re.fullmatch(_PLACE, cell) for cell in column)
        for column in zip(*rows, strict=True)
    ]


class Columns:
    """Column widths and alignment that fit a table to the page. The first row is the header."""

    def __init__(self, rows: Sequence[Sequence[str]], width: int = WIDTH) -> None:
        self._widths = [min(max(map(len, column)), width) for column in zip(*rows, strict=True)]
        self._numeric = numeric_columns(rows[1:] or rows)
        room = width - len(_GAP) * (len(self._widths) - 1)
        while sum(self._widths) > room and (widest := max(self._widths)) > _NARROWEST_COLUMN:
            self._widths[self._widths.index(widest)] -= 1
        self._format = _GAP.join(
            f"{{:{'>' if numeric else '<'}{size or 1}}}"
            for numeric, size in zip(self._numeric, self._widths, strict=True)
        )
        self._length = len(self._format.format(*[""] * len(self._widths)))

    @property
    def rule(self) -> str:
        return _GAP.join("-" * size for size in self._widths)

    def lines(self, row: Sequence[str]) -> Iterator[str]:
        line = self._format.format(*row)
        if len(line) == self._length:
            yield line.rstrip()
            return
        cells = (break_line(cell, n, n) for cell, n in zip(row, self._widths, strict=True))
        for parts in zip_longest(*cells, fillvalue=""):
            yield self._format.format(*parts).rstrip()


def _cells(rows: Iterable[Iterable[object]], header: Iterable[object]) -> list[list[str]]:
    ragged = [[oneline(cell) for cell in row] for row in (header, *rows)]
    longest = max(map(len, ragged))
    return [row + [""] * (longest - len(row)) for row in ragged]


def table(rows: Iterable[Iterable[object]], header: Iterable[object]) -> str:
    cells = _cells(rows, header)
    columns = Columns(cells)
    body = (line for row in cells[1:] for line in columns.lines(row))
    return "\n".join([*columns.lines(cells[0]), columns.rule, *body])


def markdown_table(rows: Iterable[Iterable[object]], header: Iterable[object]) -> str:
    head, *body = [[cell.replace("|", r"\|") for cell in row] for row in _cells(rows, header)]
    rule = ["---:" if numeric else "---" for numeric in numeric_columns(body or [head])]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
