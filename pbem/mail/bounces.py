"""Whose mail a bounce says could not be delivered."""

import re
from email.message import Message

from pbem.mail import headers
from pbem.mail.addresses import ADDRESS, canonical, is_address
from pbem.mail.mime import children, text_of

_COPY_STARTS = re.compile(r"(?im)^(return-path|received|dkim-signature|message-id):")
_ONLY_DELAYED = re.compile(
    r"(?i)\bdelay(ed)?\b|warning (message )?only|not yet been delivered|will (retry|keep trying)"
)
_LONGEST_NOTICE = 5_000


def failed_addresses(bounce: Message) -> tuple[str, ...]:
    """Nobody's, if it only warns of a delay."""
    reports = [
        fields
        for part in bounce.walk()
        if part.get_content_type() == "message/delivery-status"
        for fields in children(part)
        if "Action" in fields
    ]
    if reports:  # RFC 3464
        text = " ".join(
            headers.first(fields, name)
            for fields in reports
            if headers.first(fields, "Action").lower().startswith("fail")
            for name in ("Original-Recipient", "Final-Recipient")
        )
    else:
        text = headers.first(bounce, "X-Failed-Recipients") or _notice(bounce)
    own = {canonical(each) for name in ("From", "To") for each in _in(headers.first(bounce, name))}
    return tuple(dict.fromkeys(each for each in _in(text) if canonical(each) not in own))


def _notice(bounce: Message) -> str:
    """The daemon's own prose, above its copy of our message."""
    prose = (text_of(part) for part in bounce.walk() if part.get_content_maintype() == "text")
    notice = _COPY_STARTS.split(next(prose, "")[:_LONGEST_NOTICE])[0]
    return "" if _ONLY_DELAYED.search(f"{headers.subject(bounce)} {notice[:500]}") else notice


def _in(text: str) -> list[str]:
    return [each.lower() for each in ADDRESS.findall(text) if is_address(each)]
