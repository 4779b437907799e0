"""Builds an outgoing message as 7-bit bytes, with headers that mark it as automatic.

Any text is safe to pass in.
"""

import re
import secrets
from base64 import b64encode
from datetime import datetime
from email import policy
from email.header import Header
from email.message import MIMEPart
from email.utils import format_datetime

from msgspec import Struct

from pbem.core.text import tidy
from pbem.mail.addresses import on_the_wire
from pbem.mail.headers import MESSAGE_ID

# Refolding would turn a long Message-ID into encoded words, which breaks threading.
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")
_LONGEST_SUBJECT = 200
_LONGEST_LINE = 78
_BASE64_LINE = 76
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


def reply_subject(subject: str) -> str:
    return "Re: " + (re.sub(r"(?i)^(re ?: ?)+", "", _one_line(subject)) or "your message")


def compose(letter: Letter) -> bytes:
    body = _text(letter.text, "plain")
    if letter.html:
        page = _text(letter.html, "html", cte="quoted-printable")
        if images := [_file(image, "inline") for image in letter.images]:
            page = _multipart('related; type="text/html"', [page, *images])  # RFC 2387, 3.1
        body = _multipart("alternative", [body, page])
    if files := [_file(file, "attachment") for file in letter.attachments]:
        body = _multipart("mixed", [body, *files])
    return _folded(_headers(letter)) + body


def _text(text: str, subtype: str, cte: str | None = None) -> bytes:
    text = _CONTROLS.sub("", text)
    if cte is None and text.isascii():
        lines = text.splitlines()
        if lines and max(map(len, lines)) <= _LONGEST_LINE:
            # Most answers need no encoding, and the email package takes twenty times as long.
            head = f'Content-Type: text/{subtype}; charset="utf-8"'
            return "\r\n".join([head, "Content-Transfer-Encoding: 7bit", "", *lines, ""]).encode()
    part = MIMEPart(_POLICY)
    part.set_content(text, subtype, cte=cte)
    return part.as_bytes()


def _file(file: Attachment, disposition: str) -> bytes:
    name = _file_name(file)
    headers = {
        "Content-Type": file.media_type,
        "Content-Transfer-Encoding": "base64",
        "Content-Disposition": f'{disposition}; filename="{name}"',
        "Content-ID": f"<{name}>" if disposition == "inline" else "",
    }
    encoded = b64encode(file.data)  # `encodebytes` takes three times as long
    lines = [encoded[at : at + _BASE64_LINE] for at in range(0, len(encoded), _BASE64_LINE)]
    return b"\r\n".join([_folded(headers), *lines, b""])


def _multipart(subtype: str, parts: list[bytes]) -> bytes:
    """Joins encoded MIME parts into a multipart body."""
    boundary = f"=_{secrets.token_hex(16)}"  # no sender can guess it
    header = _folded({"Content-Type": f'multipart/{subtype};\n boundary="{boundary}"'})
    line = f"\r\n--{boundary}".encode()
    # The standard `email` package would take five times as long.
    return header + b"".join(line + b"\r\n" + part for part in parts) + line + b"--\r\n"


def _folded(headers: dict[str, str]) -> bytes:
    return b"".join(_POLICY.fold_binary(name, value) for name, value in headers.items() if value)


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
        "MIME-Version": "1.0",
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
