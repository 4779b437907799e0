"""Marks each line of a mail as typed by the sender or quoted from an earlier mail.

It goes mainly by layout, so it works in any language.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct, structs

from pbem.mail.struck import split_struck, without_strokes

# A footer is a rule or a legal notice: likely the mail program's, but it may have been typed.
# A citation is the line that leads into a marked quotation, inside a typed block.
Boundary = Literal["", "signature", "footer", "quote", "citation", "file"]


class Line(Struct, frozen=True):
    text: str  # without quote marks
    quoted: bool = False
    # The kind of section that starts at this line. It ends whatever the writer was typing.
    starts: Boundary = ""
    under_rule: bool = False  # whether HTML draws a rule above it
    with_struck: str = ""  # if some of it is struck out or hidden: all of it, with strokes


_PLAIN_SPACE = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u202f", " ")
    | dict.fromkeys("\0\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff")
)
_QUOTE_MARKS = re.compile(r"(?!>From )\s*>[>\s]*")
_LINK = re.compile(r" ?[<\[](?:https?://|mailto:|tel:|cid:)([^<>\[\]\s]*)[>\]]")
_SENT = "(Sent|Envoyé|Enviado|Inviato|Verzonden|Skickat|Wysłane|Отправлено|Von|Gesendet) "
_SIGNATURE = re.compile(
    r"--$|-----BEGIN PGP SIGNATURE-----|Get Outlook for |\w+から送信$|发自我的"
    rf"|{_SENT}((from|with|via|using|de|depuis|desde|do|da|vanaf|vanuit|met|från|z|с|из|von|mit) "
    r"|(?=meine))(\S+ ){0,3}?"
    r"(iPhone|iPad|Android|Galaxy|Samsung|Huawei|Pixel|Outlook|AOL|\w*Mail\b"
    r"|(?i:(smart)?phone|mobil|tablet|device)|Gmail)"
)
_LIKE_A_SIGNATURE = re.compile(
    rf"{_SENT}.{{0,50}}"
    r"(?i:phone|ipad|android|galaxy|samsung|huawei|pixel|outlook|mail\b|mobil|tablet|device|aol\b)"
)
_FOOTER = re.compile(
    r"(—|_{8,}|-{8,})$|\W*(confidentiality( notice)?|disclaimer|legal notice)\b"
    r"|(the information (contained )?in )?this (e-?mail|message|communication)\b.{0,80}"
    r"\b(confidential|intended|privileged|virus|attachments|files transmitted)",
    re.IGNORECASE,
)
_OPENS_BLOCK = re.compile(r"[\s*_`]*[#＃](?!end\b)[^\W\d_]\S*\s+\S", re.IGNORECASE)
_CLOSES_BLOCK = re.compile(r"[\s*_`]*[#＃] ?end\b|[^;#]*\s#end\.?$", re.IGNORECASE)
_LONGEST_CLUE = 300
_USUAL_ROOM = 60
_FIELD = re.compile(r"\*?[^\W\d_][\w .'-]{0,20}(:\*?( |$)|：)")
_RULE = re.compile(r"[-_]{8,}$|-{2,} ?\w[^-]*-{2,}$")
_ORIGINAL = re.compile(r"(?i)-+ ?(original|forwarded) message ?-+$|begin forwarded message:$")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_WHEN = re.compile(r"(?<!\d)(20\d\d|\d\d?:\d\d|\d\d?[/.]\d\d?[/.]\d\d)(?!\d)")
_WROTE = re.compile(
    r"(?i)\b(wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|napisał|пишет)"
    r"|написал|写道"
)


def unflowed(lines: Sequence[str], delete_space: bool) -> Iterator[str]:
    """Rejoins the lines of format=flowed text (RFC 3676), where a final space marks a wrap."""
    breakable = (line.strip() for line in lines if not line.startswith(">") and " " in line.strip())
    # With DelSp a break may fall anywhere, so even a short line may have been wrapped.
    room = 0 if delete_space else min(max(map(len, breakable), default=0), _USUAL_ROOM)
    pieces: list[str] = []
    open_depth = width = 0
    for line in lines:
        text = line.lstrip(">")
        depth = len(line) - len(text)
        text = text.removeprefix(" ")
        # Phones also leave a space after lines that were not wrapped, and joining those could turn
        # an order into part of a comment. A line with room for the next word was not wrapped.
        had_room = not depth and width + len(text.lstrip().partition(" ")[0].encode()) < room
        width = len(line.encode())
        if pieces and (depth != open_depth or text == "-- " or had_room):
            yield ">" * open_depth + "".join(pieces)
            pieces = []
        flows = text.endswith(" ") and text != "-- "
        # `delete_space` is set if the mail says DelSp=yes.
        pieces.append(text[:-1] if flows and delete_space else text)
        open_depth = depth
        if not flows:
            yield ">" * depth + "".join(pieces)
            pieces = []
    if pieces:
        yield ">" * open_depth + "".join(pieces)


def without_links(text: str) -> str:
    """Removes the links that a mail program adds after words, as in word<http://word>."""

    def keep_if_typed(link: re.Match[str]) -> str:
        before = text[max(link.start() - 40, 0) : link.start()]
        word = before.rpartition(" ")[2].lower()
        added = word and (not link[0].startswith(" ") or link[1].lower().rstrip("/").endswith(word))
        return "" if added or link[0].lstrip()[1:].startswith("cid:") else link[0]

    return _LINK.sub(keep_if_typed, text)


