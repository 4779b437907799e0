"""How each kind of token in common.lark is spelt, and what error messages call it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple


class Spelling(NamedTuple):
    phrase: str  # what to call it when it is missing: "a place such as 12,7"
    respell: Callable[[str], str] = str.upper


def _lower(word: str) -> str:
    # `str.lower` alone would turn the Turkish İ into an i with an extra dot.
    return word.replace("İ", "i").lower()


def capitalised(word: str) -> str:
    return _lower(word).capitalize()


@lru_cache
def compass(direction: str) -> str:
    """Shortens a direction to its initials: north-east, Northeast and ne all give NE."""
    initials = re.sub(r"(?i)(?<=[nsew])(orth|outh|ast|est)|[ ,-]", "", direction)
    return initials.upper()


def _place(text: str) -> str:
    x, y = re.findall("[0-9]+", text)
    return f"{int(x)},{int(y)}{'u' if 'u' in text.lower() else ''}"


def unit(text: str) -> str:
    return f"{text[0].upper()}{int(text[1:])}"


def _units(text: str) -> str:
    return ", ".join(dict.fromkeys(map(unit, re.findall("[A-Z][0-9]+", text, re.IGNORECASE))))


def _quoted(text: str) -> str:
    name = text[1:-1].strip()
    return f'"{name}"' if name else text


COMMON = {
    "UNIT": Spelling("a unit's number", unit),
    "UNITS": Spelling("several units' numbers", _units),
    "PLACE": Spelling("a place such as 12,7", _place),
    "NUMBER": Spelling("a number", lambda text: str(int(text.replace(",", "")))),
    "HEX_DIRECTION": Spelling("a direction (N NE SE S SW NW)", compass),
    "HANDLE": Spelling("a player's one-word name", _lower),
    "WORD": Spelling("a name", capitalised),
    "QUOTED": Spelling("a name in double quotes", _quoted),
}
