"""Counts a seat's wrong passwords, and delays further checks after too many.

Each kind of sender has a separate count, called a lane. This makes it hard for a stranger's guesses
to delay the player's own mail.
"""

from datetime import datetime
from typing import NamedTuple

from pbem.host.outgoing.queue import DAY, HOUR
from pbem.host.site import memos
from pbem.host.site.site import Site

GUESSES_AN_HOUR = 10
EXTRA_GUESSES_A_DAY = 1000  # among the orders that are checked because a turn is due


class Lane(NamedTuple):
    game: str
    player: str
    sender: str  # the standing of mail from one of the seat's addresses, or else "elsewhere"


def is_throttled(site: Site, lane: Lane) -> bool:
    return len(_recent_guesses(site, lane)) >= GUESSES_AN_HOUR


def has_spent_extra_guesses(site: Site, lane: Lane) -> bool:
    return _extra_guesses(site, lane)[1] >= EXTRA_GUESSES_A_DAY


def _extra_guesses(site: Site, lane: Lane) -> tuple[datetime, int]:
    """Counts the lane's guesses beyond the hourly limit. Returns (start time, count).

    The count starts at the first such guess, and resets 24 hours later.
    """
    extra = memos.EXTRA_GUESSES.get(site.store, ":".join(lane))
    return extra if extra and abs(site.now - extra[0]) < DAY else (site.now, 0)


def count_guess(site: Site, lane: Lane) -> None:
    if is_throttled(site, lane):
        since, count = _extra_guesses(site, lane)
        memos.EXTRA_GUESSES.set(site.store, (since, count + 1), ":".join(lane))
    guesses = [*_recent_guesses(site, lane), site.now][-GUESSES_AN_HOUR:]
    memos.WRONG_PASSWORDS.set(site.store, guesses, ":".join(lane))


def throttled_lanes(site: Site) -> list[Lane]:
    """Lists the lanes that have had too many wrong passwords in the last hour.

    It also erases the counts that have expired.
    """
    lanes = [Lane(*key.split(":")) for key in memos.WRONG_PASSWORDS.by_name(site.store)]
    for lane in lanes:
        if not _recent_guesses(site, lane):
            memos.WRONG_PASSWORDS.forget(site.store, ":".join(lane))
    return [lane for lane in lanes if is_throttled(site, lane)]


def _recent_guesses(site: Site, lane: Lane) -> list[datetime]:
    guesses = memos.WRONG_PASSWORDS.get(site.store, ":".join(lane)) or []
    # One that seems to lie far ahead was counted before the clock was put back.
    return [moment for moment in guesses if abs(site.now - moment) < HOUR]
