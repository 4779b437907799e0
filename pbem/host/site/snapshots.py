"""Defines `Position`: a game's state and events at one point in its history."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from pbem.core.errors import PbemError
from pbem.core.events import Notice, Noticeboard
from pbem.core.public import PublicView
from pbem.core.ruleset import AnyRuleset
from pbem.loading.rulesets import find_ruleset
from pbem.store import Store
from pbem.store.database import DamagedRow
from pbem.store.history import Entry

S = TypeVar("S")
N = TypeVar("N")


class Snapshot(Struct, Generic[S, N]):
    """A game's state and notices, as stored together for one entry of its history."""

    state: S
    notices: Sequence[N]


class Position:
    """A game's state and events at one point in its history, such as just after turn 3."""

    def __init__(self, store: Store, ruleset: str, entry: Entry) -> None:
        self._store = store
        self._ruleset = ruleset
        self.entry = entry

    @property
    def ruleset(self) -> AnyRuleset:
        return find_ruleset(self._ruleset)

    @cached_property
    def snapshot(self) -> Snapshot[Any, Notice[Any]]:
        entry, ruleset = self.entry, self.ruleset
        data = self._store.history.snapshot(entry)
        try:
            return decode_snapshot(ruleset, data, entry)
        except msgspec.DecodeError as error:
            raise DamagedRow(
                f"Turn {entry.turn} of {entry.game} is not as {ruleset.title} saves it ({error}). "
                f"If the ruleset's code has changed, put back what ran with pbem {entry.release}; "
                f"if not, {self._store.db.path} is damaged. Restore a backup."
            ) from error

    @property
    def state(self) -> Any:
        return self.snapshot.state

    @cached_property
    def _notices(self) -> Noticeboard[Any]:
        return Noticeboard(self.snapshot.notices)

    def view(self, player: str) -> Any:
        return self.ruleset.view(self.state, self._notices, player)

    def public_view(self) -> PublicView | None:
        """What everybody may know about the game, or None if the ruleset has no public view."""
        public_view = self.ruleset.public_view
        return public_view(self.state, self._notices) if public_view else None


def decode_snapshot(ruleset: AnyRuleset, data: bytes, entry: Entry) -> Snapshot[Any, Notice[Any]]:
    """Decodes a stored snapshot. An old format is upgraded in memory, not in the database."""
    if entry.format > ruleset.format:
        raise PbemError(
            f"Turn {entry.turn} of {entry.game} was saved by pbem {entry.release} in format "
            f"{entry.format} of {ruleset.title}, and this one reads only up to {ruleset.format}. "
            "Upgrade pbem, or the ruleset's package."
        )
    return upgraded_snapshot(ruleset, data, entry.format)


def upgraded_snapshot(ruleset: AnyRuleset, data: bytes, form: int) -> Snapshot[Any, Notice[Any]]:
    for migration in ruleset.migrations[form - 1 :]:
        data = msgspec.json.encode(migration(msgspec.json.decode(data)))
    snapshot: Any = Snapshot
    notice: Any = Notice
    decoded: Snapshot[Any, Notice[Any]] = msgspec.json.decode(
        data, type=snapshot[ruleset.state_type, notice[ruleset.event_type]]
    )
    return decoded
