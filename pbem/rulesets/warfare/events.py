"""The events of a turn."""

from typing import Literal

from pbem.core.events import Event, OrderFailed
from pbem.rulesets.warfare.land import CityKind, Square, UnitKind
from pbem.rulesets.warfare.rules import Fund, Quality, Thing


class Allocated(Event, frozen=True):
    points: int
    fund: Fund


class Raised(Event, frozen=True):
    quality: Quality
    level: int


class Gift(Event, frozen=True):
    giver: str
    friend: str
    points: int


class Built(Event, frozen=True):
    thing: Thing
    at: Square
    unit: str = ""


class Unfortified(Event, frozen=True):
    fort: Square
    unit: str
    at: Square


class Moved(Event, frozen=True):
    unit: str
    to: Square
    arrived: bool  # at the end of its route


class Garrisoned(Event, frozen=True):
    unit: str
    at: Square
    was: CityKind


class Fight(Event, frozen=True):
    attacker: str
    by: Literal["army", "garrison", "priest"]
    source: Square
    defender: str
    target: CityKind | UnitKind
    at: Square
    result: Literal["won", "died", "converted"]


class Throws(Event, frozen=True):
    """The dice of a fight. This event comes straight after the Fight event."""

    attacker: str
    defender: str
    # Each throw is (attacker's dice, defender's dice). A tie is thrown again.
    throws: list[tuple[list[int], list[int]]]


class Enlisted(Event, frozen=True):
    """A nation gained an army: either a garrison that won its fight, or a converted enemy."""

    unit: str
    at: Square


class Fall(Event, frozen=True):
    nation: str
    victor: str
    cities: int


class Spoils(Event, frozen=True):
    unallocated: int
    economy: int
    warfare: int


class Shaken(Event, frozen=True):
    cities: int
    nationalism: int


class Besieged(Event, frozen=True):
    armies: int
    health: int


class Income(Event, frozen=True):
    points: int
    gifts: int


AnyEvent = (
    OrderFailed
    | Allocated
    | Raised
    | Gift
    | Built
    | Unfortified
    | Moved
    | Garrisoned
    | Fight
    | Throws
    | Enlisted
    | Fall
    | Spoils
    | Shaken
    | Besieged
    | Income
)
