"""Tests each order in a trial turn before the atlas offers it to the player."""

import re
from collections import Counter

from pbem.core.atlas import Resource, words
from pbem.core.parsing.orders import Order
from pbem.rulesets.eggplant.check import rehearsal
from pbem.rulesets.eggplant.rules import MONEY
from pbem.rulesets.eggplant.state import Faction
from pbem.rulesets.eggplant.view import View

_PLAIN_NAME = re.compile(r"[A-Z][a-z]{2,}( [A-Z][a-z]{2,})*")
_KEYWORDS = frozenset({"All", "Into", "From", "Then", "With", "Money", "Gold", "Region", "Map"})


def written(name: str) -> str:
    """Spells a name for use in an order, adding quotes if the parser might misread it."""
    is_plain = _PLAIN_NAME.fullmatch(name.title()) and _KEYWORDS.isdisjoint(name.title().split())
    return name.title() if is_plain else f'"{name}"'


class Trial:
    def __init__(self, view: View) -> None:
        self.view = view
        self.turn = rehearsal(view, [])[0]
        self.me = self.turn.state.factions[view.faction.id]
        # The recruits have appeared and upkeep is paid, but nobody has moved.
        self.means = _means(self.me)
        # An army that the player did not number has no number for certain until it appears.
        own = view.faction
        self.numbered = {*own.armies, *own.characters, *(work.unit for work in own.queue)}

    def purse(self) -> dict[str, Resource]:
        purse = {MONEY: Resource(words("money"), self.means[MONEY], remark=words("money_remark"))}
        for name in self.view.rules.goods:
            title, remark = words("goods", name=name), words("goods_remark")
            purse[name] = Resource(title, self.means[name], remark=remark, minor=True)
        return purse

    def cost_of(self, order: Order) -> dict[str, int] | None:
        """Returns the money and goods that the order would cost, or None if it would fail."""
        turn, problems = rehearsal(self.view, [order])
        if problems:
            return None
        cost = self.means.copy()
        cost.subtract(_means(turn.state.factions[self.me.id]))
        return {name: amount for name, amount in cost.items() if amount}


def _means(faction: Faction) -> Counter[str]:
    """Returns the money and goods that the faction will have left after paying for queued work."""
    means = Counter({MONEY: faction.treasury, **faction.stock})
    for work in faction.queue:
        unpaid = work.count - work.ready
        means[MONEY] -= work.owed
        means.subtract({name: amount * unpaid for name, amount in work.resources.items()})
        means.update(work.supplied)
    return means
