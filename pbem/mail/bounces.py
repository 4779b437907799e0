"""Reads a bounce to find which addresses could not be reached, and why."""

import re
from email.message import Message

from msgspec import Struct

from pbem.core.text import tidy
from pbem.mail import headers
from pbem.mail.addresses import ADDRESS, canonical, is_address
from pbem.mail.mime import children, text_of
from pbem.mail.replies import Blame, blame_for

_COPY_STARTS = re.compile(r"(?im)^(return-path|received|dkim-signature|message-id):")
_ONLY_DELAYED = re.compile(
    r"(?i)\bdelay(ed)?\b|warning (message )?only|not yet been delivered|will (retry|keep trying)"
)
_REPLY = re.compile(r"(?<![\w.])([45]\d\d[ -]|[45]\.\d\.\d+ )")
_ID_HEADERS = ("Message-ID", "X-Microsoft-Original-Message-ID")
_LONGEST_NOTICE = 5_000
_LONGEST_REASON = 300
_MOST_FAILURES = 10


class Failure(Struct, frozen=True):
    address: str  # empty if a bounce about our own account names none
    reason: str  # in the server's own words
    blame: Blame
    message_ids: tuple[str, ...]  # one of them is that of the mail that failed, if it is given


def failures(bounce: Message) -> tuple[Failure, ...]:
    """Returns the failed deliveries that a bounce reports. A delay does not count as a failure."""
    notice, ids = _notice(bounce), _returned_ids(bounce)
    from_and_to = f"{headers.first(bounce, 'From')} {headers.first(bounce, 'To')}"
    own = set(map(canonical, _addresses_in(from_and_to)))
    found: dict[str, Failure] = {}
    for recipients, status in _statuses(bounce, notice)[:_MOST_FAILURES]:
        reason, blame = _explained(status, notice)
        addresses = [each for each in _addresses_in(recipients) if canonical(each) not in own]
        for address in addresses or ([""] if blame == "account" else []):
            found.setdefault(address, Failure(address, reason, blame, ids))
    return tuple(found.values())[:_MOST_FAILURES]


def _statuses(bounce: Message, notice: str) -> list[tuple[str, str]]:
    """Lists a bounce's failures, each as (text that names the recipients, status).

    The status is "" if the bounce gives none.
    """
    reports = [
        fields
        for part in bounce.walk()
        if part.get_content_type() == "message/delivery-status"
        for fields in children(part)
        if "Action" in fields
    ]
    if reports:  # RFC 3464
        failed = [r for r in reports if headers.first(r, "Action").lower().startswith("fail")]
        return [(_recipients(fields), _status(fields)) for fields in failed]
    if named := headers.first(bounce, "X-Failed-Recipients"):
        return [(named, "")]
    is_warning = _ONLY_DELAYED.search(f"{headers.subject(bounce)} {notice[:500]}")
    return [] if is_warning else [(notice, "")]


def _recipients(fields: Message) -> str:
    return " ".join(headers.first(fields, f"{which}-Recipient") for which in ("Original", "Final"))


def _status(fields: Message) -> str:
    code = headers.first(fields, "Status")
    said = re.sub(r"^[\w-]+; ?", "", headers.first(fields, "Diagnostic-Code"))
    return said if code in said else f"{code} {said}"


def _explained(status: str, notice: str) -> tuple[str, Blame]:
    """Returns a bounce's reason and what is to blame, such as ("User unknown", "address")."""
    # The notice is the explanation at the top of the bounce.
    prose = " ".join(notice.split())
    if reply := _REPLY.search(prose):
        prose = prose[reply.start() :]
    blame, reason = blame_for(status, of_recipient=True), status
    if not re.search("[A-Za-z]", status):  # a bare code, or none
        reason = f"{status} {prose}"
    if blame == "unclear":
        blame = blame_for(prose, of_recipient=True)
    return tidy(reason)[:_LONGEST_REASON], blame


def _notice(bounce: Message) -> str:
    """The explanation that the mail server wrote in a bounce, above its copy of our message."""
    prose = (text_of(part) for part in bounce.walk() if part.get_content_maintype() == "text")
    return _COPY_STARTS.split(next(prose, "")[:_LONGEST_NOTICE])[0]


def _returned_ids(bounce: Message) -> tuple[str, ...]:
    """Returns the Message-IDs in a bounce. One of them should identify the mail we sent."""
    found: list[str] = []
    for part in bounce.walk():
        if part is not bounce:
            found += headers.message_ids(part, *_ID_HEADERS)
        if part.get_content_maintype() == "text":
            found += re.findall(r"(?i)message-id:\s{0,9}(<[!-~]{1,250}>)", text_of(part))
    # IDs from the bounce's copy of the mail come first.
    return (*found[:_MOST_FAILURES], *headers.message_ids(bounce, "In-Reply-To")[:1])


def _addresses_in(text: str) -> list[str]:
    return [each.lower() for each in ADDRESS.findall(text) if is_address(each)]
