"""The sides and the battlefield, as they are before a battle starts.

The order of armies and officers matters: in a tie for a role such as commander, the first wins.
"""

from typing import Literal

from msgspec import Struct

from pbem.rulesets.eggplant.orders.plan import Plan
from pbem.rulesets.eggplant.rules.troops import Design

Held = Literal["nobody", "field", "town", "fort"]

HEALING, SERMON = "Healing", "Sermon of Courage"


class Officer(Struct, frozen=True):
    """A character who takes part in a battle."""

    name: str
    skills: dict[str, int]
    fortitude: int
    number: int = 0
    qualities: tuple[str, ...] = ()
    swims: bool = False


class Force(Struct, frozen=True):
    """One army as it goes into battle."""

    stacks: tuple[tuple[Design, int], ...]
    officers: tuple[Officer, ...] = ()
    plan: Plan = Plan()
    faction: str = ""
    name: str = ""
    race: str = ""  # of its faction
    racial_enemies: dict[str, int] = {}
    landed: bool = False
    afloat: bool = False  # it stands at sea; a supporter may be ashore next to a sea battle
    supporting: bool = False


class Side(Struct, frozen=True):
    forces: tuple[Force, ...]
    way_out: bool = True
    friendly: bool = False  # the region is the principal's, or an ally's
    unled: bool = False  # monsters, rebels and garrisons have skills without officers
    takes_prisoners: bool = True


class Ground(Struct, frozen=True):
    """The battlefield: its terrain, its light and the defender's bonus."""

    medium: Literal["land", "shore", "water"] = "land"
    dark: bool = False
    no_cavalry: bool = False
    # The kind of position that is defended. `fight` takes its second side to be the defender.
    defender: Held = "nobody"
    defence: int = 0

    @property
    def town(self) -> bool:
        return self.defender in ("town", "fort")
