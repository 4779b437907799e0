"""Limits how many answers we send, so that nobody can make us send a flood of mail."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from pbem.host.outgoing.queue import DAY, HOUR, Draft, Kind, send
from pbem.host.site.site import Site
from pbem.store.games import Player


class Allowance(NamedTuple):
    key: str
    a_day: int


def answer_player(
    site: Site, player: Player, mail: Draft, recipients: Sequence[str], thread: Sequence[str] = ()
) -> None:
    """Queues an answer to a player who gave their password.

    The hourly limit may delay it. A new receipt replaces any receipt that is still delayed.
    """
    key = answers_of(player)
    if mail.kind == Kind.RECEIPT:
        site.store.outbox.withdraw_postponed(Kind.RECEIPT, key, site.now)
    due = next_answer(site, player)
    send(site, mail, recipients, player=player, thread=thread, allowance=key, due=due)


def answers_of(player: Player) -> str:
    return f"player:{player.key}"


def next_answer(site: Site, player: Player) -> datetime:
    """The earliest time at which the hourly limit allows another answer to the player."""
    most = site.settings.limits.answers_an_hour
    charged = site.store.outbox.charged(answers_of(player), site.now - HOUR)
    return charged[-most] + HOUR if most and len(charged) >= most else site.now


def left_today(site: Site, allowance: Allowance) -> int:
    return allowance.a_day - len(site.store.outbox.charged(allowance.key, site.now - DAY))


def send_sparingly(
    site: Site,
    mail: Draft,
    recipients: Iterable[str],
    allowance: Allowance,
    *,
    player: Player | None = None,
    thread: Sequence[str] = (),
) -> bool:
    """Queues the mail unless its daily `allowance` is used up. Returns True if it was queued.

    Use this for mail that a stranger could make us send.
    """
    if left_today(site, allowance) <= 0:
        return False
    send(site, mail, recipients, player=player, thread=thread, allowance=allowance.key)
    return True
