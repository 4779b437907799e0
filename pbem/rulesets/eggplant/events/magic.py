"""The events that report on rituals, enchantments and random happenings."""

from pbem.core.events import Event
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rolls import Contest, Roll


class RitualCast(Event, frozen=True):
    character: str
    name: str
    ritual: str
    at: Place  # where it took effect


class MoraleMoved(Event, frozen=True):
    ritual: str
    morale: int


class SendingFared(Event, frozen=True):
    """Tells a ritual's caster how his monsters fared in their first turn."""

    ritual: str
    at: Place
    fought: tuple[str, ...]  # the owners of the troops that they fought
    slain: int  # elements
    plundered: bool
    ts_left: int


class TroopsJoined(Event, frozen=True):
    army: str
    at: Place
    troops: dict[str, int]


class DispelTried(Event, frozen=True):
    character: str
    name: str
    enchantment: str
    contest: Contest | None  # None if it was not in force


class EnchantmentHolds(Event, frozen=True):
    enchantment: str
    faction: str
    caster: dict[str, int]
    rivals: dict[str, int]


class EnchantmentEnded(Event, frozen=True):
    enchantment: str
    faction: str
    dispelled_by: str  # "" if its upkeep went unpaid


class RelicsSensed(Event, frozen=True):
    character: str
    name: str
    direction: str  # "" is where he stands


class RandomEvent(Event, frozen=True):
    """A random event happened to a faction. The amounts are what it really gained or lost."""

    name: str
    story: str
    good: bool
    money: int
    goods: dict[str, int]
    morale: int
    corruption: int
    modifiers: dict[str, int]
    turns: int


class OrdealFaced(Event, frozen=True):
    character: str
    name: str
    resisted_by: str
    roll: Roll
    failure: str


class RaidersCame(Event, frozen=True):
    who: str
    at: Place
    troops: dict[str, int]


class RaidersPlundered(Event, frozen=True):
    who: str
    at: Place
    money: int
    dispersed: bool


MagicEvent = (
    RitualCast
    | MoraleMoved
    | SendingFared
    | TroopsJoined
    | DispelTried
    | EnchantmentHolds
    | EnchantmentEnded
    | RelicsSensed
    | RandomEvent
    | OrdealFaced
    | RaidersCame
    | RaidersPlundered
)
