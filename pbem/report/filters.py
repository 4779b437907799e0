"""Template filters that format numbers, lists, dice rolls and dates for people to read."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol


class Target(Protocol):
    base: int
    modifiers: Mapping[str, int]
    total: int


class Roll(Protocol):
    rolled: int
    target: Target


def money(amount: int) -> str:
    """Formats an amount of money, such as 7200 as "7.2K". It never rounds, so totals add up."""
    size = abs(amount)
    if size < 1_000:
        return str(amount)
    unit, letter = (1_000_000, "M") if size >= 1_000_000 and size % 1_000 == 0 else (1_000, "K")
    whole, rest = divmod(size, unit)
    fraction = f".{rest * 1_000 // unit:03}".rstrip(".0")
    return f"{'-' if amount < 0 else ''}{whole:,}{fraction}{letter}"


def signed(value: int | str) -> str:
    """Adds "+" to a positive number, or to an amount such as "7.2K"."""
    text = str(value)
    return text if text == "0" or text.startswith("-") else f"+{text}"


def number(value: int) -> str:
    return f"{value:,}"


def plural(count: int, one: str, many: str = "") -> str:
    if count == 1:
        return f"1 {one}"
    if many:
        return f"{count:,} {many}"
    if one.endswith("y") and not one.endswith(("ay", "ey", "oy", "uy")):
        return f"{count:,} {one[:-1]}ies"
    return f"{count:,} {one}{'es' if one.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def listed(items: Iterable[object], joiner: str = "and") -> str:
    names = [str(item) for item in items]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def place(at: Sequence[int] | str) -> str:
    return at if isinstance(at, str) else f"{at[0]},{at[1]}"


def words(key: str) -> str:
    return key.replace("_", " ")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def working(target: Target) -> str:
    if not target.modifiers:
        return str(target.total)
    modifiers = ", ".join(f"{name} {value:+}" for name, value in target.modifiers.items())
    return f"{target.total} ({target.base}, {modifiers})"


def explain(roll: Roll) -> str:
    return f"rolled {roll.rolled} against {working(roll.target)}"


def when(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M %Z}".strip()


def kind(record: object) -> str:
    return type(record).__name__


def only(events: Iterable[object], *kinds: str) -> list[object]:
    return [event for event in events if type(event).__name__ in kinds]


def without(events: Iterable[object], *kinds: str) -> list[object]:
    return [event for event in events if type(event).__name__ not in kinds]
