"""Reads the dates of a player's holiday, as people write them or as pbem prints them.

An ambiguous date, such as 3/4, is never guessed.
"""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from pbem.host.outgoing.queue import DAY
from pbem.host.site.refusal import Refusal

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_LENGTHS = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30}
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "now": 0, "tonight": 0, "tomorrow": 1}

_FILLER = re.compile(
    r"\b(please|(many )?thanks?( you)?|cheers|sorry|i am|i'm|i will be|i'll be|away|on holiday"
    r"|and including|inclusive|(the )?end of|the|of|this|coming|next(?! week))\b"
    r"|(?<=\d)(st|nd|rd|th)\b|(at )?(?<![\w:])\d\d? ?[ap]m\b|[,!()\"]|(?<=[a-z])[.:]"
)
_TIME = re.compile(
    r"(?:at |t)?\b(\d\d?:\d\d)(?::\d\d)?(?: ?[ap]m)?(?: (?!to|til)[a-z]{2,5}\b| ?[+-]\d+)?"
)
_FROM = r"(?:from|starting(?: from| on)?|beginning|leaving|between|on)"
_UNTIL = r"(?:until|untill|till?|'til|up to|up until|to|through|thru)"
_SPAN = rf"(?:for )?(?P<count>\w+) (?P<unit>{'|'.join(_LENGTHS)})s?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_FROM} )?(?:(?P<first>.+?) )??{_SPAN}",
        rf"{_SPAN} {_FROM} (?P<first>.+)",
        rf"(?:(?:{_FROM} )?(?P<first>.+?) )?(?:back|returning)(?: on)? (?P<back>.+)",
        r"on (?P<first>(?P<last>.+))",
        rf"(?:{_UNTIL} )?(?P<last>.+)",
        rf"(?:{_FROM} )?(?P<first>.+?) (?:{_UNTIL}|and|-) (?P<last>.+)",
        rf"(?:{_FROM} )?(?P<first>[^-]+)-(?P<last>[^-]+)",
        rf"{_UNTIL} (?P<last>.+) {_FROM} (?P<first>.+)",
    )
]
_IN_FIGURES = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)(?:\2 ?(\d{4}|\d\d?))?\.?")


class Holiday(NamedTuple):
    first_day: date | None  # None if it starts at once
    last_day: date


