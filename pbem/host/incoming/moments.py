"""Parses a GM's deadline, such as "in 2 days" or a date copied from pbem's output."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

from pbem.core.text import tidy
from pbem.host.incoming.days import read_day
from pbem.host.site.lookup import require_running, settings_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.games import Game

_LONGEST = 150
_HOURS_IN = {"h": 1, "d": 24, "w": 168}
_FROM_NOW = re.compile(r"in (?P<count>\d{1,4}|an?) ?(?P<unit>h(?:ours?|rs?)?|d(?:ays?)?|weeks?)")
_CLOCK = re.compile(
    r"(?:\bat |@ ?)?(?<![\w:./-])(?:(?P<word>noon|midday|midnight)"
    r"|(?P<hour>\d\d?)(?:(?:[:h]|\.(?=\d\d ?[ap]))(?P<minute>\d\d)(?::\d\d)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?)"
)
_ZONE = re.compile(r"(?:^| )\(?(utc|gmt|z|[a-z]{1,3}[sde]t|[+-]\d\d(?::?\d\d)?)\)?$")
_LOOK_LIKE_ZONES = ("sept",)


def read_deadline(site: Site, game: Game, text: str) -> datetime:
    """Parses a deadline that the GM typed, in the game's time zone."""
    require_running(game)
    local = settings_of(site, game).schedule.local
    return read_moment(text, local(site.now), local(game.deadline or site.now))


def read_moment(text: str, now: datetime, deadline: datetime) -> datetime:
    """Parses a date and time in `now`'s time zone. A missing day or hour comes from `deadline`."""
    words = re.sub(r"^(?:to|until|on) ", "", tidy(text[:_LONGEST]).strip("\"' .").lower())
    if span := _FROM_NOW.fullmatch(words):
        count = int(span["count"]) if span["count"].isdecimal() else 1
        later = timedelta(hours=count * _HOURS_IN[span["unit"][0]], seconds=59)
        return (now.astimezone(UTC) + later).replace(second=0, microsecond=0)
    with suppress(ValueError):
        moment = datetime.fromisoformat(words.upper())
        if ":" in words and 2000 <= moment.year < 3000:
            return moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
    try:
        return _day_and_time(words, now, deadline)
    except ValueError:
        raise Refusal("deadline_unreadable") from None


def _day_and_time(words: str, now: datetime, deadline: datetime) -> datetime:
    clock = _CLOCK.search(words)
    if not clock:
        return datetime.combine(read_day(words, now.date()), deadline.time(), now.tzinfo)
    rest, zone = " ".join(_CLOCK.sub(" ", words, count=1).split()), ""
    if (named := _ZONE.search(rest)) and named[1] not in _LOOK_LIKE_ZONES:
        rest, zone = rest[: named.start()], named[1]
    if _CLOCK.search(rest):
        raise ValueError(words)
    rest = rest.removeprefix("on ").strip(" ,")
    day = read_day(rest, now.date()) if rest else deadline.date()
    is_utc = zone in ("utc", "gmt", "z")
    moment = datetime.combine(day, time(), UTC if is_utc else now.tzinfo) + _since_midnight(clock)
    if zone and not is_utc and zone != (moment.tzname() or "").lower():
        raise Refusal("deadline_other_zone", zone=str(now.tzinfo))
    return moment


def _since_midnight(clock: re.Match[str]) -> timedelta:
    if clock["word"]:
        return timedelta(hours=24 if clock["word"] == "midnight" else 12)  # the end of that day
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if minute > 59 or hour * 60 + minute > 24 * 60 or (clock["half"] and hour > 12):
        raise ValueError(clock[0])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    return timedelta(hours=hour, minutes=minute)
