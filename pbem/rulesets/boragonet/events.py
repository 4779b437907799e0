"""The events of a turn.

An event names the commander that it is about, because the commander's allies see the event too.
"""

from msgspec import Struct

from pbem.core.events import Event, OrderFailed
from pbem.core.grids.hexes import Hex
from pbem.rulesets.boragonet.rules import Kind
from pbem.rulesets.boragonet.state import Unit


class Badge(Struct, frozen=True):
    """Identifies a unit in an event, and records where the unit stood at that moment."""

    owner: str
    number: int
    kind: Kind
    at: Hex


def badge(unit: Unit) -> Badge:
    return Badge(unit.owner, unit.number, unit.kind, unit.at)


class ResourcesGiven(Event, frozen=True):
    commander: str
    ally: str
    rp: int


class CityGiven(Event, frozen=True):
    commander: str
    ally: str
    city: str


class Disbanded(Event, frozen=True):
    unit: Badge


class Accounts(Event, frozen=True):
    commander: str
    income: int
    supply: int
    research: int
    building: int
    rp: int


class LevelReached(Event, frozen=True):
    tick: int
    commander: str
    level: int


class Unsupplied(Event, frozen=True):
    commander: str
    units: list[int]


class Built(Event, frozen=True):
    tick: int
    unit: Badge
    city: str
    tl: int


class BuildDropped(Event, frozen=True):
    commander: str
    number: int
    kind: Kind
    city: str


class Odds(Struct, frozen=True):
    base: int
    own: int  # tl + xp + ml
    enemy: int
    cover: int
    needs: int


class Shot(Event, frozen=True):
    tick: int
    unit: Badge
    target: Badge
    automatic: bool
    odds: Odds
    rolls: list[int]
    hits: int


class Destroyed(Event, frozen=True):
    tick: int
    unit: Badge


class Drowned(Event, frozen=True):
    tick: int
    unit: Badge


class Reinforced(Event, frozen=True):
    tick: int
    unit: Badge
    giver: int
    att: int
    strength: int
    tl: int
    giver_spent: bool


class Boarded(Event, frozen=True):
    tick: int
    unit: Badge
    ship: int


class Landed(Event, frozen=True):
    tick: int
    unit: Badge


class Moved(Event, frozen=True):
    unit: Badge
    trail: list[Hex]  # where it began, then each hex that it entered or crossed
    ticks: list[int]


class Blocked(Event, frozen=True):
    unit: Badge
    order: str


class CityTaken(Event, frozen=True):
    tick: int
    commander: str
    loser: str
    city: str


class WarEnded(Event, frozen=True):
    alliance: str
    cities: int


AnyEvent = (
    OrderFailed
    | ResourcesGiven
    | CityGiven
    | Disbanded
    | Accounts
    | LevelReached
    | Unsupplied
    | Built
    | BuildDropped
    | Shot
    | Destroyed
    | Drowned
    | Reinforced
    | Boarded
    | Landed
    | Moved
    | Blocked
    | CityTaken
    | WarEnded
)
