"""Outgoing mail as bytes: 7-bit, marked as automatic, and safe whatever text it is given."""

import re
import secrets
from datetime import datetime
from email import policy
from email.header import Header
from email.message import EmailMessage, MIMEPart
from email.utils import format_datetime

from msgspec import Struct

from pbem.core.text import tidy
from pbem.mail.addresses import on_the_wire
from pbem.mail.headers import MESSAGE_ID

# Refolding would turn a long Message-ID into encoded words, which breaks threading.
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")
_LONGEST_SUBJECT = 200
_MOST_REFERENCES = 10
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


class Attachment(Struct, frozen=True):
    name: str
    media_type: str
    data: bytes


class Letter(Struct, frozen=True, kw_only=True):
    sender: str
    to: str
    subject: str
    text: str
    message_id: str
    date: datetime
    html: str = ""
    images: tuple[Attachment, ...] = ()  # shown by the HTML as cid:NAME
    attachments: tuple[Attachment, ...] = ()
    in_reply_to: str = ""
    references: tuple[str, ...] = ()


def new_message_id(sender: str) -> str:
    """Wholly random: the usual kind tells the time and the machine's name."""
    return f"<{secrets.token_hex(16)}@{on_the_wire(sender).rpartition('@')[2] or 'localhost'}>"


def reply_subject(subject: str) -> str:
    return "Re: " + (re.sub(r"(?i)^(re ?: ?)+", "", _one_line(subject)) or "your message")


def compose(letter: Letter) -> bytes:
    message = EmailMessage(_POLICY)
    for name, value in _headers(letter).items():
        if value:
            message.set_raw(name, value)
    message.set_content(_CONTROLS.sub("", letter.text))
    if letter.html:
        page = MIMEPart(_POLICY)
        page.set_content(_CONTROLS.sub("", letter.html), "html", cte="quoted-printable")
        for image in letter.images:
            name = _file_name(image)
            kind = image.media_type.split("/")
            page.add_related(
                image.data, *kind, cid=f"<{name}>", filename=name, disposition="inline"
            )
        if letter.images:
            page.set_param("type", "text/html")  # RFC 2387, 3.1
        message.make_alternative()
        message.attach(page)  # type: ignore[arg-type]
    for file in letter.attachments:
        message.add_attachment(file.data, *file.media_type.split("/"), filename=_file_name(file))
    return message.as_bytes()


def _headers(letter: Letter) -> dict[str, str]:
    parent = letter.in_reply_to if MESSAGE_ID.fullmatch(letter.in_reply_to) else ""
    thread = [id for id in dict.fromkeys((*letter.references, parent)) if MESSAGE_ID.fullmatch(id)]
    del thread[1:-_MOST_REFERENCES]
    return {
        "From": _address(letter.sender),
        "To": _address(letter.to),
        "Subject": _encoded(_one_line(letter.subject)),
        "Date": format_datetime(letter.date),
        "Message-ID": _address(letter.message_id),
        "In-Reply-To": parent,
        "References": "\n ".join(thread),
        "Auto-Submitted": "auto-replied" if letter.in_reply_to else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
    }


def _one_line(text: str) -> str:
    # An encoded word could hide a line break until some later program decodes it.
    return tidy(text[:_LONGEST_SUBJECT]).replace("=?", "= ?")


def _encoded(text: str) -> str:
    return Header(text, "ascii" if text.isascii() else "utf-8", header_name="Subject").encode()


def _address(text: str) -> str:
    return re.sub(r"[^!-~]", "", on_the_wire(text))


def _file_name(file: Attachment) -> str:
    return re.sub(r"[^\w.@-]", "_", file.name, flags=re.ASCII)[-60:] or "file"
