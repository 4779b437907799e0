"""Checks and compares mail addresses, and makes Message-IDs."""

import re
import secrets
from collections.abc import Iterable

ADDRESS = re.compile(r"[A-Za-z0-9_][A-Za-z0-9!#$%&'*+/=?^_`{|}~.-]{0,63}@[\w-]+(?:\.[\w-]+)*")
_LONGEST = 254  # RFC 5321, 4.5.3.1.3


def is_address(text: str) -> bool:
    """Whether the text is an email address that pbem can send to."""
    # The part before the @ must be ASCII and must not be in quotes.
    if len(text) > _LONGEST or not ADDRESS.fullmatch(text) or "=?" in text:
        return False
    return on_the_wire(text).isascii()


def on_the_wire(address: str) -> str:
    """Returns the address with its domain converted to ASCII (IDNA), as mail servers require."""
    if address.isascii():
        return address
    import idna  # slow to import. Python's own codec would turn straße.de into strasse.de.

    local, _, domain = address.rpartition("@")
    try:
        return f"{local}@{idna.encode(domain, uts46=True).decode()}"
    except UnicodeError:
        return address


def canonical(address: str) -> str:
    """The address in lower case and without its +tag, for comparing with others."""
    local, at, domain = on_the_wire(address.strip()).lower().rpartition("@")
    local = local.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        # Gmail ignores dots before the @.
        local, domain = local.replace(".", ""), "gmail.com"
    return f"{local}{at}{domain}"


def same(one: str, other: str) -> bool:
    return canonical(one) == canonical(other)


def is_among(address: str, others: Iterable[str]) -> bool:
    return any(same(address, other) for other in others)


def new_message_id(sender: str) -> str:
    """Makes a random Message-ID."""
    # The standard library's `make_msgid` would reveal the time and the machine's name.
    return f"<{secrets.token_hex(16)}@{on_the_wire(sender).rpartition('@')[2] or 'localhost'}>"
