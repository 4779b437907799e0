"""Finds out whether our own mail server authenticated a message's sender.

The server records its verdict in an Authentication-Results header (RFC 8601). A sender can forge
that header, but a forged header always comes below the server's own.
"""

import re
from collections.abc import Iterator
from email.message import Message
from typing import NamedTuple

from pbem.mail import headers
from pbem.mail.addresses import on_the_wire

_UNNAMED = "unnamed"
# Providers that stamp mail under many names, all in one domain.
_PROVIDERS = ("icloud.com", "messagingengine.com", "yahoo.com")
# A header that holds one of these is the last that its server wrote, except at iCloud.
_FINAL_METHODS = frozenset(("dmarc", "dkim", "spf", "none"))
_ICLOUD_DMARC, _ICLOUD_DKIM = "dmarc.icloud.com", "dkim-verifier.icloud.com"


class Verdict(NamedTuple):
    server: str = ""  # the name in the topmost header, if there is one
    passed: bool = False  # DMARC, or DKIM for the sender's domain
    failed: bool = False  # DMARC, so the sender may well be forged

    def vouches(self, trusted: str) -> bool:
        """Whether the mail server named `trusted` confirmed that the sender is genuine."""
        return self.passed and self.is_from(trusted)

    def is_from(self, trusted: str) -> bool:
        return f".{provider_of(self.server)}".endswith(f".{provider_of(trusted.strip().lower())}")


class _Stamp(NamedTuple):
    server: str
    clauses: list[list[str]]  # the words of each result, such as ["dkim=pass", "header.d=a.org"]


def provider_of(server: str) -> str:
    """Returns a mail server's provider, such as "icloud.com", or `server` if unknown."""
    if server == "mx.microsoft.com":  # its older servers give no name
        return _UNNAMED
    return next((name for name in _PROVIDERS if server.endswith(f".{name}")), server)


def verdict_on(message: Message) -> Verdict:
    stamps = list(_own_stamps(message))
    if not stamps:
        return Verdict()
    domain = on_the_wire(headers.sender(message)).rpartition("@")[2].lower()
    clauses = [clause for stamp in stamps for clause in stamp.clauses]
    # A pass in a lower header never outweighs a failure of DMARC above it.
    overruled = any(_fails(clause) for stamp in stamps[:-1] for clause in stamp.clauses)
    passed = bool(domain) and not overruled and any(_passes(each, domain) for each in clauses)
    return Verdict(stamps[0].server, passed, not passed and any(map(_fails, clauses)))


def _own_stamps(message: Message) -> Iterator[_Stamp]:
    """Yields the Authentication-Results headers that our own server wrote, from the top down."""
    above = None
    for name, value in message.raw_items():
        if above and name.lower() == "received":
            return
        if name.lower() == "authentication-results":
            stamp = _read_stamp(value)
            if above and not _continues(above, stamp):
                return
            yield stamp
            above = stamp


def _continues(above: _Stamp, below: _Stamp) -> bool:
    if above.server == _ICLOUD_DMARC:
        return below.server == _ICLOUD_DKIM
    methods = {clause[0].partition("=")[0] for clause in above.clauses}
    is_final = not methods or bool(methods & _FINAL_METHODS)
    return not is_final and provider_of(above.server) == provider_of(below.server)


def _read_stamp(value: str) -> _Stamp:
    text = headers.without_comments(" ".join(value.split())).lower()
    first, *rest = (clause.split() for clause in re.sub(" ?= ?", "=", text).split(";"))
    results = [clause for clause in rest if clause]
    if first and "=" in first[0]:
        return _Stamp(_UNNAMED, [first, *results])
    return _Stamp(first[0], results) if first and first[0].isascii() else _Stamp("", [])


def _fails(clause: list[str]) -> bool:
    return clause[0] == "dmarc=fail"


def _passes(clause: list[str], domain: str) -> bool:
    facts = {key: value for key, _, value in (word.partition("=") for word in clause)}
    match clause:
        case ["dmarc=pass", *_]:
            return facts.get("header.from", domain) == domain
        case ["dkim=pass", *_]:
            signer = facts.get("header.d") or facts.get("header.i", "").rpartition("@")[2]
            return "." in signer and f".{domain}".endswith(f".{signer}")
    return False
