"""Defines `Position`: a game's state and events at one point in its history."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Raw, Struct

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


class _Stored(Struct, Generic[S]):
    """A snapshot whose notices are still JSON. Resolving the next turn does not need them."""

    state: S
    notices: Raw


class Position:
    """A game's state and events at one point in its history, such as just after turn 3.

    They are loaded from the database only when they are first used.
    """

    def __init__(self, store: Store, ruleset: str, entry: Entry) -> None:
        self._store = store
        self._ruleset = ruleset
        self.entry = entry

    @property
    def ruleset(self) -> AnyRuleset:
        return find_ruleset(self._ruleset)

    @cached_property
    def _stored(self) -> _Stored[Any]:
        entry, ruleset = self.entry, self.ruleset
        if entry.format > ruleset.format:
            raise PbemError(
                f"Turn {entry.turn} of {entry.game} was saved by pbem {entry.release} in format "
                f"{entry.format} of {ruleset.title}, and this one reads only up to "
                f"{ruleset.format}. Upgrade pbem, or the ruleset's package."
            )
        with self._decoding():
            return _upgraded(ruleset, self._store.history.snapshot(entry), entry.format)

    @cached_property
    def state(self) -> Any:
        return self._stored.state

    @cached_property
    def notices(self) -> Noticeboard[Any]:
        with self._decoding():
            return Noticeboard(_notices_of(self.ruleset, self._stored))

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except msgspec.DecodeError as error:
            entry, ruleset = self.entry, self.ruleset
            raise DamagedRow(
                f"Turn {entry.turn} of {entry.game} is not as {ruleset.title} saves it ({error}). "
                f"If the ruleset's code has changed, put back what ran with pbem {entry.release}; "
                f"if not, {self._store.db.path} is damaged. Restore a backup."
            ) from error

    def view(self, player: str) -> Any:
        return self.ruleset.view(self.state, self.notices, player)

    def public_view(self) -> PublicView | None:
        """What everybody may know about the game, or None if the ruleset has no public view."""
        public_view = self.ruleset.public_view
        return public_view(self.state, self.notices) if public_view else None


def upgraded_snapshot(ruleset: AnyRuleset, data: bytes, form: int) -> Snapshot[Any, Notice[Any]]:
    """Decodes a snapshot that was stored in the format `form`."""
    stored = _upgraded(ruleset, data, form)
    return Snapshot(stored.state, _notices_of(ruleset, stored))


def _upgraded(ruleset: AnyRuleset, data: bytes, form: int) -> _Stored[Any]:
    # An old format is upgraded in memory, not in the database.
    for migration in ruleset.migrations[form - 1 :]:
        data = msgspec.json.encode(migration(msgspec.json.decode(data)))
    kind: Any = _Stored
    stored: _Stored[Any] = msgspec.json.decode(data, type=kind[ruleset.state_type])
    return _Stored(stored.state, stored.notices.copy())  # a copy, so that `data` can be freed


def _notices_of(ruleset: AnyRuleset, stored: _Stored[Any]) -> list[Notice[Any]]:
    notice: Any = Notice
    return msgspec.json.decode(stored.notices, type=list[notice[ruleset.event_type]])
