"""Events for battles, sieges and sightings of foreign armies."""

from msgspec import Struct

from pbem.core.events import Event
from pbem.rulesets.eggplant.battle.record import Battle, Fate, Fortune
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.state import SeenArmy


class BattleFought(Event, frozen=True):
    """The full record of a battle, sent to those who fought in it."""

    at: Place
    terrain: str
    town: str
    principals: tuple[str, str]
    battle: Battle


class SeenSide(Struct, frozen=True):
    factions: tuple[str, ...]
    elements: int
    lost: int
    fate: Fate


class BattleSeen(Event, frozen=True):
    """A summary of a battle, sent to onlookers and allies."""

    at: Place
    town: str
    sides: tuple[SeenSide, SeenSide]


class Retreated(Event, frozen=True):
    army: str
    at: Place
    to: Place


class ArmyLost(Event, frozen=True):
    army: str
    at: Place
    trapped: bool  # it had troops left, but nowhere to retreat


class CharacterFell(Event, frozen=True):
    character: str
    name: str
    at: Place
    fortune: Fortune
    enemy: str


class Besieged(Event, frozen=True):
    at: Place
    town: str
    turns: int
    defence: int
    owner: str = ""
    by: tuple[str, ...] = ()  # the besiegers that the reader can see


class ArmySighted(Event, frozen=True):
    """A foreign army was seen to appear, move, pass by or go out of sight."""

    army: SeenArmy  # as it was where it was last seen
    path: tuple[Place, ...]  # the regions in sight that it was in this turn, in order
    was_at: Place  # where it was seen as the last turn ended, or ""
    in_sight: bool  # as this turn ends


WarEvent = BattleFought | BattleSeen | Retreated | ArmyLost | CharacterFell | Besieged | ArmySighted
