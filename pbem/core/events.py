"""What happened in a turn and who may know it. Records hold facts; templates hold the words."""

from collections.abc import Iterable
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Struct

EVERYONE = ("*",)


class Event(Struct, frozen=True, tag=True, tag_field="event"):
    """Worded by the entry of its class's name in the ruleset's events.toml."""


E = TypeVar("E", bound=Event)


class Notice(Struct, Generic[E], frozen=True, array_like=True, gc=False):
    """An event and its audience. Views drop the audience, which would give away the witnesses."""

    seen_by: tuple[str, ...]
    event: E


class Noticeboard(tuple[Notice[E], ...]):
    """A turn's notices, indexed once, so that 200 readers do not each go through them all."""

    @cached_property
    def places(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for place, notice in enumerate(self):
            for reader in notice.seen_by:
                found.setdefault(reader, []).append(place)
        return found


def seen_by(notices: Iterable[Notice[E]], player: str) -> list[E]:
    if isinstance(notices, Noticeboard):
        places = {at for reader in (player, *EVERYONE) for at in notices.places.get(reader, ())}
        notices = [notices[at] for at in sorted(places)]
    return [n.event for n in notices if player in n.seen_by or n.seen_by == EVERYONE]


def seen_by_everyone(notices: Iterable[Notice[E]]) -> list[E]:
    return [notice.event for notice in notices if notice.seen_by == EVERYONE]


class Reason(Struct, frozen=True):
    """Why an order fails, worded by the entry `code` in the ruleset's reasons.toml."""

    code: str
    facts: dict[str, str | int] = {}


def because(code: str, /, **facts: str | int) -> Reason:
    return Reason(code, facts)


class OrderFailed(Event, frozen=True):
    order: str
    reason: Reason
