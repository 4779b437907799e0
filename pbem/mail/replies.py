"""Reads a mail server's refusal and status code (RFC 3463) to work out what went wrong."""

import re
from typing import Literal

from pbem.mail.addresses import ADDRESS

Blame = Literal[
    "address",  # there is no such recipient
    "message",  # this one message can never be taken
    "mailbox",  # the recipient's is full
    "account",  # our own login, limits or reputation
    "later",  # the server only asks us to try again
    "unclear",
]


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


def _status(code: str) -> str:
    """Returns a regular expression that matches the status code, but not inside an IP address."""
    return rf"(?<![\d.]){code}(?!\.?\d)"


_ACCOUNT = _pattern(
    r"^(421|53[0458])\b",
    _status(r"5\.(4\.5|1\.[78]|2\.252|7\.(60|2[2-7]))"),
    r"(sending|daily|hourly|rate) (limit|quota)|limit for sending|sending activity",
    r"authentication (is )?required|Submission(Quota|\.Exception)|OutboundSpam|SendAsDenied",
    r"sender (address )?(rejected|denied|unknown|verif)|(helo command|client host) rejected",
    r"(block|black) ?list|blocked using",
)
_FULL = _pattern(_status(r"[45]\.2\.2"), r"(mail|in)box (is )?full|(user|recipient).{0,20} quota")
_LATER = _pattern(r"^4\d\d\b|^4\.\d", r"try again later|temporar|at a rate")
_NO_ADDRESS = _pattern(_status(r"5\.(1\.(1|2|3|6|10)|2\.1)"))
_NO_ADDRESS_IN_WORDS = _pattern(
    r"(no such|unknown|invalid|bad) (user|recipient|mailbox|address)",
    r"(user|recipient|mailbox|address|domain) (is )?(unknown|not found|unavailable|disabled)",
    r"(does not|doesn't) exist|unroute?able address|domain name not found",
)
_BAD_MESSAGE = _pattern(
    _status(r"5\.(3\.4|2\.3|6\.[1-5])"),
    r"(message|mail|file)( is)? too (large|big)|too much mail data|message size",
)


def blame_for(reply: str, *, of_recipient: bool) -> Blame:
    """Works out why a server refused a mail.

    For example, "Mailbox is full" gives "mailbox". Set `of_recipient` if `reply` comes from a
    bounce, or is the answer to RCPT TO.
    """
    words = ADDRESS.sub("", reply)
    if _ACCOUNT.search(words):
        return "account"
    if _FULL.search(words):
        return "mailbox"
    if _LATER.search(words):
        return "later"
    if _BAD_MESSAGE.search(words):
        return "message"
    # In other replies, words such as "mailbox unavailable" may be about the sender's mailbox.
    if _NO_ADDRESS.search(words) or (of_recipient and _NO_ADDRESS_IN_WORDS.search(words)):
        return "address"
    return "unclear"
