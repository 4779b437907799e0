"""Defines Empires' orders, and builds them from lines parsed by grammar/empires.lark.

An order's `count` is None if the player wrote ALL.
"""

from typing import Any

from lark import Token, Transformer, v_args

from pbem.core.numbers import amount_or_all
from pbem.core.parsing.orders import Language, Order
from pbem.core.parsing.spelling import Spelling, capitalised
from pbem.rulesets.empires.rules import HOME, Force


class Build(Order, frozen=True):
    count: int | None
    force: Force


class Move(Order, frozen=True):
    count: int | None
    force: Force
    source: str
    goal: str


class Attack(Order, frozen=True):
    target: str
    theatre: str


class Navy(Order, frozen=True):
    fights: bool
    theatre: str

    def slot(self) -> str:
        return f"navy {self.theatre}"


class Aid(Order, frozen=True):
    friend: str
    theatre: str

    def slot(self) -> str:
        return f"aid {self.theatre}"


class Tax(Order, frozen=True):
    count: int | None


class Reform(Order, frozen=True):
    count: int | None


class Give(Order, frozen=True):
    count: int | None
    friend: str


class Disband(Order, frozen=True):
    count: int | None
    force: Force
    place: str


def _force(word: Token) -> Force:
    return "army" if word.startswith("a") else "fleet"


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def build(self, number: Token, force: Token) -> Build:
        return Build(amount_or_all(number), _force(force))

    def move(self, number: Token, force: Token, source: Token | None, goal: Token) -> Move:
        return Move(amount_or_all(number), _force(force), str(source or HOME), str(goal))

    def attack(self, target: Token, theatre: Token) -> Attack:
        return Attack(str(target), str(theatre))

    def fight(self, theatre: Token) -> Navy:
        return Navy(True, str(theatre))

    def decline(self, theatre: Token) -> Navy:
        return Navy(False, str(theatre))

    def aid(self, friend: Token, theatre: Token) -> Aid:
        return Aid(str(friend), str(theatre))

    def tax(self, number: Token) -> Tax:
        return Tax(amount_or_all(number))

    def reform(self, number: Token) -> Reform:
        return Reform(amount_or_all(number))

    def give(self, number: Token, friend: Token) -> Give:
        return Give(amount_or_all(number), str(friend))

    def disband(self, number: Token, force: Token, place: Token) -> Disband:
        return Disband(amount_or_all(number), _force(force), str(place))


LANGUAGE = Language(
    _Builder,
    {
        "FORCE": Spelling("armies or fleets", str.lower),
        "WORD": Spelling("the name of a place", capitalised),
    },
)
