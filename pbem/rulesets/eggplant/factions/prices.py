"""What goods cost in a faction's market (a house rule)."""

from collections.abc import Mapping

from msgspec import Struct

from pbem.rulesets.eggplant.rules import Rules

_ROUNDED_TO = 100


class Price(Struct, frozen=True):
    """The prices at which a faction can sell or buy the next unit of a good.

    A price of 0 means that the trade is not possible.
    """

    sell: int
    buy: int


def price_list(rules: Rules, demand: Mapping[str, int]) -> dict[str, Price]:
    return {
        name: Price(
            selling_price(rules, name, demand.get(name, 0)),
            buying_price(rules, name, demand.get(name, 0)),
        )
        for name in rules.goods
        if selling_price(rules, name, 0)
    }


def selling_price(rules: Rules, name: str, demand: int) -> int:
    """Returns the price at which a faction can sell one unit of the named good."""
    market = rules.market
    if not market.open:
        return rules.resources[name].price if name in rules.resources else 0
    # Each point of demand moves the price by a fixed percentage.
    higher, lower = pow(100 + market.step_percent, abs(demand)), pow(100, abs(demand))
    times, over = (higher, lower) if demand > 0 else (lower, higher)
    return int(market.prices.get(name, 0) * times // over // _ROUNDED_TO * _ROUNDED_TO)


def buying_price(rules: Rules, name: str, demand: int) -> int:
    is_rare = name in rules.resources and rules.resources[name].rare
    if is_rare or not rules.market.open:
        return 0
    return selling_price(rules, name, demand) * rules.market.buying_percent // 100
