"""An army's battle plan, set in advance because players cannot give orders during a battle."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct, convert

from pbem.core.errors import PbemError
from pbem.core.parsing.spelling import Spelling

AUTO = "Auto"
NEVER = 100  # no round begins with casualties this high

Risk = Literal["low", "normal", "high"]


class Plan(Struct, frozen=True, omit_defaults=True):
    """An army's battle plan: which strategies it uses, when it retreats, and so on."""

    open: str = AUTO  # the strategy that it plays when the next two do not apply
    winning: str | None = None  # played while its casualties are below the enemy's
    losing: str | None = None  # played while its casualties are above the enemy's
    retreat: int | None = None
    risk: Risk = "normal"
    night: bool | None = None
    pursue: bool = True
    desperate: bool = False


_SWITCHES = {
    "DAY": ("night", False),
    "NIGHT": ("night", True),
    "PURSUE": ("pursue", True),
    "HOLD": ("pursue", False),
    "DESPERATE": ("desperate", True),
}


def plan_from(clauses: Iterable[Sequence[str]]) -> Plan:
    """Builds a plan from parsed clauses such as ("RETREAT", "30") and ("NIGHT",)."""
    chosen: dict[str, object] = {}
    said: dict[str, str] = {}
    for clause in clauses:
        field, value = _meaning(*map(str, clause))
        if field in chosen:
            raise PbemError(f"The plan has both {said[field]} and {' '.join(clause)}. Keep one.")
        chosen[field], said[field] = value, " ".join(clause)
    return convert(chosen, Plan)


def _meaning(keyword: str, value: str = "") -> tuple[str, object]:
    if keyword in _SWITCHES:
        return _SWITCHES[keyword]
    if keyword == "RISK":
        return "risk", value.lower()
    if keyword != "RETREAT":
        return keyword.lower(), value
    if value == "NEVER":
        return "retreat", NEVER
    if not 0 < int(value) < NEVER:
        raise PbemError("RETREAT takes a percentage of casualties from 1 to 99, or NEVER.")
    return "retreat", int(value)


def _strategy(text: str) -> str:
    return re.sub("all[ -]?out", "all-out", text.lower()).replace("defence", "defense").title()


PLAN_SPELLINGS = {
    "STRATEGY": Spelling("a strategy such as Attack, Defense or Auto", _strategy),
    "PERCENT": Spelling("a percentage", lambda text: str(int(text.rstrip(" %")))),
}
