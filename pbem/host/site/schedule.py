"""When turns fall due: by a cron expression in a time zone, or at a fixed interval."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING

from pbem.core.errors import closest
from pbem.core.ruleset import Table

if TYPE_CHECKING:
    from cronsim import CronSim

_MOST_HOURS = 24 * 366
_MOST_SLACK = timedelta(hours=1)
_FAIR_NOTICE = timedelta(days=1)
_OTHER_NAMES = {
    "America/Los_Angeles": "pst pdt pt pacific",
    "America/Denver": "mdt mt mountain",
    "America/Chicago": "cst cdt ct central",
    "America/New_York": "edt et eastern",
    "America/Halifax": "ast adt atlantic",
    "America/Anchorage": "akst akdt",
    "America/Sao_Paulo": "brt",
    "Europe/London": "bst uk",
    "Europe/Lisbon": "west",
    "Europe/Berlin": "cest mez mesz central_european",
    "Europe/Athens": "eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Kolkata": "ist india",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Seoul": "kst",
    "Asia/Tokyo": "jst",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst acdt",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}


class Schedule(Table, frozen=True):
    hours: float | None = None
    cron: str = ""
    timezone: str = "UTC"

    def __post_init__(self) -> None:
        _find_zone(self.timezone)
        if (self.hours is None) == (not self.cron):
            raise ValueError("Set either hours or cron, and put # before the other")
        if self.hours is not None and not 1 / 60 <= self.hours <= _MOST_HOURS:
            raise ValueError("hours must be between a minute and a year")
        if self.cron:
            _check_cron(self.cron)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(_find_zone(self.timezone))

    def deadline_after(self, now: datetime, last: datetime | None = None) -> datetime:
        """Returns the usual deadline for a turn that begins at `now`."""
        if self.hours is None:
            previous, first = self._firings_around(now)
            return first if now - previous <= _slack(first - previous) else self._firing(first)
        period = timedelta(hours=self.hours)
        # Count from the last deadline if it has just passed, so that deadlines do not drift.
        if last and timedelta(0) <= now - last <= _slack(period):
            return last + period
        return (now + period + timedelta(seconds=59)).replace(second=0, microsecond=0)

    def first_deadline(self, now: datetime) -> datetime:
        """The first deadline of a game that starts now."""
        if self.hours is not None:
            return self.deadline_after(now)
        previous, first = self._firings_around(now)
        # Players must get one day, or half the time between deadlines if that is shorter.
        is_fair = first - now >= min(_FAIR_NOTICE, (first - previous) / 2)
        return first if is_fair else self._firing(first)

    def least_notice(self, now: datetime) -> timedelta:
        """Returns how much warning players must get when a deadline is brought forward."""
        if self.hours is not None:
            return min(_FAIR_NOTICE, timedelta(hours=self.hours))
        previous, first = self._firings_around(now)
        return min(_FAIR_NOTICE, first - previous)

    def deadline_following(self, deadline: datetime) -> datetime:
        return self.deadline_after(deadline, deadline)

    def three_deadlines_from(self, first: datetime) -> list[datetime]:
        """The deadline `first` and the two after it, in the schedule's time zone."""
        second = self.deadline_following(first)
        return [self.local(moment) for moment in (first, second, self.deadline_following(second))]

    def cron_in_words(self) -> str:
        words = _cron(self.cron, datetime.now(UTC)).explain() if self.cron else ""
        return words[:1].lower() + words[1:]

    def deadlines_in_a_burst(self) -> int:
        """Detects a cron schedule that has several deadlines in one hour by mistake.

        Returns how many it has, such as 60 for "* 18 * * *", or 0 for a sound schedule.
        """
        if not self.cron:
            return 0
        minutes = len(_cron(self.cron, datetime.now(UTC)).minutes)
        is_even = set(self.cron.split()[1:]) == {"*"} and minutes < 60
        return 0 if minutes == 1 or is_even else minutes

    def _firings_around(self, now: datetime) -> tuple[datetime, datetime]:
        return self._firing(now + timedelta(seconds=1), reverse=True), self._firing(now)

    def _firing(self, moment: datetime, *, reverse: bool = False) -> datetime:
        firings = (t.astimezone(UTC) for t in _cron(self.cron, self.local(moment), reverse))
        # In the hour that autumn repeats, the next time by the wall clock may already be past.
        return next(t for t in firings if (t < moment if reverse else t > moment))


def is_late(now: datetime, opened: datetime, deadline: datetime) -> bool:
    """Whether reports that go out at `now` are late enough to move the deadline."""
    # The time for orders runs from `opened` to `deadline`.
    return now - opened > _slack(deadline - opened)


def _slack(period: timedelta) -> timedelta:
    return min(period / 4, _MOST_SLACK)


def _cron(expression: str, start: datetime, reverse: bool = False) -> "CronSim":
    from cronsim import CronSim  # a game with a fixed interval never needs it

    return CronSim(expression, start, reverse)


def _check_cron(expression: str) -> None:
    from cronsim import CronSimError

    example = 'such as "0 18 * * MON,THU" (minute, hour, day, month, weekday)'
    if len(expression.split()) != 5:
        raise ValueError(f"cron needs five fields, {example}")
    try:
        next(_cron(expression, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        problem = str(error).lower() or "never comes"
        raise ValueError(f"cron is not usable ({problem}); write one {example}") from None


def _find_zone(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones  # slow to import

    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        zones = {zone.casefold(): zone for zone in available_timezones()}
    written = name.strip().replace(" ", "_").casefold()
    if written in zones:
        return ZoneInfo(zones[written])
    guess = _zone_like(written, sorted(zones.values()))
    raise ValueError(f"There is no timezone '{name}'; write one such as {guess}")


def _zone_like(written: str, zones: list[str]) -> str:
    """Suggests a time zone when the GM has written an unknown one."""
    for zone, names in _OTHER_NAMES.items():
        if re.sub("(_standard|_daylight)?_time$", "", written) in names.split():
            return zone
    if offset := re.fullmatch(r"(?:utc|gmt)?_?([+-])_?(1[0-2]|0?[0-9])(?::?00)?", written):
        # The tz database counts these the other way round.
        zone = f"Etc/GMT{'-' if offset[1] == '+' else '+'}{int(offset[2])}"
        return f"{zone}, whose sign is reversed, or your city's"
    # Only zones named after places, such as Europe/Berlin, follow summer time.
    places = [zone for zone in zones if "/" in zone]
    by_city = {zone.rpartition("/")[2]: zone for zone in places}
    city = closest(written.rpartition("/")[2], by_city)
    return by_city.get(city) or closest(written, places) or "Europe/Berlin"
