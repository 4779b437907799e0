"""Events about movement, land changing hands, and what becomes of factions."""

from pbem.core.events import Event, Reason
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import Ending, Stance


class Moved(Event, frozen=True):
    unit: str
    path: tuple[Place, ...]  # from where it started


class Blocked(Event, frozen=True):
    unit: str
    at: Place
    reason: Reason


class OrdersStopped(Event, frozen=True):
    """A unit gave up a THEN sequence, an ATTACK or a SCOUT before finishing it."""

    unit: str
    at: Place
    reason: Reason
    undone: tuple[str, ...]  # the steps, as they were written


class Pinned(Event, frozen=True):
    army: str
    at: Place


class Drowned(Event, frozen=True):
    army: str
    troops: str
    count: int


class CharacterDrowned(Event, frozen=True):
    character: str
    name: str


class Claimed(Event, frozen=True):
    army: str
    at: Place
    town: str
    former_owner: str


class IntentFailed(Event, frozen=True):
    """A CLAIM or RAZE failed. It may have been ordered several turns ago."""

    army: str
    intent: str
    at: Place
    reason: Reason


class RegionLost(Event, frozen=True):
    at: Place
    town: str
    to: str


class Razed(Event, frozen=True):
    at: Place
    buildings: tuple[str, ...]
    by: str


class CapitalFell(Event, frozen=True):
    at: Place
    successor: str  # the new capital's name, if there is one
    morale: int


class CapitalMoved(Event, frozen=True):
    town: str


class Declared(Event, frozen=True):
    by: str
    towards: str
    stance: Stance


class WarBegan(Event, frozen=True):
    """A war has begun. It is announced to the players if `public_news` is on."""

    by: str
    against: str


class PeaceMade(Event, frozen=True):
    first: str
    second: str


class TownFell(Event, frozen=True):
    town: str
    former_owner: str
    to: str
    razed: bool


class TownFound(Event, frozen=True):
    """The faction has seen a foreign or neutral town for the first time."""

    town: str
    at: Place
    owner: str


class NewLeader(Event, frozen=True):
    character: str
    name: str


class Freed(Event, frozen=True):
    character: str  # as abysia.C2
    name: str


class PrisonerPassed(Event, frozen=True):
    """A prisoner has a new captor, because the town that holds him has changed hands."""

    character: str  # as abysia.C2
    name: str
    former_captor: str
    captor: str


class Homeless(Event, frozen=True):
    turns_left: int


class FactionDestroyed(Event, frozen=True):
    faction: str
    name: str


class GameOver(Event, frozen=True):
    ending: Ending


LandEvent = (
    Moved
    | Blocked
    | OrdersStopped
    | Pinned
    | Drowned
    | CharacterDrowned
    | Claimed
    | IntentFailed
    | RegionLost
    | Razed
    | CapitalFell
    | CapitalMoved
    | Declared
    | WarBegan
    | PeaceMade
    | TownFell
    | TownFound
    | NewLeader
    | Freed
    | PrisonerPassed
    | Homeless
    | FactionDestroyed
    | GameOver
)
