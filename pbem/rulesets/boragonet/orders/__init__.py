"""Defines a class for each kind of order in Boragonet."""

from msgspec import Struct

from pbem.core.grids.hexes import Hex
from pbem.core.parsing.orders import Order
from pbem.rulesets.boragonet.rules import KINDS, Kind

Where = Hex | str  # a hex, or a city's name


class Directions(Struct, frozen=True):
    steps: tuple[str, ...]


class TaskOrder(Order, frozen=True):
    unit: int

    def slot(self) -> str:
        return f"U{self.unit}"


class TravelOrder(TaskOrder, frozen=True):
    way: Where | Directions
    fights: bool


class AttackOrder(TaskOrder, frozen=True):
    where: Where


class StayOrder(TaskOrder, frozen=True):
    fights: bool


class BoardOrder(TaskOrder, frozen=True):
    other: int


class ReinforceOrder(TaskOrder, frozen=True):
    """An order for `unit` to move next to the unit `other` and reinforce it."""

    other: int


class LandOrder(TaskOrder, frozen=True):
    where: Where


class BuildOrder(Order, frozen=True):
    kind: Kind
    city: str
    number: int | None

    def slot(self) -> str | None:
        return None if self.number is None else f"build U{self.number}"


class CancelOrder(Order, frozen=True):
    city: str


class ResearchOrder(Order, frozen=True):
    rate: int | None  # None for ALL

    def slot(self) -> str:
        return "research"


class GiveOrder(Order, frozen=True):
    gift: int | str | None  # rp, a city's name, or None for ALL rp
    ally: str


class DisbandOrder(Order, frozen=True):
    unit: int

    def slot(self) -> str:
        return f"U{self.unit}"


def kind_named(text: str) -> Kind:
    return next(kind for kind in KINDS if kind[:4] in text.lower())