class _Written(NamedTuple):
    """A date as somebody wrote it. Parts that they left out, such as the year, are None."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    days_ahead: int | None = None
    is_midnight: bool = False
    may_be_swapped: bool = False  # its day and month, as in 03/01


def is_readable(text: str) -> bool:
    return _parts(text) is not None


def read_holiday(text: str, today: date) -> Holiday:
    """Reads the first and last days of a holiday. Refuses a day that is ambiguous or impossible.

    Check the text with `is_readable` first.
    """
    parts = _parts(text)
    assert parts is not None
    first, last, length = parts
    if last is None:
        first_day = _day_of(first, today) if first else None
        return Holiday(
            first_day, first_day + (length - 1) * DAY if first_day else today + length * DAY
        )
    if first and first.day and not first.month and last.month and first.day <= (last.day or 0):
        first = first._replace(month=last.month, year=last.year)  # 27-30 December
    first_day = _day_of(first, today) if first else None
    last_day = _day_of(last, today, after=first_day) + length * DAY
    # "Until Thursday, 00:00" is how #status prints a holiday whose last day is Wednesday.
    return Holiday(first_day, last_day - DAY if last.is_midnight and not length else last_day)


def read_day(text: str, today: date) -> date:
    """Reads one date. Raises Refusal if it is ambiguous or impossible, ValueError if unreadable."""
    return _day_of(_written(" ".join(_FILLER.sub(" ", text.lower()).split()).strip(" .-")), today)


def _parts(text: str) -> tuple[_Written | None, _Written | None, int] | None:
    """Splits the text of a holiday into (start, end, days). Returns None if it cannot."""
    text = " ".join(_FILLER.sub(" ", text.lower()).split()).strip(" .-")
    if text in ("back", "cancel", "none", "off"):
        return None, _Written(days_ahead=-1), 0
    for form in _FORMS:
        if not (match := form.fullmatch(text)):
            continue
        found = {name: words for name, words in match.groupdict().items() if words}
        with suppress(ValueError):
            first = _written(found["first"]) if "first" in found else None
            if "unit" in found:
                # With no end day, the number is the length: "3 days" gives (None, None, 3).
                return first, None, _count(found["count"]) * _LENGTHS[found["unit"]]
            # With a last day, the number shifts that day: "back Monday" ends on Sunday.
            if "back" in found:
                return first, _written(found["back"]), -1
            return first, _written(found["last"]), 0
    return None


def _count(word: str) -> int:
    if word.isdecimal() and 0 < int(word) < 1000:
        return int(word)
    return 1 if word == "a" else _NUMBERS.split().index(word) + 1


def _written(text: str) -> _Written:
    """Reads the parts of one date. Raises ValueError at any word that does not belong in a date."""
    time = _TIME.search(text)
    written = _Written(is_midnight=bool(time and time[1] in ("00:00", "0:00")))
    words = _TIME.sub(" ", text).split()
    if weekdays := [word for word in words if _number_of_name(word, _WEEKDAYS)]:
        words.remove(weekdays[0])
        written = written._replace(weekday=_number_of_name(weekdays[0], _WEEKDAYS) - 1)
    text = " ".join(words)
    if weekdays and not text:
        return written
    if text in _DAYS_AHEAD:
        return written._replace(days_ahead=_DAYS_AHEAD[text])
    if figures := _IN_FIGURES.fullmatch(text):
        return _in_figures(written, figures)
    words = re.findall(r"\d+|[^\d\s./'-]+", text)
    months = [word for word in words if _number_of_name(word, _MONTHS)][:1]
    numbers = [int(word) for word in words if word not in months]
    match numbers:
        case [day] if day <= 31:
            year = None
        case [day, year] | [year, day] if months and day <= 31 and (year > 31 or "-" not in text):
            pass
        case _:
            raise ValueError(text)
    return written._replace(
        day=day, month=_number_of_name(months[0], _MONTHS) if months else None, year=year
    )


def _in_figures(written: _Written, figures: re.Match[str]) -> _Written:
    left, mark, middle, right = int(figures[1]), figures[2], int(figures[3]), figures[4]
    if left > 31 and right:
        return written._replace(year=left, month=middle, day=int(right))
    if min(left, middle) > 12 or (mark == "-" and not right):  # 27-30 is two days
        raise ValueError(figures[0])
    day, month = (middle, left) if middle > 12 else (left, middle)
    # With dots the day always comes first.
    may_be_swapped = mark != "." and day <= 12 and day != month
    year = int(right) if right else None
    return written._replace(day=day, month=month, year=year, may_be_swapped=may_be_swapped)


def _number_of_name(word: str, names: str) -> int:
    """Returns the number of a month or weekday, such as 2 for "feb", or 0 if it is unknown."""
    places = (place for place, name in enumerate(names.split(), 1) if name.startswith(word))
    return next(places, 0) if len(word) >= 3 else 0


def _day_of(written: _Written, today: date, after: date | None = None) -> date:
    """Converts a written date, such as "Friday" or "3 May", to a calendar date."""
    if written.days_ahead is not None:
        return today + written.days_ahead * DAY
    if written.month is None:
        # "Friday" means the next Friday, counting from `after` if that is given.
        start = after or (today + DAY if written.day is None else today)
        days = [start + n * DAY for n in range(62)]
        days = [day for day in days if written.day in (None, day.day)]
        days = days[:1] if written.day is not None else days
    else:
        swapped = written._replace(day=written.month, month=written.day)
        spellings = [written, swapped] if written.may_be_swapped else [written]
        days = [day for each in spellings if (day := _nearest(each, today))]
    if not days:
        raise Refusal("away_no_such_day")
    fitting = [day for day in days if written.weekday in (None, day.weekday())]
    if not fitting:
        raise Refusal("away_wrong_weekday", day=days[0])
    if written.may_be_swapped and len(fitting) > 1:
        raise Refusal("away_which_day", one=fitting[0], other=fitting[1])
    return fitting[0]


def _nearest(written: _Written, today: date) -> date | None:
    """The date nearest to today that fits what was written, or None if there is no such date."""
    years = [today.year + step for step in (-1, 0, 1)]
    if written.year is not None:
        years = [written.year + 2000 if written.year < 100 else written.year]
    days = []
    for year in years:
        with suppress(ValueError, OverflowError):
            days.append(date(year, written.month or 0, written.day or 0))
    days = [day for day in days if 2000 <= day.year < 3000]
    return min(days, key=lambda day: abs(day - today), default=None)
