"""Finds the blocks in a message, such as the lines from `#orders` to `#end`."""

import re
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct, json, structs

from pbem.core.parsing.statements import LONGEST_LINE
from pbem.core.text import split_lines, tidy, was_full
from pbem.host.incoming.directive import Directive, Table
from pbem.host.incoming.header import Block, Fault, with_gaps_filled
from pbem.host.incoming.letters import faulted_at, with_letter
from pbem.host.incoming.rivals import with_rivals, without_superseded
from pbem.host.outgoing.relaying import MARGIN
from pbem.mail.lines import Line, with_struck_restored
from pbem.mail.struck import split_struck, struck_pieces

MOST_BLOCKS = 50
# A long thread quotes many directives that will not count.
_MOST_SCANNED = 500
_MOST_HEADER_WRAPS = 3
_ORDERS = ("orders", "amend", "check")

_HEADER = re.compile(r"[\s*_`]*[#＃]( ?)([^\W\d_]{1,12})[*_:.,]*(?:\s(.*)|$)")
_LOOSE_MARK = re.compile(r"(?i)^# ?(orders|amend|check)\b[*_:.,]*")
_END = re.compile(r"(?i)[\s*_`]*[#＃] ?end(?:$|[^\w\s]| ?(orders?|press)\b|(?<![#＃] end)\s)")
_TRAILING_END = re.compile(r"(?i)([^;#]*)\s#end\.?")
_DECORATION = re.compile(r"^\s*(?:[0-9]{1,4}[.)]|o)\s|[^\w@;,]|_")


class Envelope(Struct, frozen=True):
    blocks: list[Block]
    # Of every block in every reading, to recognise it when a later message quotes it.
    fingerprints: frozenset[str]


class _Start(NamedTuple):
    directive: Directive[Any]
    rest: str
    fault: Fault | None = None


def read_envelope(readings: Sequence[Sequence[Line]], table: Table) -> Envelope:
    """Finds the blocks in a message, using the best of its versions (plain text or HTML)."""
    readings = readings or [()]
    scans = [_scanned(lines, table) for lines in readings]
    restored = {
        n: _scanned(with_struck_restored(lines), table)
        for n, lines in enumerate(readings)
        if any(line.with_struck for line in lines)
    }
    # Prefer a version that shows struck-out text. In the other version, deleted words would look
    # like orders.
    choices = [n for n, scan in restored.items() if scan] or range(len(scans))
    best = max(choices, key=lambda n: (sum(not block.fault for block in scans[n]), bool(scans[n])))
    blocks = without_superseded(_mark_quoted(scans[best], scans), table)
    is_too_many = len(blocks) > MOST_BLOCKS or len(scans[best]) == _MOST_SCANNED
    blocks = with_rivals(blocks[:MOST_BLOCKS], readings[best], table)
    if len(restored.get(best, ())) > len(scans[best]):
        blocks = [block.noting("struck-block") for block in blocks]
    if is_too_many:
        blocks.append(Block("orders").faulted("too-many-blocks", str(MOST_BLOCKS)))
    every = (block for scan in (*scans, *restored.values()) for block in scan)
    return Envelope(blocks, frozenset(block.fingerprint for block in every))


def _scanned(lines: Sequence[Line], table: Table) -> list[Block]:
    return list(islice(_scan(lines, table), _MOST_SCANNED))


def read_orders_file(text: str, table: Table) -> list[Block]:
    """Finds the blocks in a GM's file of orders, which needs no password, header or `#end`."""
    rows = map(split_struck, (*split_lines(text), "#end"))
    lines = [Line(_with_plain_mark(stands), with_struck=whole) for stands, whole in rows]
    # A faulty header, such as a misspelt one, comes back as an empty block with a fault.
    first, *others = _blocks_in_file(lines, table)
    return [_noting_struck(first, lines), *others]


def _blocks_in_file(lines: Sequence[Line], table: Table) -> list[Block]:
    blocks: list[Block] = []
    misspelt: list[Block] = []
    for position, line in enumerate(lines):
        start = _start(line.text, table)
        if not start or start.directive.name not in _ORDERS:
            continue
        whole = start._replace(rest=with_gaps_filled(start.rest))
        block, after = _header(lines, position, whole)
        if start.fault:
            misspelt.append(structs.replace(block, fault=start.fault))
        elif blocks:
            return [*blocks, block]  # two are enough to show that there are several
        else:
            blocks.append(structs.replace(block, lines=_up_to_end(lines[after:], table)))
    if blocks:
        return blocks
    typed = [Line(line.text.partition(";")[0]) for line in lines]
    missed = _near_misses(typed, table, ended=True, complete=with_gaps_filled)
    misspelt += (block for block in missed if block.directive in _ORDERS)
    return [Block("orders", lines=_up_to_end(lines, table)), *misspelt]


