"""A record for each kind of order.

A record holds names exactly as the player wrote them.
"""

import re
from typing import Literal

from msgspec import Struct, structs

from pbem.core.parsing.orders import Order
from pbem.rulesets.eggplant.orders.plan import Plan

MOST_RECRUITS = 10_000
_STEP = r'((?:"[^"]*"|[^"])+?)(?: THEN |$)'


class Tagged(Order, frozen=True, tag=True, tag_field="order"):
    """The base class of all orders. It stores the order's type, so orders can be saved."""


# The faction


class Gift(Tagged, frozen=True):
    to: str


class GiveMoney(Gift, frozen=True):
    amount: int | None  # None is all, here and in every other amount


class GiveGoods(Gift, frozen=True):
    amount: int | None
    goods: str


class GiveArmy(Gift, frozen=True):
    army: str


class GiveRegion(Gift, frozen=True):
    place: str


class GiveMap(Gift, frozen=True):
    pass


class Declare(Tagged, frozen=True):
    faction: str
    stance: Literal["ally", "neutral", "enemy"]

    def slot(self) -> str:
        return f"stance to {self.faction}"


class MoveCapital(Tagged, frozen=True):
    place: str

    def slot(self) -> str:
        return "capital"


class AppointLeader(Tagged, frozen=True):
    who: str

    def slot(self) -> str:
        return "leader"


class Abandon(Tagged, frozen=True):
    place: str


class Sell(Tagged, frozen=True):
    amount: int | None
    goods: str


class Buy(Tagged, frozen=True):
    amount: int | None
    goods: str


class Term(Struct, frozen=True):
    """One item in an OFFER: money, goods, a region, peace or an alliance."""

    kind: Literal["money", "goods", "region", "peace", "alliance"]
    amount: int | None = 0  # None is ALL
    name: str = ""  # which goods or region


class MakeOffer(Tagged, frozen=True):
    to: str
    gives: tuple[Term, ...]
    asks: tuple[Term, ...]

    def slot(self) -> str:
        return f"offer to {self.to}"


class Accept(Tagged, frozen=True):
    number: int

    def slot(self) -> str:
        return f"answer to offer {self.number}"


# Production. A place of "" is the faction's only town.


class Build(Tagged, frozen=True):
    building: str
    place: str = ""
    payer: str = ""


class UpgradeBuilding(Tagged, frozen=True):
    building: str
    place: str = ""


class Dismantle(Tagged, frozen=True):
    building: str
    place: str = ""


class MakeDesign(Tagged, frozen=True):
    name: str
    element: str
    troops: str = ""
    equipment: str = ""
    fanatic: bool = False


class Recruit(Tagged, frozen=True):
    count: int
    design: str
    place: str = ""
    into: str = ""


class Hire(Tagged, frozen=True):
    kind: str
    place: str = ""
    number: str = ""


class Cancel(Tagged, frozen=True):
    work: str


# Armies and characters


class ForUnit(Tagged, frozen=True):
    who: str  # a number, or a name


class Rename(ForUnit, frozen=True):
    """Names an army, a character or a town."""

    name: str


class Transfer(ForUnit, frozen=True):
    count: int | None
    design: str
    to: str


class Merge(ForUnit, frozen=True):
    into: str

    def slot(self) -> str:
        return f"{self.who} merge"


class Disband(ForUnit, frozen=True):
    count: int | None = None
    design: str = ""  # "" is the whole unit


class Join(ForUnit, frozen=True):
    army: str


class Leave(ForUnit, frozen=True):
    pass


class SetPlan(ForUnit, frozen=True):
    plan: Plan

    def slot(self) -> str:
        return f"{self.who} plan"


class Intent(ForUnit, frozen=True):
    """A CLAIM or RAZE, which an army carries out at the end of its route."""

    def slot(self) -> str:
        return f"{self.who} intent"


class Claim(Intent, frozen=True):
    pass


class Raze(Intent, frozen=True):
    building: str = ""  # "" is all


class Action(ForUnit, frozen=True):
    """An order that takes up a unit's turn. A unit has one action a turn."""

    def slot(self) -> str:
        return self.who


class Move(Action, frozen=True):
    directions: tuple[str, ...] = ()
    to: str = ""


class Attack(Action, frozen=True):
    quarry: str  # as abysia.A3, or the place where it was seen


class Scout(Action, frozen=True):
    pass


class Halt(Action, frozen=True):
    pass


class Support(Action, frozen=True):
    direction: str


class Speak(Action, frozen=True):
    pass


class Teach(Action, frozen=True):
    pupil: str
    skill: str


class Study(Action, frozen=True):
    subject: str


class Prospect(Action, frozen=True):
    pass


class Explore(Action, frozen=True):
    pass


class Negotiate(Action, frozen=True):
    skill: str
    money: int | None = 0


class Cast(Action, frozen=True):
    ritual: str
    place: str = ""
    into: str = ""  # the army that summoned troops join


# Spies. A foreign character is `abysia.C2`, or a name.


class Spy(Action, frozen=True):
    topic: str


class Propaganda(Action, frozen=True):
    pass


class Steal(Action, frozen=True):
    loot: str


class Assassinate(Action, frozen=True):
    victim: str


class Sway(Action, frozen=True):
    victim: str
    skill: str
    money: int | None = 0


class Interrogate(Action, frozen=True):
    """Questions a prisoner. If `who` is empty, the local authorities do the asking."""

    prisoner: str
    topic: str

    def slot(self) -> str:
        return self.who or f"questions for {self.prisoner}"


class Release(Tagged, frozen=True):
    prisoner: str


class Execute(Tagged, frozen=True):
    prisoner: str


# Sequences

Step = (
    Move
    | Attack
    | Scout
    | Merge
    | Claim
    | Raze
    | Support
    | Join
    | Leave
    | Speak
    | Teach
    | Study
    | Prospect
    | Explore
    | Negotiate
    | Cast
    | Spy
    | Propaganda
    | Steal
    | Assassinate
    | Sway
)
LastStep = Support | Merge | Scout  # these never end, or end the unit


class Sequence(Action, frozen=True):
    """Several orders for one unit, joined by THEN. The unit carries them out in sequence."""

    steps: tuple[Step, ...]

    def worded_steps(self) -> list[Step]:
        """Returns the steps, each with its own part of the order's text.

        For "MOVE A1 N THEN CLAIM", the texts are "MOVE A1 N" and "CLAIM".
        """
        texts = re.findall(_STEP, self.text)
        return [structs.replace(s, text=text) for s, text in zip(self.steps, texts, strict=True)]


UnitOrder = Step | Sequence | Rename | Transfer | Disband | SetPlan | Halt | Interrogate
