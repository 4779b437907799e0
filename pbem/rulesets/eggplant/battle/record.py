"""The record of a battle. It holds every roll, but not the secret battle plans.

In a pair of values, the first is for the first side. A position bonus is positive if it favours the
first side.
"""

from typing import Literal

from msgspec import Struct

from pbem.rulesets.eggplant.battle.lineup import Held
from pbem.rulesets.eggplant.rolls import Contest, Roll, Target

Fate = Literal["wins", "stays", "leaves", "destroyed"]
Fortune = Literal["unhurt", "wounded", "killed", "captured", "drowned"]


class Deed(Struct, frozen=True):
    officer: str
    roll: Roll


class Part(Struct, frozen=True):
    """What happened to one side in one round of a battle."""

    strategy: str
    casualties: int  # so far
    deeds: tuple[Deed, ...] = ()
    losses: Target | None = None
    rally: Roll | None = None


class Round(Struct, frozen=True):
    parts: tuple[Part, Part]
    position: int
    contest: Contest | None = None
    margin: int = 0  # the contest's, as the winner's strategy adjusts it


class StackRecord(Struct, frozen=True):
    name: str
    count: int
    ts: int  # of one element
    classes: tuple[str, ...]
    kept: dict[str, int]  # the percentages of its TS that count, by cause
    lost: int
    d100: int | None
    drowned: int

    @property
    def left(self) -> int:
        return self.count - self.lost - self.drowned


class OfficerRecord(Struct, frozen=True):
    name: str
    fortune: Fortune
    misfortune: Roll | None = None
    fortitude: Roll | None = None


class ForceRecord(Struct, frozen=True):
    faction: str
    name: str
    supporting: bool
    stacks: tuple[StackRecord, ...]
    officers: tuple[OfficerRecord, ...]


class SideRecord(Struct, frozen=True):
    forces: tuple[ForceRecord, ...]
    commander: str
    strength: float
    superiority: dict[str, int]
    base: Target
    fanatical: bool
    surprised: bool
    casualties: Target  # those of the rounds, then pursuit and recovery
    fate: Fate


class Pursuit(Struct, frozen=True):
    leadership: Roll
    d6: int | None
    pursued: bool


class Battle(Struct, frozen=True):
    sides: tuple[SideRecord, SideRecord]
    defender: Held
    defence: int
    reconnaissance: Contest | None
    dark: bool
    position: int  # before the first round
    rounds: tuple[Round, ...]
    pursuit: Pursuit | None