def _with_plain_mark(line: str) -> str:
    """Rewrites `# orders` as `#orders`, so that it is recognised as a directive."""
    return _LOOSE_MARK.sub(r"#\1 ", tidy(line)) if "#" in line[:20] else line


def _up_to_end(lines: Sequence[Line], table: Table) -> tuple[str, ...]:
    """The lines of a file up to `#end`."""
    texts: list[str] = []
    position, closed = 0, False
    while not closed:
        body, closed, position = _body(lines, position, table, quoted=False)
        texts += (line.text for line in body)
        if not closed:
            # A stray directive, such as `#vote`, is kept, to be reported as a bad line.
            texts.append(lines[position].text)
            position += 1
    return tuple(texts)


def _mark_quoted(blocks: list[Block], scans: list[list[Block]]) -> list[Block]:
    """Marks the blocks that the sender quoted rather than typed."""
    quoted: set[str] = set()
    # Each scan is one version of the message: plain text or HTML.
    for scan in scans:
        typed = {block.fingerprint for block in scan if not block.quoted}
        quoted |= {block.fingerprint for block in scan} - typed
    return [structs.replace(b, quoted=True) if b.fingerprint in quoted else b for b in blocks]


def _scan(lines: Sequence[Line], table: Table) -> Iterator[Block]:
    position = prose_from = 0
    any_typed = under_letter = False
    while position < len(lines):
        line = lines[position]
        if start := _start(line.text, table):
            block, position = _block(lines, position, start, table)
            any_typed |= not block.quoted
            prose_from = position
            yield structs.replace(block, under_letter=True) if under_letter else block
            continue
        under_letter |= line.quoted and line.text.lstrip().startswith(MARGIN)
        position += 1
        if not line.quoted and _END.match(line.text):
            yield from islice(_near_misses(lines[prose_from:position], table, ended=True), 1)
            prose_from, any_typed = position, True
    if not any_typed:
        yield from islice(_near_misses(lines, table, ended=False), 1)


def _start(text: str, table: Table) -> _Start | None:
    """The directive that a line starts with, even if it is slightly misspelt."""
    header = _HEADER.match(text[:LONGEST_LINE])
    if not header:
        return None
    spaced, word, rest = header[1], header[2].lower(), header[3] or ""
    if word in table and not spaced:
        return _Start(table[word], rest)
    # "# status of the war" is a remark, and "#odd" a hashtag.
    words = rest.split()
    if len(words) < 3 or (spaced and not (len(words) == 3 or "turn" in words[3:4])):
        return None
    meant = table.nearest(word)
    return _Start(meant, rest, Fault("misspelt", f"#{spaced}{header[2]}")) if meant else None


def _near_misses(
    lines: Sequence[Line], table: Table, ended: bool, complete: Callable[[str], str] = str
) -> Iterator[Block]:
    """Finds mistyped directives, such as "#orders" in the middle of a line.

    For each one, yields a Block with its `fault` set. The search runs from the last line to the
    first.
    """
    # `ended` says that an `#end` follows. `complete` fills in the words that a header may omit.
    for line in reversed(lines):
        text = "" if line.quoted else line.text[:LONGEST_LINE]
        # Look for "#orders" in the middle of a line, or for "orders" without its `#`.
        if found := table.mid_line.search(text):
            fault = Fault("not-at-line-start")
        elif ended and (found := table.without_hash.match(text)):
            fault = Fault("misspelt", found[1])
        else:
            continue
        yield structs.replace(table[found[1].lower()].read_header(complete(found[2])), fault=fault)


def _block(lines: Sequence[Line], first: int, start: _Start, table: Table) -> tuple[Block, int]:
    """Reads the block that starts at line `first`. Returns (block, index of the next line)."""
    block, position = _header(lines, first, start)
    block = structs.replace(block, quoted=lines[first].quoted, fault=start.fault or block.fault)
    if start.directive.body == "letter":
        block, position = _with_letter(block, lines, position, table)
    elif start.directive.body != "none":
        block, position = _with_lines(block, lines, position, table)
    span = (first, position if block.closed else first + 1)
    block = _noting_struck(block, lines[first:position])
    return structs.replace(block, fingerprint=_fingerprint(block), span=span), position


