"""Defines Warfare's orders, and builds them from lines parsed by grammar/warfare.lark."""

from typing import Any, cast

from lark import Token, Transformer, v_args

from pbem.core.errors import PbemError
from pbem.core.numbers import amount_or_all
from pbem.core.parsing.orders import Language, Order
from pbem.core.parsing.spelling import Spelling, compass
from pbem.rulesets.warfare.land import LETTERS, Square, UnitKind, as_text
from pbem.rulesets.warfare.rules import Fund, Quality, Thing


class Allocate(Order, frozen=True):
    points: int | None  # None for ALL
    fund: Fund


class Raise(Order, frozen=True):
    quality: Quality

    def slot(self) -> str:
        return self.quality


class Give(Order, frozen=True):
    points: int | None  # None for ALL
    friend: str


class Build(Order, frozen=True):
    thing: Thing
    at: Square
    name: str = ""

    def slot(self) -> str:
        return f"build {as_text(self.at)}"


class FortOrder(Order, frozen=True):
    fort: Square
    direction: str

    def slot(self) -> str:
        return as_text(self.fort)


class Unfortify(FortOrder, frozen=True):
    pass


class Sally(FortOrder, frozen=True):
    """An order for a fort's garrison to attack a neighbouring square."""


class UnitOrder(Order, frozen=True):
    unit: str

    def slot(self) -> str:
        return self.unit


class Step(UnitOrder, frozen=True):
    direction: str


class Travel(UnitOrder, frozen=True):
    goal: Square


class Halt(UnitOrder, frozen=True):
    pass


class Attack(UnitOrder, frozen=True):
    direction: str


class Preach(UnitOrder, frozen=True):
    direction: str


def _square(place: Token) -> Square:
    if place.endswith("u"):
        raise PbemError("A square is two numbers, such as 12,4; leave the u out.")
    x, y = place.split(",")
    return int(x), int(y)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def allocate(self, points: Token, fund: Token) -> Allocate:
        return Allocate(amount_or_all(points), cast(Fund, fund.lower()))

    def raise_(self, quality: Token) -> Raise:
        return Raise(cast(Quality, quality.lower()))

    def give(self, points: Token, friend: Token) -> Give:
        return Give(amount_or_all(points), str(friend))

    def build(self, thing: Token, place: Token, name: str = "") -> Build:
        order = Build(cast(Thing, thing.lower()), _square(place), str(name))
        if name:
            letter = LETTERS[cast(UnitKind, order.thing)]
            if name[0] != letter or name[1:] == "0":
                raise PbemError(f"The {order.thing} needs a name such as {letter}1 or {letter}2.")
        return order

    def unfortify(self, place: Token, direction: Token) -> Unfortify:
        return Unfortify(_square(place), str(direction))

    def sally(self, place: Token, direction: Token) -> Sally:
        return Sally(_square(place), str(direction))

    def step(self, unit: Token, direction: Token) -> Step:
        return Step(str(unit), str(direction))

    def travel(self, unit: Token, place: Token) -> Travel:
        return Travel(str(unit), _square(place))

    def halt(self, unit: Token) -> Halt:
        return Halt(str(unit))

    def attack(self, unit: Token, direction: Token) -> Attack:
        return Attack(str(unit), str(direction))

    def preach(self, unit: Token, direction: Token) -> Preach:
        return Preach(str(unit), str(direction))


LANGUAGE = Language(
    _Builder,
    {"DIRECTION": Spelling("a direction (N NE E SE S SW W NW)", compass)},
    {
        "FORTIFY": "To fortify a city, write BUILD fort AT 6,4.",
        "ATTACK": "An attack takes a direction, as in ATTACK A1 E.",
        "PREACH": "A sermon takes a direction, as in PREACH P1 E.",
        "TWICE": "A unit moves one square a turn. For a longer way, write MOVE A1 TO 12,4.",
    },
)
