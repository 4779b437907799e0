"""Stores each received message, and notes which seats' passwords it contained."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Literal

from msgspec import Struct

from pbem.store.database import Queries, StoreError

State = Literal["waiting", "handled", "set aside"]

_MOST_FREE_BYTES = 4 * 2**20


class Received(Struct, frozen=True):
    id: int
    identity: str
    tries: int
    arrived: datetime
    size: int
    spam: bool  # whether it was found in a spam folder
    raw: bytes  # only the headers, if it was too large; shortened or empty once it is pruned


class Inbox(Queries):
    def add(
        self, identity: str, raw: bytes, arrived: datetime, size: int, spam: bool = False
    ) -> bool:
        """Stores a message. Returns False, and stores nothing, if it is already here."""
        sql = "INSERT OR IGNORE INTO inbox (identity, raw, arrived, size, spam) VALUES (?,?,?,?,?)"
        return self.db.run(sql, identity, raw, arrived, size, spam).rowcount > 0

    def take_back(self, identity: str) -> bool:
        """Puts a set-aside message back in the queue, and returns whether there was one to move."""
        sql = "UPDATE inbox SET state = 'waiting', tries = 0 WHERE identity = ? AND state = ?"
        return self.db.run(sql, identity, "set aside").rowcount > 0

    def next_waiting(self) -> Received | None:
        return self.db.first(Received, "inbox WHERE state = 'waiting' ORDER BY arrived, id")

    def peek_at_second(self, size: int) -> bytes:
        """Peeks at the second waiting message. Returns its first `size` bytes, or b"" if none."""
        start = "ifnull(CAST(substr(raw, 1, ?) AS BLOB), x'')"
        sql = f"SELECT {start} FROM inbox WHERE state = 'waiting' ORDER BY arrived, id LIMIT 1, 1"
        return next(iter(self.db.column(sql, size)), b"")

    def is_set_aside(self, message_id: int) -> bool:
        sql = "SELECT 1 FROM inbox WHERE id = ? AND state = 'set aside'"
        return bool(self.db.column(sql, message_id))

    def get(self, id: int) -> Received | None:
        return self.db.first(Received, "inbox WHERE id = ?", id)

    def latest(self, count: int, size: int) -> list[bytes]:
        """The newest `count` messages, each cut to its first `size` bytes."""
        sql = "SELECT substr(raw, 1, ?) FROM inbox WHERE length(raw) ORDER BY id DESC LIMIT ?"
        return self.db.column(sql, size, count)

    def note_seat(self, message: Received, game: str, player: str, turn: int) -> None:
        """Records that a message contained this player's password, and which turn it was about."""
        sql = "INSERT OR IGNORE INTO inbox_seats VALUES (?, ?, ?, ?)"
        self.db.run(sql, message.id, game, player, turn)

    def of_seat(self, game: str, player: str) -> Iterator[tuple[Received, int]]:
        """Yields (message, turn) for each stored message from this player, oldest first.

        Only messages that contained the player's password are included. A message with orders for
        turns 4 and 5 is yielded once for each turn.
        """
        sql = "SELECT message, turn FROM inbox_seats WHERE game = ? AND player = ? ORDER BY 1, 2"
        for number, turn in self.db.rows(sql, game, player):
            if (message := self.get(number)) and message.raw:
                yield message, turn

    def is_authenticated(self, id: int) -> bool:
        return bool(self.db.column("SELECT 1 FROM inbox_seats WHERE message = ? LIMIT 1", id))

    def keep_until(self, message: Received, moment: datetime) -> None:
        self.db.run("UPDATE inbox SET kept_until = ? WHERE id = ?", moment, message.id)

    def shorten(self, message: Received, size: int) -> None:
        self.db.run("UPDATE inbox SET raw = ? WHERE id = ?", message.raw[:size], message.id)

    def erase_old(self, now: datetime) -> int:
        """Erases the text of old messages that no game needs, and returns how many it erased."""
        sql = (
            "UPDATE inbox SET raw = x'', kept_until = NULL "
            "WHERE kept_until <= ? AND state = 'handled' "
            "AND id NOT IN (SELECT message FROM throttled_blocks) AND NOT EXISTS ("
            "SELECT 1 FROM inbox_seats JOIN games ON name = game "
            "WHERE message = inbox.id AND phase != 'over')"
        )
        return self.db.run(sql, now).rowcount

    def release_space(self) -> None:
        """Shrinks the database file if much of it is unused. Call this outside any transaction."""
        free, pages, size = (
            self.db.column(f"PRAGMA {name}")[0]
            for name in ("freelist_count", "page_count", "page_size")
        )
        if free * size > _MOST_FREE_BYTES and 4 * free > pages:
            with suppress(StoreError):  # it takes room for a copy; the space is reused anyway
                self.db.run("VACUUM")

    def count_try(self, message: Received) -> None:
        self.db.run("UPDATE inbox SET tries = tries + 1 WHERE id = ?", message.id)

    def forget_try(self, message: Received) -> None:
        self.db.run("UPDATE inbox SET tries = ? WHERE id = ?", message.tries, message.id)

    def settle(self, message: Received, state: State) -> None:
        self.db.run("UPDATE inbox SET state = ? WHERE id = ?", state, message.id)

    def has_seen(self, fingerprint: str) -> bool:
        return bool(self.db.column("SELECT 1 FROM fingerprints WHERE fingerprint = ?", fingerprint))

    def remember(self, fingerprints: Iterable[str]) -> None:
        for fingerprint in fingerprints:
            self.db.run("INSERT OR IGNORE INTO fingerprints VALUES (?)", fingerprint)
