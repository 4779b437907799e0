"""Parses outlines into blocks, which can be laid out as text or HTML.

An outline is the simple markup that a report template produces.
In it, "##" starts a section, "-" a bullet point and "|" a row of a table.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct, structs

from pbem.report.columns import WIDTH, Columns, hanging, numeric_columns, oneline
from pbem.report.sandbox import BAR, GUARD, defuse_line_starts

_MARKED_LINE = re.compile(r"\n(###?|--?|!|>|=|\|[=>]?|\[map\])(?: |$)", re.MULTILINE)
_LONG_WORD = re.compile("(?:[^ ]| #){15}")  # HTML joins a "#" to the word before it
_KINDS = {
    "##": "section", "###": "heading", ">": "paragraph", "-": "list", "--": "list", "!": "alerts",
    "=": "figures", "|": "table", "|=": "table", "|>": "table", "[map]": "map",
}  # fmt: skip
_ONE_LINE_KINDS = ("section", "heading", "paragraph", "map")
_TITLES = ("##", "###", "[map]")  # these take only their own line
_BREAK_BEFORE_CLOSING_MARK = re.compile(f"\n(?={GUARD}*[.,;:)])")
_FIGURE_CELLS = 3
_NOTE = "    "


class Entry(Struct, gc=False):
    """One item in an outline: a bullet point, an alert, a figure or a row of a table."""

    marker: str
    text: str
    cells: Sequence[str] = ()

    @property
    def has_long_word(self) -> bool:
        """Whether the text has a word so long that it would make a table too wide for a phone."""
        return _LONG_WORD.search(self.text) is not None


class Block(Struct):
    kind: str
    entries: list[Entry]
    left_out: int = 0

    @property
    def text(self) -> str:
        return self.entries[0].text

    @property
    def numeric(self) -> list[bool]:
        return numeric_columns([entry.cells for entry in self.entries[1:] if entry.cells])


def restore(text: str) -> str:
    """Undoes the escaping that sandbox.py added, and collapses repeated spaces."""
    if GUARD in text or BAR in text:
        text = text.replace(GUARD, "").replace(BAR, "|")
    return " ".join(text.split()) if "  " in text else text.strip()


def _entries(source: str) -> list[Entry]:
    """Splits an outline into entries, starting a new entry at each marker such as "-"."""
    lines = "\n".join(["", *filter(None, map(str.strip, source.split("\n")))])
    unmarked, *parts = _MARKED_LINE.split(lines)
    entries = [Entry(">", _joined(unmarked[1:]))]
    for marker, text in zip(parts[::2], parts[1::2], strict=True):
        if marker in _TITLES:
            title, _, below = text.partition("\n")
            entries += [Entry(marker, title), Entry(">", _joined(below))]
        else:
            entries.append(Entry(marker, _joined(text)))
    return entries


def _joined(lines: str) -> str:
    return _BREAK_BEFORE_CLOSING_MARK.sub("", lines).replace("\n", " ") if "\n" in lines else lines


def read_outline(source: str) -> list[Block]:
    blocks: list[Block] = []
    for entry in _entries(source):
        kind = _KINDS[entry.marker]
        if entry.marker in ("=", "|", "|="):
            entry.cells = [restore(cell) for cell in entry.text.split("|")]
        entry.text = restore(entry.text)
        if not entry.text and kind != "map":
            continue
        if blocks and blocks[-1].kind == kind and kind not in _ONE_LINE_KINDS:
            blocks[-1].entries.append(entry)
        else:
            blocks.append(Block(kind, [entry]))
    filled = [_with_equal_rows(block) for block in blocks if _has_rows(block)]
    return _without_empty_headings(filled)


def as_one_line(source: str) -> str:
    """Returns the text of an outline as a single line, with its markup removed."""
    if "\n" not in source and not _MARKED_LINE.match(f"\n{source.strip()}"):
        return oneline(restore(source))
    blocks = read_outline(source)
    return oneline(" ".join(entry.text for block in blocks for entry in block.entries))


def _has_rows(block: Block) -> bool:
    return block.kind != "table" or any(entry.cells for entry in block.entries[1:])


def _with_equal_rows(block: Block) -> Block:
    if block.kind in ("table", "figures"):
        longest = max(len(entry.cells) for entry in block.entries)
        size = longest if block.kind == "table" else _FIGURE_CELLS
        for entry in block.entries:
            if entry.cells and len(entry.cells) != size:
                entry.cells = [*entry.cells, *[""] * size][:size]
    return block


def _without_empty_headings(blocks: Sequence[Block]) -> list[Block]:
    kept: list[Block] = []
    following = "section"
    for block in reversed(blocks):
        closed = following in ("section", "map")
        if (block.kind == "section" and closed) or (
            block.kind == "heading" and (closed or following == "heading")
        ):
            continue
        kept.append(block)
        following = block.kind
    return kept[::-1]


def shortened(blocks: Iterable[Block], most: int) -> list[Block]:
    """Returns the blocks with each section shortened to about `most` entries."""
    kept: list[Block] = []
    room = most
    for block in blocks:
        if block.kind in ("section", "map"):
            room = most
            kept.append(block)
        elif room > 0:
            take = max(room, 2)  # a table needs a row under its header
            left_out = max(len(block.entries) - take, 0)
            kept.append(Block(block.kind, block.entries[:take], left_out))
            room -= len(block.entries)
        else:
            kept[-1] = structs.replace(kept[-1], left_out=kept[-1].left_out + len(block.entries))
    return kept


def as_text(blocks: Iterable[Block], text_map: str = "") -> str:
    lines: list[str] = []
    previous = "section"
    for block in blocks:
        if block.kind == "map" and not text_map:
            continue
        if previous not in ("section", "heading") or (block.kind in ("section", "map") and lines):
            lines.append("")
        lines += [text_map] if block.kind == "map" else _text_lines(block)
        previous = block.kind
    return defuse_line_starts("\n".join(lines))


def underlined(title: str) -> list[str]:
    return [*hanging(title.upper()), "-" * WIDTH]


def _text_lines(block: Block) -> Iterable[str]:
    match block.kind:
        case "section":
            return underlined(block.text)
        case "heading" | "paragraph":
            return hanging(block.text)
        case "table":
            return _table_lines(block.entries)
        case "figures":
            return _figure_lines(block.entries)
    prefixes = {"-": ("- ", "  "), "--": ("    - ", "      "), "!": ("! ", "  ")}
    return [line for e in block.entries for line in hanging(e.text, *prefixes[e.marker])]


def _table_lines(entries: Sequence[Entry]) -> Iterator[str]:
    columns = Columns([entry.cells for entry in entries if entry.cells])
    for position, entry in enumerate(entries):
        if position == 1 or entry.marker == "|=":
            yield columns.rule
        yield from columns.lines(entry.cells) if entry.cells else hanging(entry.text, _NOTE, _NOTE)


def _figure_lines(entries: Sequence[Entry]) -> list[str]:
    labels = min(max(len(entry.cells[0]) for entry in entries), WIDTH // 3)
    texts = [
        f"{label:<{labels}}  {value}" + (f" ({note})" if note else "")
        for label, value, note in (entry.cells for entry in entries)
    ]
    lefts, rights = texts[::2], texts[1::2]
    pitch = max(map(len, lefts)) + 2
    if rights and pitch + max(map(len, rights)) <= WIDTH:  # two to a line
        pairs = zip_longest(lefts, rights, fillvalue="")
        return [(left.ljust(pitch) + right).rstrip() for left, right in pairs]
    return [line for text in texts for line in hanging(text, "", " " * (labels + 2))]
