"""Speeds up intake by hashing the next message's password in a background thread.

Hashing is half the work of handling a mail of orders.
The thread only fills a cache, and the password is still checked as usual.
"""

import re
from contextlib import suppress
from threading import Thread

from pbem.host.site.passwords import is_password
from pbem.host.site.site import Site
from pbem.store.database import DamagedRow

# The first line of the order form, where a message has it unencoded.
_ORDERS = rb"(?m)^#orders ([!-~]{1,100}) ([!-~]{1,100}) ([!-~]{1,100})"
_BYTES_SEARCHED = 50_000


class LookAhead:
    def __init__(self, site: Site) -> None:
        self._store = site.store
        self._thread: Thread | None = None
        self._hashed: set[str] = set()  # each only once, or a flood of guesses would cost more

    def advance(self) -> None:
        """Starts hashing the next message's password, once the last hash is done."""
        if self._thread:
            self._thread.join()
        with suppress(DamagedRow):  # the message will meet this too, and report it
            if found := re.search(_ORDERS, self._store.inbox.peek_at_second(_BYTES_SEARCHED)):
                game, handle, typed = (word.decode() for word in found.groups())
                player = self._store.players.get(game, handle)
                if player and player.password_hash not in self._hashed:
                    self._hashed.add(player.password_hash)
                    self._thread = Thread(target=_hash, args=(typed, player.password_hash))
                    self._thread.start()


def _hash(typed: str, password_hash: str) -> None:
    with suppress(Exception):  # a damaged hash, likewise
        is_password(typed, password_hash)
