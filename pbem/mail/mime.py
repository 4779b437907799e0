"""Parses a message's MIME parts and extracts their text, within the size limits in limits.py."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import Policy, compat32
from itertools import count
from typing import Literal, NamedTuple
from urllib.parse import unquote

from msgspec import structs

from pbem.core.text import split_lines
from pbem.mail import headers
from pbem.mail.charsets import to_text
from pbem.mail.limits import DEEPEST_NESTING, MOST_LINES, MOST_PARTS, OverLimit
from pbem.mail.lines import Line, marked, unflowed, without_links
from pbem.mail.markup import html_lines

# The standard library takes quadratic time over a header's parameters.
_LONGEST_HEADER = 2_000
_LONGEST_HEAD = 2**18
_TEXT_FILE = re.compile(r"(?i)\.(txt|text|ord|orders|md|log)$")
_TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/x-markdown", "text/csv")
_SIGNS_OF_BINARY = re.compile(r"[\0-\x08\x0e-\x1a]|^%PDF|^\{\\rtf")
# Exchange turns the rest of a body, after a picture, into attachments with these names.
_REST_OF_BODY = re.compile(r"(?i)ATT\d{4,}\.(txt|html?)")
_NEVER_ORDERS = re.compile(r".*(signature|pgp-keys|vcard|calendar|/ics)|(message|multipart)/.*")
_DIRECTIVE = re.compile(r"(?i)[#＃](?!end\b)[a-z]+\s+\S+\s+\S+\s+\S")
_CHARSET_PREFIX = re.compile(r"[\w-]*'[\w-]*'")
_EXTENDED_PARAMETER = re.compile(r"(?i);\s*([\w-]+)\*[\d*]*\s*(=|(?=;|$))")


class Attachment(NamedTuple):
    name: str
    kind: Literal["picture", "unreadable", "no-directive"]


class _Part(Message):
    depth = 0

    def set_raw(self, name: str, value: str) -> None:
        value = value[:_LONGEST_HEADER]
        if name.lower().startswith("content-"):
            # RFC 2231 adds only file names, and its parser raises on much that mail holds.
            value = _EXTENDED_PARAMETER.sub(r"; \1=", value)
        super().set_raw(name, value)

    def attach(self, payload: Message | str) -> None:
        if self.depth >= DEEPEST_NESTING:
            raise OverLimit(f"{DEEPEST_NESTING} levels of nesting")
        if isinstance(payload, _Part):
            payload.depth = self.depth + 1
        super().attach(payload)


def _trimmed(raw: bytes) -> bytes:
    """Removes any byte-order mark and blank lines that an editor left at the message's start."""
    return raw.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n")


def parse_head(raw: bytes) -> Message:
    head = re.split(rb"\n\r?\n", _trimmed(raw[:_LONGEST_HEAD]), maxsplit=1)[0]
    return BytesHeaderParser(_Part).parsebytes(head)


def parse(raw: bytes) -> Message:
    """Parses a whole message. Raises OverLimit as soon as it proves too large or too complex."""
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > MOST_LINES:
        raise OverLimit(f"{MOST_LINES:,} lines")
    made = count()

    def new_part(policy: Policy) -> Message:
        if next(made) > MOST_PARTS:
            raise OverLimit(f"{MOST_PARTS} MIME parts")
        return _Part(policy)

    return message_from_bytes(_trimmed(raw), policy=compat32.clone(message_factory=new_part))


def children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def text_of(part: Message) -> str:
    encoding = headers.first(part, "Content-Transfer-Encoding")
    if encoding:  # the standard library would leave "base64 " undecoded
        part.replace_header("Content-Transfer-Encoding", re.sub("[^a-z0-9-]", "", encoding.lower()))
    data = part.get_payload(decode=True)
    return to_text(data, _parameter(part, "charset")) if isinstance(data, bytes) else ""


def readings(message: Message) -> tuple[tuple[Line, ...], ...]:
    """Returns each version of the body as lines: the HTML first, then the plain text.

    A version is left out if it is missing, has no words, or is the same as the first.
    """
    has_both = any(part.get_content_type() == "multipart/alternative" for part in message.walk())
    prefer_html = [True, False] if has_both else [True]
    found = (tuple(_Reader(html).read(message)) for html in prefer_html)
    return tuple(dict.fromkeys(lines for lines in found if any(map(_has_words, lines))))


def _has_words(line: Line) -> bool:
    return bool(line.text or line.with_struck)


