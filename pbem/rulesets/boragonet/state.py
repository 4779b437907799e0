"""Defines the state of a Boragonet game, which is saved between turns."""

from collections.abc import Iterable

from msgspec import Struct

from pbem.core.grids.hexes import Hex
from pbem.rulesets.boragonet.rules import ONE_MOV, Kind, Rules

LAND, WATER = ".", "~"
NEUTRAL = ""

# Owner and number. With one series of numbers, a new unit would reveal how many others had built.
UnitKey = tuple[str, int]


class _Task(Struct, frozen=True, tag=True, tag_field="task"):
    order: str  # the text of the order that set the task


class Guard(_Task, frozen=True):
    pass


class Hold(_Task, frozen=True):
    pass


class Travel(_Task, frozen=True):
    goal: Hex
    fights: bool
    path: tuple[Hex, ...] = ()  # the hexes still to go, if the order gave directions


class Attack(_Task, frozen=True):
    goal: Hex


class Land(_Task, frozen=True):
    goal: Hex


class Board(_Task, frozen=True):
    other: int


class Reinforce(_Task, frozen=True):
    other: int


Task = Guard | Hold | Travel | Attack | Land | Board | Reinforce
NO_TASK = Guard(order="")


class Piece(Struct, kw_only=True):
    """A unit, whether it is on the map or still waiting to be built."""

    number: int
    kind: Kind
    # For a queued unit, this is the city in which it will be built.
    at: Hex
    task: Task = NO_TASK

    @property
    def label(self) -> str:
        return f"U{self.number}"

    @property
    def sails(self) -> bool:
        return self.kind == "squadron"


class Unit(Piece, kw_only=True):
    owner: str
    att: int
    strength: int
    mov_tenths: int
    tl: int
    xp: int
    ml: int
    aboard: int | None = None  # the number of the squadron that carries it

    @property
    def key(self) -> UnitKey:
        return self.owner, self.number

    @property
    def quality(self) -> int:
        return self.tl + self.xp + self.ml


class Commander(Struct):
    handle: str
    name: str
    alliance: str
    rp: int = 0
    tp: int = 0
    research: int = 0
    units: list[Unit] = []  # by number
    queue: list[Piece] = []
    next_number: int = 1

    def unit(self, number: int) -> Unit | None:
        return next((unit for unit in self.units if unit.number == number), None)

    def piece(self, number: int) -> Piece | None:
        return self.unit(number) or next((p for p in self.queue if p.number == number), None)

    def cargo(self, ship: Piece) -> Unit | None:
        return next((unit for unit in self.units if unit.aboard == ship.number), None)


class City(Struct):
    name: str
    at: Hex
    owner: str = NEUTRAL


class Sighting(Struct, frozen=True):
    """A record of an enemy unit, as it was when it was last seen."""

    tick: int
    owner: str
    number: int
    kind: Kind
    at: Hex
    att: int
    strength: int
    mov_tenths: int
    tl: int
    xp: int
    ml: int


class State(Struct):
    rules: Rules
    turn: int
    terrain: tuple[str, ...]  # a row of LAND and WATER for each y; cities stand on LAND
    cities: list[City]
    commanders: dict[str, Commander]
    sightings: dict[str, list[Sighting]] = {}  # by the alliance that made them


def new_unit(rules: Rules, commander: Commander, plan: Piece, *, rested: bool = False) -> Unit:
    level = rules.level(commander.tp)
    full = rules.maxima(plan.kind, level)
    return Unit(
        number=plan.number,
        kind=plan.kind,
        at=plan.at,
        task=plan.task,
        owner=commander.handle,
        att=full.att,
        strength=full.strength,
        mov_tenths=full.mov * ONE_MOV if rested else 0,
        tl=level,
        xp=0,
        ml=rules.morale.most,
    )


def cities_of(cities: Iterable[City], handle: str) -> list[City]:
    return [city for city in cities if city.owner == handle]
