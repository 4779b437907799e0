"""Erases received mail once it is old.

A hash of each message is kept for good, so that it is never handled twice.
"""

from datetime import timedelta

from pbem.host.site.site import Site
from pbem.store.inbox import Received

_KEPT_WITH_A_PASSWORD = timedelta(days=180)  # and for as long as its game runs
_KEPT_WITHOUT = timedelta(days=30)
_BYTES_KEPT_WITHOUT = 100_000


def mark_handled(site: Site, received: Received) -> None:
    """Marks a message as handled, and sets how long it is kept."""
    inbox = site.store.inbox
    is_players = inbox.is_authenticated(received.id)
    inbox.settle(received, "handled")
    inbox.keep_until(received, site.now + (_KEPT_WITH_A_PASSWORD if is_players else _KEPT_WITHOUT))
    is_needed = is_players or site.store.throttled.of_message(received.id)
    # To save space, cut short a long message that has no valid password.
    if not is_needed and len(received.raw) > _BYTES_KEPT_WITHOUT:
        inbox.shorten(received, _BYTES_KEPT_WITHOUT)


def prune(site: Site) -> None:
    """Erases old mail and expired confirmation codes, and shrinks the database file."""
    site.store.confirmations.forget_expired(site.now)
    site.store.gms.forget_expired(site.now)
    if erased := site.store.inbox.erase_old(site.now):
        site.log(f"Erased {erased} of the messages received, as no game needs them any more.")
    site.store.inbox.release_space()
