"""Carries out SELL and then BUY orders (house rules). This is step 2, after income."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.factions.prices import buying_price, selling_price
from pbem.rulesets.eggplant.orders.matching import look_up
from pbem.rulesets.eggplant.state import Faction
from pbem.rulesets.eggplant.turn import Turn


def trade(turn: Turn, faction: Faction) -> None:
    """Carries out the faction's SELL orders, and then its BUY orders."""
    before = faction.treasury
    for sale in turn.take(faction, orders.Sell):
        if reason := _sell(turn, faction, sale, earned=faction.treasury - before):
            turn.fail(faction.id, sale, reason)
    for purchase in turn.take(faction, orders.Buy):
        if reason := _buy(turn, faction, purchase):
            turn.fail(faction.id, purchase, reason)
    # Prices move part of the way back to their usual level.
    kept = 100 - turn.rules.market.recovery_percent
    eased = {name: int(steps * kept / 100) for name, steps in faction.demand.items()}
    faction.demand = {name: steps for name, steps in eased.items() if steps}


def _sell(turn: Turn, faction: Faction, order: orders.Sell, earned: int) -> Reason | None:
    name = look_up(order.goods, turn.rules.goods, "resource")
    if isinstance(name, Reason):
        return name
    if not selling_price(turn.rules, name, 0):
        return because("no_buyers", what=name)
    in_store = faction.stock.get(name, 0)
    offered = min(order.amount or in_store, in_store)
    if turn.rules.market.open:
        sold, money = _sell_at_falling_prices(turn, faction, name, offered)
        unsold = because("no_more_buyers", sold=sold, what=name)
    else:
        price, most = selling_price(turn.rules, name, 0), turn.rules.settings.most_sales
        sold = min(offered, (most - earned) // price)
        money, unsold = sold * price, because("market_full", sold=sold, money=most)
    turn.book(faction, because("sale"), money, {name: -sold})
    if sold < offered and (order.amount or not sold):  # ALL is as much as will sell
        return unsold
    if not sold:
        return because("none_in_store", what=name)
    return because("only_so_many", amount=sold, what=name) if sold < (order.amount or 0) else None


def _sell_at_falling_prices(turn: Turn, faction: Faction, name: str, most: int) -> tuple[int, int]:
    """Sells up to `most` units of a good. Returns (units sold, money earned).

    Each sale lowers the demand, so the price falls as more are sold.
    """
    sold = money = 0
    demand = faction.demand.get(name, 0)
    while sold < most and (price := selling_price(turn.rules, name, demand - sold)):
        sold, money = sold + 1, money + price
    faction.demand[name] = demand - sold
    return sold, money


def _buy(turn: Turn, faction: Faction, order: orders.Buy) -> Reason | None:
    name = look_up(order.goods, turn.rules.goods, "resource")
    if isinstance(name, Reason):
        return name
    if not buying_price(turn.rules, name, 0):
        return because("no_sellers", what=name)
    bought = money = 0
    demand = faction.demand.get(name, 0)
    while order.amount is None or bought < order.amount:
        price = buying_price(turn.rules, name, demand + bought)
        if not price or money + price > faction.treasury:
            break
        bought, money = bought + 1, money + price
    faction.demand[name] = demand + bought
    turn.book(faction, because("purchase"), -money, {name: bought})
    is_short = bought < (order.amount or 1)  # ALL is as much as can be paid for
    return because("can_afford", amount=bought, what=name) if is_short else None
