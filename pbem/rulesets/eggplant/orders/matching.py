"""Finds what a typed name refers to. Letter case and plural endings are ignored."""

import re
from collections.abc import Iterable

from pbem.core.errors import closest, either
from pbem.core.events import Reason, because
from pbem.core.parsing.words import stem

_ARTICLE = "(?i)^(?:an?|the) "
_PLACED = "(?i)(.+?) (?:in|on) (.+)"
_MOST_OFFERED = 10


def same_name(a: str, b: str) -> bool:
    return stem(a) == stem(b)


def find(name: str, options: Iterable[str]) -> str | None:
    wanted = stem(name)
    return next((option for option in options if stem(option) == wanted), None)


def look_up(name: str, options: Iterable[str], what: str) -> str | Reason:
    """Returns the option that `name` refers to, or a `no_such` reason with a hint."""
    options = list(options)
    found = name if name in options else find(name, options)
    found = found or find(re.sub(_ARTICLE, "", name), options)
    return found or because("no_such", what=what, name=name, hint=_likeliest(name, options))


def _likeliest(name: str, options: list[str]) -> str:
    """Suggests what the player may have meant by an unknown name, or returns ""."""
    if (placed := re.fullmatch(_PLACED, name)) and (thing := find(placed[1], options)):
        return f"{thing} AT {placed[2]}"
    # For "Mine", these are all the kinds of mine.
    family = [option for option in options if find(name, option.split())]
    if not family and (slip := closest(name, options)):
        return slip
    choices = family or options
    return either(choices) if 0 < len(choices) <= _MOST_OFFERED else ""


def unit_number(unit: str) -> int:
    return int(unit[1:])


def is_unit(name: str, letter: str) -> bool:
    return name[0] == letter and name[1:].isascii() and name[1:].isdigit()


def first_unused(letter: str, *taken: Iterable[str]) -> str:
    used = {unit for units in taken for unit in units}
    return next(f"{letter}{n}" for n in range(1, len(used) + 2) if f"{letter}{n}" not in used)
