"""Decides which goods the strategist bot buys and sells."""

from collections.abc import Mapping

from pbem.rulesets.eggplant.bots.strategist.purse import Purse
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.factions.prices import buying_price, selling_price

# What it keeps in store: food against bad rolls, and goods for a town, for troops and for rituals.
_RESERVES = {"food": 12, "wood": 40, "stone": 30, "iron": 12, "raw mana": 16}
_FUELS = ("crystal", "blood slaves")  # for enchantments, if it has a tower


def _reserve(now: Situation, name: str) -> int:
    return 6 if name in _FUELS and now.buildings["Mage Tower"] else _RESERVES.get(name, 0)


def sell_surplus(now: Situation, purse: Purse) -> None:
    rules = now.rules
    room = None if rules.market.open else rules.settings.most_sales
    for name in () if now.caretaker else now.view.prices:
        lowest = selling_price(rules, name, 0) * now.weights.lowest_price
        demand, sold = now.me.demand.get(name, 0), 0
        while sold < purse.stock[name] - _reserve(now, name):
            price = selling_price(rules, name, demand - sold)
            if price < lowest or (room is not None and (room := room - price) < 0):
                break
            sold += 1
            purse.cash += price
        if sold:
            purse.stock[name] -= sold
            now.say(f"SELL {sold} {name}")


def buy_towards(now: Situation, purse: Purse, goods: Mapping[str, int], keep: int) -> None:
    """Buys the `goods` that the bot lacks, as long as prices are fair.

    It leaves at least `keep` in cash.
    """
    for name, needed in goods.items():
        dearest = buying_price(now.rules, name, 0) / now.weights.lowest_price**2
        demand, bought = now.me.demand.get(name, 0), 0
        while purse.stock[name] < needed:
            price = buying_price(now.rules, name, demand + bought)
            if not 0 < price <= min(dearest, purse.cash - keep):
                break
            bought += 1
            purse.cash -= price
            purse.stock[name] += 1
        if bought:
            now.say(f"BUY {bought} {name}")