def marked(lines: Iterable[Line]) -> list[Line]:
    """Returns the lines with each quotation, signature and footer marked as such."""
    result = [_marked_line(line) for line in _without_false_signatures(list(lines))]
    places = [index for index, line in enumerate(result) if line.text.strip()]
    filled = [result[index] for index in places]
    clues = [line.text.strip()[:_LONGEST_CLUE] for line in filled]
    in_blocks = _inside_typed_blocks(filled)
    for n, place in enumerate(places):
        if result[place].quoted:
            continue
        marks_follow = n + 1 < len(filled) and filled[n + 1].quoted
        length = attribution_length(clues[max(n - 2, 0) : n + 1], marks_follow)
        if not length and not _starts_quoted_headers(clues[n : n + 7]):
            continue
        first = n + 1 - max(length, 1)
        start = places[first]
        is_prose = n in in_blocks and not _is_written_by_a_program(
            clues[first : n + (1 if length else 7)]
        )
        if not is_prose:
            end = place + 1 if marks_follow else _end_of_unmarked_quote(result, place + 1)
            result[start:end] = [structs.replace(line, quoted=True) for line in result[start:end]]
            result[start] = structs.replace(result[start], starts="quote")
        if n in in_blocks and marks_follow:
            result[start] = structs.replace(result[start], starts="citation")
    return result


def _without_false_signatures(lines: list[Line]) -> list[Line]:
    """Treats a signature as ordinary text if it begins with a directive."""
    # On an iPhone it is easy to type a directive in the signature by accident.
    signed = (line.text for line in lines if line.starts == "signature" and not line.quoted)
    if not any(_OPENS_BLOCK.match(text) or _CLOSES_BLOCK.match(text) for text in signed):
        return lines
    return [structs.replace(x, starts="") if x.starts == "signature" else x for x in lines]


def with_struck_restored(lines: Iterable[Line]) -> list[Line]:
    """Returns the lines with their struck-out text put back as ordinary text."""
    # A mail program that drops formatting would show them this way.
    return marked(
        structs.replace(line, text=without_strokes(line.with_struck) or line.text) for line in lines
    )


def _marked_line(line: Line) -> Line:
    is_plain = line.text.isascii() and "\0" not in line.text
    text, with_struck = split_struck(line.text if is_plain else line.text.translate(_PLAIN_SPACE))
    marks = _QUOTE_MARKS.match(text)
    text = text[marks.end() if marks else 0 :].rstrip()
    quoted = line.quoted or bool(marks)
    return Line(text, quoted, line.starts or _boundary(text), line.under_rule, with_struck)


def _boundary(text: str) -> Boundary:
    clue = text.lstrip()[:_LONGEST_CLUE]
    if _SIGNATURE.match(clue):
        return "signature"
    return "footer" if _FOOTER.match(clue) or _LIKE_A_SIGNATURE.match(clue) else ""


def _inside_typed_blocks(lines: Sequence[Line]) -> set[int]:
    """The indexes of the lines between an unquoted directive, such as `#press`, and its `#end`."""
    inside: set[int] = set()
    opened = None
    for position, line in enumerate(lines):
        if line.quoted or not ("#" in line.text or "＃" in line.text):
            continue
        if _CLOSES_BLOCK.match(line.text):
            inside.update(range(position if opened is None else opened + 1, position))
            opened = None
        elif _OPENS_BLOCK.match(line.text):
            opened = position
    return inside


def _is_written_by_a_program(lines: Sequence[str]) -> bool:
    """Whether a mail program, rather than a person, wrote this introduction to a quotation."""
    text = " ".join(lines)
    times = len(_WHEN.findall(text))
    has_address = _ADDRESS.search(text) and (times or _WROTE.search(text))
    return bool(_ORIGINAL.match(lines[0]) or times > 1 or has_address)


def _end_of_unmarked_quote(lines: Sequence[Line], start: int) -> int:
    """Returns the index just past a quotation that begins at `start` and has no ">" marks."""
    filled = (place for place in range(start, len(lines)) if lines[place].text)
    first = next(filled, None)
    # A quotation indented with tabs ends where the tabs stop. Others run to the message's end.
    if first is None or not lines[first].text.startswith("\t"):
        return len(lines)
    return next((place for place in filled if not lines[place].text.startswith("\t")), len(lines))


def attribution_length(lines: Sequence[str], marks_follow: bool) -> int:
    """Counts how many of the last lines form a heading such as "On Monday, X wrote:".

    Returns 0 if there is no such heading. Set `marks_follow` if the mail's next line starts with a
    quote mark, such as ">".
    """
    colon = lines[-1].endswith((":", "："))
    if not (colon or marks_follow):
        return 0
    for length in range(1, len(lines) + 1):
        text = " ".join(lines[-length:])
        if lines[-length].startswith(("#", ";")):
            break
        named = _ADDRESS.search(text) or (colon and _WROTE.search(text))
        if named and _WHEN.search(lines[-length]):
            return length
    last = lines[-1]
    if not colon or ";" in last:
        return 0
    dated = len(_WHEN.findall(last)) > 1  # a day and a time
    return int(marks_follow or bool(dated or _ADDRESS.search(last) or _WROTE.search(last)))


def _starts_quoted_headers(lines: Sequence[str]) -> bool:
    """Whether the lines begin with a quoted message's headers, such as From and Sent."""
    if _ORIGINAL.match(lines[0]):
        return True
    ruled = bool(_RULE.match(lines[0])) and len(lines) > 1
    if not _FIELD.match(lines[1 if ruled else 0]):
        return False
    fields = [line for line in lines if _FIELD.match(line)]
    if len(fields) < 3 or not any(map(_WHEN.search, fields)):
        return False
    # A lone "Orders:" may stand a few lines above the real fields.
    in_a_row = all(map(_FIELD.match, lines[:3]))
    return ruled or bool(_ADDRESS.search(lines[0])) or (in_a_row and len(fields) > 3)
