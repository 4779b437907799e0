"""Works out what an offer is worth to the strategist bot. A town is worth 1."""

from math import inf

from pbem.rulesets.eggplant.bots.strategist.rivals import Rivals
from pbem.rulesets.eggplant.rules import FOOD
from pbem.rulesets.eggplant.state import Lot, Offer

NEVER = -inf
_MOST_USEFUL = 10  # of one kind of goods; more would only glut its market
_RESALE = 0.75  # of the first unit's price, as selling them lowers it
_FOOD_KEPT = 10
_MARKUP = 2  # over the selling price, on goods that it parts with
_REGION = 0.1
_CEDED_TOWN = 0.5  # it earns, but does not count towards victory


def worth_of_offer(rivals: Rivals, offer: Offer) -> float:
    is_shunned = rivals.is_faithless(offer.by) or offer.by == rivals.runaway
    if is_shunned and offer.asks != Lot():
        return NEVER
    worth = _gain(rivals, offer.gives) - _loss(rivals, offer.asks)
    if not offer.pact:
        return worth
    pact = (worth_of_alliance if offer.pact == "alliance" else worth_of_peace)(rivals, offer.by)
    # It pays only to end a war that it is losing, or it could be sold the same pact every turn.
    would_pay = offer.by in rivals.now.enemies and rivals.is_beating_us(offer.by)
    return worth + (pact if would_pay or offer.asks == Lot() else min(pact, 0))


def worth_of_peace(rivals: Rivals, rival: str) -> float:
    """Returns what peace with the rival is worth. It is negative if the bot prefers war."""
    now, worth = rivals.now, rivals.weights.peace_worth
    lead = now.view.domination
    if (lead and lead.faction == rival) or _must_take_a_town_from(rivals, rival):
        return NEVER
    if rival in now.enemies and rivals.is_beating_us(rival):
        return worth
    if rival == rivals.runaway or rivals.is_faithless(rival):
        return NEVER
    # The bot has a more important war to fight.
    if rivals.runaway or lead or any(map(rivals.is_beating_us, now.enemies)):
        return worth / 2
    if not rivals.towns[rival] or rivals.outmatches(rival):  # it has nothing to gain by war
        return worth / 10
    return -worth * (1 + rivals.grudge(rival))


def worth_of_alliance(rivals: Rivals, rival: str) -> float:
    """Returns how much the bot would value an alliance with the rival."""
    now = rivals.now
    is_suspect = rivals.is_faithless(rival) or rivals.lately(rival, "town", "theft", "killing")
    if rival == rivals.runaway or is_suspect or _must_take_a_town_from(rivals, rival):
        return NEVER
    lead, worth = now.view.domination, rivals.weights.peace_worth
    if lead and lead.faction != now.me.id and rivals.would_suit_as_ally(rival):
        return worth / 2
    # An ally sees everything that the bot has, so an alliance is usually a loss.
    return min(worth_of_peace(rivals, rival), 0) - worth


def _must_take_a_town_from(rivals: Rivals, rival: str) -> bool:
    """Whether the bot has no town left and this rival has at least one."""
    return rivals.now.is_homeless and rivals.towns[rival] > 0


def _gain(rivals: Rivals, lot: Lot) -> float:
    prices = rivals.now.view.prices
    goods = sum(
        prices[name].sell * min(amount, _MOST_USEFUL) * _RESALE
        for name, amount in lot.goods.items()
        if name in prices
    )
    towns = sum(_CEDED_TOWN for town in lot.land.values() if town)
    return (lot.money + goods) / rivals.weights.town_price + towns


def _loss(rivals: Rivals, lot: Lot) -> float:
    """Returns the cost to the bot of giving `lot` away.

    The cost is infinity if the bot cannot or will not part with something in `lot`.
    """
    now = rivals.now
    cost: float = lot.money
    for name, amount in lot.goods.items():
        spare = now.me.stock.get(name, 0) - (_FOOD_KEPT if name == FOOD else 0)
        if amount > spare or name not in now.view.prices:
            return inf
        usual = now.rules.market.prices.get(name, 0)
        cost += amount * max(now.view.prices[name].sell, usual) * _MARKUP
    is_bare = all(at in now.view.land and not now.regions[at].buildings for at in lot.land)
    if lot.money > now.me.treasury or not is_bare:
        return inf
    return cost / rivals.weights.town_price + _REGION * len(lot.land)
