"""Parses a raw mail into a `Message`, and never raises an error, however broken the mail is."""

import re
from datetime import datetime
from hashlib import sha256

from msgspec import Struct

from pbem.mail import headers, mime
from pbem.mail.bounces import Failure, failures
from pbem.mail.limits import LARGEST_MESSAGE, OverLimit
from pbem.mail.lines import Line
from pbem.mail.verdicts import Verdict, verdict_on


class Message(Struct, frozen=True, kw_only=True):
    sender: str  # empty if From holds no usable address
    subject: str
    message_id: str
    references: tuple[str, ...]
    written: datetime
    kind: headers.Kind
    robot_sign: headers.RobotSign  # why its kind is automatic
    failed: tuple[Failure, ...]  # what a bounce gives up on
    verdict: Verdict  # of our own server, on whether the sender is forged
    refusal: str  # a sentence that names the limit it exceeded, if any
    readings: tuple[tuple[Line, ...], ...]  # the body from its HTML and from its text, best first
    attachments: tuple[mime.Attachment, ...]  # those that may hold orders


def read_message(raw: bytes, arrived: datetime, size: int = 0) -> Message:
    """Parses a message. If `raw` holds only the headers, pass the whole length as `size`."""
    head = mime.parse_head(raw)
    is_bounce = headers.is_bounce(head)
    robot_sign: headers.RobotSign = "" if is_bounce else headers.robot_sign(head)
    try:
        if max(size, len(raw)) > LARGEST_MESSAGE:
            raise OverLimit(f"{LARGEST_MESSAGE // 2**20} MB")
        whole = mime.parse(raw)
        readings, refusal = mime.readings(whole), ""
    except OverLimit as error:
        whole, readings, refusal = head, (), str(error)
    return Message(
        sender=headers.sender(head),
        subject=headers.subject(head),
        message_id=next(iter(headers.message_ids(head, "Message-ID")), ""),
        references=headers.message_ids(head, "References", "In-Reply-To"),
        written=headers.written(head, arrived),
        kind="bounce" if is_bounce else "automatic" if robot_sign else "human",
        robot_sign=robot_sign,
        failed=failures(whole) if is_bounce else (),
        verdict=verdict_on(head),
        refusal=refusal,
        readings=readings,
        attachments=() if refusal else mime.attachments(whole),
    )


def identity(raw: bytes) -> str:
    """Returns a hash for spotting a message that was delivered twice."""
    head = mime.parse_head(raw)
    # Leave out the headers that servers add on the way.
    names = ["From", "Date", "Message-ID", "Subject"]
    if "Date" not in head and "Message-ID" not in head:
        names.append("Received")  # nothing else tells a resent message from a duplicate
    body = re.split(rb"\n\r?\n", raw.lstrip(), maxsplit=1)[-1]
    said = "\n".join(headers.first(head, name) for name in names)
    return sha256(said.encode() + b"\0" + body.replace(b"\r\n", b"\n").rstrip()).hexdigest()
