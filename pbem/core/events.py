"""The records of what happened in a turn, and of who may know it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

EVERYONE = ("*",)


class Event(Struct, frozen=True, tag=True, tag_field="event"):
    """Something that happened in a turn.

    The wording is in the ruleset's events*.toml files, where the key is the event's class name.
    """


E = TypeVar("E", bound=Event)


class Notice(Struct, Generic[E], frozen=True, array_like=True, gc=False):
    """An event, together with the players who may see it."""

    # Left out of views, so that a player does not learn who else saw the event.
    seen_by: tuple[str, ...]
    event: E


class Noticeboard(tuple[Notice[E], ...]):
    """A tuple of a turn's notices, with an index for finding each player's notices quickly."""

    @cached_property
    def indexes_by_player(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, notice in enumerate(self):
            for reader in notice.seen_by:
                found.setdefault(reader, []).append(index)
        return found


def seen_by(notices: Iterable[Notice[E]], player: str) -> list[E]:
    if isinstance(notices, Noticeboard):
        readers = (player, *EVERYONE)
        indexes = {at for reader in readers for at in notices.indexes_by_player.get(reader, ())}
        notices = [notices[at] for at in sorted(indexes)]
    return [n.event for n in notices if player in n.seen_by or n.seen_by == EVERYONE]


def seen_by_everyone(notices: Iterable[Notice[E]]) -> list[E]:
    return [notice.event for notice in notices if notice.seen_by == EVERYONE]


class Reason(Struct, frozen=True):
    """Why an order fails. Its wording is in the ruleset's reasons.toml, under `code`."""

    code: str
    facts: dict[str, str | int] = {}


def because(code: str, /, **facts: str | int) -> Reason:
    return Reason(code, facts)


class OrderFailed(Event, frozen=True):
    order: str
    reason: Reason