def _with_lines(block: Block, lines: Sequence[Line], start: int, table: Table) -> tuple[Block, int]:
    body, closed, position = _body(lines, start, table, block.quoted)
    if not closed and table[block.directive].body == "optional":
        return block, position
    if not closed and start + len(body) < len(lines):
        stop = lines[start + len(body)]
        if stop.text and not _start(stop.text, table):
            block = block.noting("cut", stop.text)
    texts, cited, is_cited = [], [], False
    for line in body:
        is_cited = line.starts == "citation" or (is_cited and (line.quoted or not line.text))
        if is_cited and line.quoted and line.text:
            cited.append(line.text)
            texts.append("")
        elif line.text.strip("-_— ") or not line.starts:  # or it is a rule drawn between orders
            texts.append(line.text)
    block = block.noting("cited", *cited) if cited else block
    return structs.replace(block, lines=_without_blank_ends(texts), closed=closed), position


def _with_letter(
    block: Block, lines: Sequence[Line], start: int, table: Table
) -> tuple[Block, int]:
    if not block.quoted and (end := _typed_end(lines, start, table)):
        last, _, _ = _body(lines, end, table, quoted=False)  # any words before the `#end`
        return with_letter(block, [*lines[start:end], *last], table), end + 1
    body, closed, position = _body(lines, start, table, block.quoted)
    if not closed and _end_comes_next(lines, position, table):
        block = faulted_at(block, "press-holds-quote", len(body) + 1, lines[start + len(body)].text)
    return with_letter(structs.replace(block, closed=closed), body, table), position


def _typed_end(lines: Sequence[Line], start: int, table: Table) -> int | None:
    """The index of the `#end` line that the sender typed to close a letter, or None."""
    for position in range(start, len(lines)):
        line = lines[position]
        if line.starts == "file":
            break
        if other := _start(line.text, table):
            # Skip a quoted #press line. Each letter that we deliver ends with one, for replying.
            if not (line.quoted and other.directive.body == "letter"):
                break
        elif not line.quoted and (_END.match(line.text) or _TRAILING_END.fullmatch(line.text)):
            return position
    return None


def _noting_struck(block: Block, lines: Sequence[Line]) -> Block:
    struck = (line.with_struck for line in lines if line.with_struck)
    pieces = [piece for text in struck for piece in struck_pieces(text)]
    return block.noting("struck", *pieces) if pieces else block


def _header(lines: Sequence[Line], position: int, start: _Start) -> tuple[Block, int]:
    """Reads a block's header, even if it was wrapped. Returns (block, index of the next line)."""
    text = start.rest
    block, after = start.directive.read_header(text), position + 1
    if not start.directive.sender.has_password and not block.fault:
        return block, after
    before = lines[position].text
    following = range(after, min(after + 2 * _MOST_HEADER_WRAPS, len(lines)))
    for index in (index for index in following if lines[index].text):
        line = lines[index].text[:LONGEST_LINE].strip()
        if lines[index].starts or line.startswith(("#", ";")) or " ;" in text:
            break
        if start.directive.ends_in_any_word and not was_full(before, line):
            break  # or "Thanks" becomes the new password
        text, before = f"{text} {line}", line
        longer = start.directive.read_header(text)
        if not longer.fault:
            block, after = longer, index + 1
            if not start.directive.sender.has_password:
                break
    return block, after


def _body(
    lines: Sequence[Line], start: int, table: Table, quoted: bool
) -> tuple[list[Line], bool, int]:
    """Reads a block's body. Returns (lines, whether `#end` was found, index of the next line)."""
    body: list[Line] = []
    signed = False
    position = start
    while position < len(lines):
        line = lines[position]
        if line.starts in ("quote", "file") or _start(line.text, table):
            break
        position += 1
        last = _TRAILING_END.fullmatch(line.text)
        if last or _END.match(line.text):
            if signed and line.quoted and not quoted:
                break  # this is the end of someone else's block
            return [*body, Line(last[1], line.quoted)] if last else body, True, position
        body.append(line)
        signed |= bool(line.starts)
    typed = (n for n, line in enumerate(body) if line.starts or line.quoted != quoted)
    return body[: next(typed, len(body))], False, position


def _end_comes_next(lines: Sequence[Line], position: int, table: Table) -> bool:
    """Whether `#end` comes before any other directive, looking from line `position` onwards."""
    rest = (line.text for line in islice(lines, position, None))
    return bool(
        _END.match(next((text for text in rest if _END.match(text) or _start(text, table)), ""))
    )


def _without_blank_ends(texts: list[str]) -> tuple[str, ...]:
    filled = [n for n, text in enumerate(texts) if text]
    return tuple(texts[filled[0] : filled[-1] + 1]) if filled else ()


def _fingerprint(block: Block) -> str:
    """Returns a hash that identifies the block, even if it comes again quoted or reformatted."""
    body = "".join(_DECORATION.sub("", line) for line in block.lines)
    header = (block.directive, block.game, block.player, block.password, block.turn)
    said = (*header, block.recipients, block.anonymous, block.arguments, body)
    return sha256(json.encode(said)).hexdigest()