def attachments(message: Message) -> tuple[Attachment, ...]:
    """Lists the attachments that we cannot read orders from, so the sender can be warned."""
    found = []
    for part in _own_parts(message) if message.is_multipart() or not _is_text(message) else ():
        name, kind = _file_name(part), part.get_content_type()
        if _NEVER_ORDERS.fullmatch(kind):
            continue
        if part.get_content_maintype() in ("image", "audio", "video"):
            found.append(Attachment(name or kind, "picture"))
        elif not _is_text(part):
            found.append(Attachment(name or kind, "unreadable"))
        elif _is_file(part) and (text := text_of(part)).strip() and not _DIRECTIVE.search(text):
            found.append(Attachment(name or kind, "no-directive"))
    return tuple(found)


def _own_parts(part: Message) -> Iterator[Message]:
    """Yields each MIME part that could be an attachment, but skips attached emails."""
    if not part.is_multipart():
        yield part
    elif part.get_content_maintype() == "multipart":
        # Alternatives are versions of the body, not attachments, but a multipart one may hold some.
        is_choice = part.get_content_subtype() == "alternative"
        has_text = is_choice and any(map(_is_text, children(part)))
        for child in children(part):
            if child.is_multipart() or not has_text:
                yield from _own_parts(child)


class _Reader:
    def __init__(self, html: bool) -> None:
        self._html = html
        self._lines_left = MOST_LINES

    def read(self, message: Message) -> Iterator[Line]:
        body: list[Line] = []
        files: list[Line] = []
        for part in self._leaves(message):
            if part.get_content_type() == "message/rfc822":
                files.append(Line("", True, "quote"))
                inner = (line for child in children(part) for line in self.read(child))
                files += (structs.replace(line, quoted=True) for line in inner)
            elif _is_file(part):
                files += [Line("", False, "file"), *marked(self._lines(part))]
            else:
                body += self._lines(part)
        yield from marked(body)
        yield from files

    def _leaves(self, part: Message) -> Iterator[Message]:
        kind, parts = part.get_content_type(), children(part)
        if kind == "message/rfc822" or _is_text(part):
            yield part
            return
        if kind == "multipart/alternative":
            readable = [each for each in parts if _is_text(each) or children(each)]
            parts = readable[-1:] if self._html else readable[:1]  # the richest comes last
        for each in parts:
            yield from self._leaves(each)

    def _lines(self, part: Message) -> list[Line]:
        text = text_of(part)
        if part.get_content_type() == "text/html":
            lines = html_lines(text)
        else:
            rows = split_lines(text)[: MOST_LINES + 1]
            if _parameter(part, "format") == "flowed":
                rows = list(unflowed(rows, _parameter(part, "delsp") == "yes"))
            lines = [Line(without_links(row)) for row in rows]
        self._lines_left -= len(lines)
        if self._lines_left < 0:
            raise OverLimit(f"{MOST_LINES:,} lines")
        return lines


def _is_text(part: Message) -> bool:
    if part.is_multipart():
        return False
    kind, name = part.get_content_type(), _file_name(part)
    # With a broken boundary, all the text of a multipart is left in its own payload.
    if kind in _TEXT_TYPES or kind.startswith("multipart/") or _TEXT_FILE.search(name):
        return True
    if kind != "application/octet-stream" or "." in name:
        return False
    return not _SIGNS_OF_BINARY.search(text_of(part)[:1000])


def _is_file(part: Message) -> bool:
    """Whether a text part is a file of its own, and not a piece of the body."""
    name = _file_name(part)
    is_attached = name or part.get_content_disposition() == "attachment"
    return bool(is_attached) and not _REST_OF_BODY.fullmatch(name)


def _file_name(part: Message) -> str:
    """Returns the part's decoded file name, or "" if it has none."""
    for key, header in (("filename", "Content-Disposition"), ("name", "Content-Type")):
        if "name" not in str(part.get(header, "")).lower():
            continue
        parameters = part.get_params([], header)
        # The name may be encoded (RFC 2047) or split into pieces (RFC 2231).
        if name := "".join(str(value) for each, value in parameters if each.lower() == key):
            prefix = _CHARSET_PREFIX.match(name)
            return headers.with_words_decoded(unquote(name[prefix.end() :]) if prefix else name)
    return ""


def _parameter(part: Message, name: str) -> str:
    return str(part.get_param(name, "")).strip().lower()
