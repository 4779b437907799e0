"""Stores a game's history: every change to its state, with the cause and the result.

An entry that is rolled back is marked as undone, not deleted.
"""

import zlib
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from pbem.core.ruleset import Outcome, Seat
from pbem.store.database import Queries

Kind = Literal["setup", "turn", "edit", "join", "end"]

_COMPRESSION = 2  # higher levels take much longer, and save little


class Change(Struct, frozen=True, omit_defaults=True):
    """One change that the GM made to a game's state: a value set or removed."""

    path: Annotated[tuple[str, ...], Meta(min_length=1)]
    value: Any = None
    removes: bool = False


class Entry(Struct, kw_only=True):
    id: int = 0
    game: str
    turn: int  # the last resolved, once this entry is made
    kind: Kind
    attempt: int = 0
    undone: bool = False  # by a rollback
    reopened: bool = False  # whether an undone turn may have other orders
    rerun: bool = False
    made: datetime
    deadline: datetime | None = None  # for the turn after, as first set
    release: str  # of pbem
    rules_version: int
    format: int  # of the snapshot
    outcome: Outcome
    seats: list[Seat] = []  # those that this entry brought into the game
    bots: dict[str, str] = {}  # who was played by a bot, and its temperament
    notes: dict[str, list[str]] = {}  # what the host adds to each player's report
    repeating: dict[str, list[str]] = {}  # the @ orders that stand for the turn after
    orders: dict[str, list[str]] = {}  # canonical, as resolved
    changes: list[Change] = []  # of an edit
    corrected: list[str] = []  # of an undone turn: a handle for each correction of its orders


class Milestone(Struct, frozen=True):
    """A short summary that identifies a history entry."""

    # The id alone is not enough, because ids may be reused after a restore from a backup.
    id: int
    turn: int
    kind: Kind
    made: datetime


class History(Queries):
    def add(self, entry: Entry, snapshot: bytes) -> None:
        entry.id = self.db.save("history", entry, snapshot=zlib.compress(snapshot, _COMPRESSION))

    def get(self, entry_id: int) -> Entry:
        found = self.db.select(Entry, "history WHERE id = ?", entry_id)
        with self.db.decoding(f"entry {entry_id} of the history"):
            return found[0]

    def of(self, game: str) -> list[Entry]:
        return self.db.select(Entry, "history WHERE game = ? ORDER BY id", game)

    def milestones(self, game: str) -> list[Milestone]:
        """Summaries of the game's history entries, oldest first. Undone entries are left out."""
        return self.db.select(Milestone, "history WHERE game = ? AND NOT undone ORDER BY id", game)

    def standing(self, game: str, turn: int) -> list[Entry]:
        """Returns a turn's history entries, oldest first, except any that were rolled back."""
        source = "history WHERE game = ? AND turn = ? AND NOT undone ORDER BY id"
        self.latest_id(game, turn)  # raises if the turn is missing
        return self.db.select(Entry, source, game, turn)

    def undo(self, entry: Entry) -> None:
        self.db.run("UPDATE history SET undone = 1 WHERE id = ?", entry.id)

    def note_correction(self, entry: Entry, player: str) -> None:
        sql = "UPDATE history SET corrected = ? WHERE id = ?"
        self.db.run(sql, [*entry.corrected, player], entry.id)

    def count(self, game: str) -> int:
        count: int = self.db.column("SELECT count(*) FROM history WHERE game = ?", game)[0]
        return count

    def last_undone(self, game: str, turn: int) -> Entry | None:
        source = "history WHERE game = ? AND turn = ? AND kind = 'turn' AND undone ORDER BY id DESC"
        return self.db.first(Entry, source, game, turn)

    def reopen_after(self, game: str, turn: int) -> None:
        self.db.run("UPDATE history SET reopened = 1 WHERE game = ? AND turn > ?", game, turn)

    def latest_id(self, game: str, turn: int) -> int:
        """Returns the id of the last entry for `turn` that has not been rolled back."""
        sql = "SELECT max(id) FROM history WHERE game = ? AND turn = ? AND NOT undone"
        entry_id: int | None = self.db.column(sql, game, turn)[0]
        with self.db.decoding(f"turn {turn} of {game}"):
            if entry_id is None:
                raise LookupError("it is missing")
        return entry_id

    def snapshot(self, entry: Entry) -> bytes:
        found = self.db.column("SELECT snapshot FROM history WHERE id = ?", entry.id)
        with self.db.decoding(f"turn {entry.turn} of {entry.game}"):
            return zlib.decompress(found[0])

    def ran_at(self, game: str, turn: int) -> datetime | None:
        sql = (
            "SELECT made FROM history WHERE game = ? AND turn = ? AND kind = 'turn' AND NOT undone"
        )
        return next(iter(self.db.times(sql, game, turn)), None)

    def was_undone(self, game: str, turn: int) -> bool:
        sql = "SELECT id FROM history WHERE game = ? AND turn = ? AND kind = 'turn' AND undone"
        return bool(self.db.column(sql, game, turn))

    def clamp_times(self, now: datetime) -> None:
        self.db.run("UPDATE history SET made = ?1 WHERE made > ?1", now)
