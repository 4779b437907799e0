"""Reads a message's headers to learn who sent it, when, and whether it is automatic."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import Literal

from pbem.core.text import decode, tidy
from pbem.mail.addresses import is_address
from pbem.mail.charsets import to_text

Kind = Literal["human", "automatic", "bounce"]
RobotSign = Literal["", "list", "header", "sender", "subject"]

MESSAGE_ID = re.compile(r"<[!-;=?A-~]{1,200}@[!-;=?A-~]{1,200}>")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s+(?==\?))?)+", re.IGNORECASE)
_QUOTES_AND_COMMENTS = re.compile(r'"(?:[^"\\]|\\.)*"|\((?:[^()\\]|\\.|\([^()]*\))*\)')
_DAEMON = re.compile(r"(?i)(^|<)(mailer-daemon|postmaster)(@|>|$)")
_ROBOT = re.compile(r"(?i)(no|do-?not)[-_.]?reply[@+.-]|owner-|[^@]*-(request|bounces)[@+]")
_LIST_HEADERS = ("List-Id", "List-Post", "List-Unsubscribe")
_AUTOMATIC_SUBJECT = re.compile(r"(?i)(auto(matic)?[ -]?(reply|response)|out of office[ \w]*):")


def values(message: Message, name: str) -> list[str]:
    """Returns the values of all headers called `name`, with any line breaks turned into spaces."""
    return [
        " ".join(decode(value.encode("ascii", "surrogateescape")).split())
        for key, value in message.raw_items()
        if key.lower() == name.lower()
    ]


def first(message: Message, name: str) -> str:
    return next(iter(values(message, name)), "")


def subject(message: Message) -> str:
    return with_words_decoded(first(message, "Subject"))


def with_words_decoded(value: str) -> str:
    """A header's value on one tidy line, with its encoded words (RFC 2047) decoded."""
    return tidy(_ENCODED_WORDS.sub(_decoded, value))


def _decoded(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except (HeaderParseError, ValueError):
        return words[0]
    return "".join(
        to_text(piece, charset or "") if isinstance(piece, bytes) else piece
        for piece, charset in pieces
    )


def sender(message: Message) -> str:
    """Returns the From address if there is exactly one and it is valid. Otherwise ""."""
    if len(values(message, "From")) != 1:
        return ""
    text = without_comments(first(message, "From"))
    found: list[str] = re.findall(r"<([^<>]*)>", text) or re.findall(r"[^\s,;]+", text)
    addresses = {each.strip() for each in found if "@" in each}
    address = addresses.pop() if len(addresses) == 1 else ""
    return address if is_address(address) else ""


def message_ids(message: Message, *names: str) -> tuple[str, ...]:
    found = (id for name in names for id in MESSAGE_ID.findall(first(message, name)))
    return tuple(dict.fromkeys(found))


def written(message: Message, arrived: datetime) -> datetime:
    """Returns when the message was written, according to its Date header.

    If that date is invalid or later than `arrived`, it returns `arrived`.
    """
    moment = arrived
    with suppress(ValueError, OverflowError, IndexError):
        date = parsedate_to_datetime(first(message, "Date"))
        # A future date would make this message seem newer than mail sent after it.
        moment = min(arrived, date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC))
    return moment.astimezone(UTC).replace(microsecond=0)


def is_bounce(message: Message) -> bool:
    content_type = first(message, "Content-Type").lower()
    return bool(
        (content_type.startswith("multipart/report") and "delivery-status" in content_type)
        or "X-Failed-Recipients" in message
        or _DAEMON.search(_QUOTES_AND_COMMENTS.sub("", first(message, "From")).strip())
    )


def robot_sign(message: Message) -> RobotSign:
    """The strongest sign that a program sent the message, or "" if there is none."""
    precedence = first(message, "Precedence").lower()
    if precedence == "list" or any(name in message for name in _LIST_HEADERS):
        return "list"
    auto_submitted = _QUOTES_AND_COMMENTS.sub("", first(message, "Auto-Submitted")).strip()
    if (
        first(message, "Content-Type").lower().startswith("multipart/report")
        or not re.match(r"(?i)no\b|$", auto_submitted)
        or first(message, "Return-Path").replace(" ", "") == "<>"
        or precedence in ("bulk", "junk", "auto_reply")
        or first(message, "X-Apple-Action").upper() == "VACATION"
        or "X-Autoreply" in message
        or "X-Autorespond" in message
    ):
        return "header"
    if _ROBOT.match(sender(message)):
        return "sender"
    return "subject" if _AUTOMATIC_SUBJECT.match(subject(message)) else ""


def without_comments(value: str) -> str:
    """Removes the (comments) and "quoted strings" from a header's value."""
    return _QUOTES_AND_COMMENTS.sub(" ", value)
