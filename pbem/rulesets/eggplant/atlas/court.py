"""Lists the faction-wide orders that the atlas offers: bargains, market orders and stances."""

from collections.abc import Iterator
from typing import get_args

from pbem.core.atlas import Option, words
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.atlas.trial import Trial, written
from pbem.rulesets.eggplant.state import Stance

# Each one traded moves the price, so goods are offered in lots, each with its own sum.
_LOTS = (1, 5, 20)


def options(trial: Trial) -> list[Option]:
    return [*_bargains(trial), *_sales(trial), *_purchases(trial), *_stances(trial)]


def _bargains(trial: Trial) -> Iterator[Option]:
    for offer in trial.view.faction.offers:
        if (cost := trial.cost_of(orders.Accept(offer.number))) is not None:
            yield Option(
                label=words("accept", offer=offer),
                order=f"ACCEPT {offer.number}",
                group=words("group_offers"),
                detail=words("accept_detail", offer=offer),
                cost=cost,
            )


def _sales(trial: Trial) -> Iterator[Option]:
    for name in trial.view.prices:
        in_store = trial.view.faction.stock.get(name, 0)
        for lot in (lot for lot in _LOTS if lot <= in_store):
            if cost := trial.cost_of(orders.Sell(lot, name)):
                label, order = words("sell", lot=lot, name=name), f"SELL {lot} {written(name)}"
                yield Option(label=label, order=order, group=words("group_sell"), cost=cost)


def _purchases(trial: Trial) -> Iterator[Option]:
    for name in (name for name, price in trial.view.prices.items() if price.buy):
        for lot in _LOTS:
            if cost := trial.cost_of(orders.Buy(lot, name)):
                label, order = words("buy", lot=lot, name=name), f"BUY {lot} {written(name)}"
                yield Option(label=label, order=order, group=words("group_buy"), cost=cost)


def _stances(trial: Trial) -> Iterator[Option]:
    for rival in trial.view.digest().acquaintances:
        for stance in (stance for stance in get_args(Stance) if stance != rival.my_stance):
            if trial.cost_of(orders.Declare(rival.id, stance)) is not None:
                yield Option(
                    label=words("declare", name=rival.name, stance=stance),
                    order=f"DECLARE {rival.id} {stance.upper()}",
                    group=words("group_stances"),
                    detail=words("declare_detail", rival=rival),
                )
