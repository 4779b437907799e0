"""Chooses which kinds of troops to raise, to counter the kinds that the enemy has."""

from collections import Counter
from collections.abc import Iterable
from math import ceil

from pbem.rulesets.eggplant.bots.strategist.purse import Purse
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import troops
from pbem.rulesets.eggplant.rules.troops import Element
from pbem.rulesets.eggplant.state import WILD

OPENING = 8  # until this turn, troops must be cheap to raise rather than cheap to keep
_FULL_SUPERIORITY = 5  # to 1
_TS_PER_CLASS = 7  # a host takes on one more class of troops for each
_TURNS_OF_SERVICE = 20
_LAND_CLASSES = ("F", "Eng", "Art", "Cv", "Rec")  # the most useful first
_PIKES = "Pikemen"


def can_raise(now: Situation, name: str, town: Place) -> bool:
    element, region = now.rules.troops.elements.get(name), now.regions[town]
    if not element or not now.me.may_buy(element) or now.me.habitat not in element.raised_by:
        return False
    if element.building and element.building not in region.buildings:
        return False
    if now.medium(town) == "land":
        return element.walks or (element.ship and region.coast)
    return now.medium(town) == "shore" or element.floats


def wanted(now: Situation, purse: Purse, town: Place) -> list[tuple[str, int]]:
    """Lists the special troops that the town should raise, as (name, number) pairs."""
    table = now.rules.troops
    own = [(stack.design, stack.count) for army in now.field_armies for stack in army.stacks]
    own += [(work.design, work.count) for work in now.me.queue if work.design]
    strengths = [(table.elements[d.element], troops.troop_strength(table, d) * n) for d, n in own]
    ours, theirs = _classes(strengths), _classes(_strongest_rival(now))
    total = sum(ts for _, ts in strengths)

    orders = []
    lacking = theirs["Cv"] // 2 + 1 - ours["Cv"] - ours["counters Cv"]
    if theirs["Cv"] and lacking > 0 and can_raise(now, _PIKES, town):
        orders.append((_PIKES, ceil(lacking / max(table.elements[_PIKES].ts, 1))))
    kinds = [] if now.me.habitat == "aquatic" else [*_LAND_CLASSES]
    if now.me.habitat == "aquatic" or theirs["Nav"]:
        kinds.append("Nav")
    if_unopposed = 4 if now.view.turn > OPENING else 1
    for kind in kinds[: 1 + total // _TS_PER_CLASS]:
        opposed = theirs[kind] + theirs[f"counters {kind}"]
        enough = _FULL_SUPERIORITY * opposed if opposed else if_unopposed
        budget = now.weights.arms_share * purse.upkeep / (3 if kind == "Rec" else 1)
        if ours[kind] < enough and (name := _cheapest(now, purse, town, kind, enough - ours[kind])):
            element = table.elements[name]
            affordable = max(int(budget / max(element.upkeep, 1) * element.ts), 1)
            if (count := ceil((min(enough, affordable) - ours[kind]) / element.ts)) > 0:
                orders.append((name, count))
                ours.update(dict.fromkeys(element.classes, count * element.ts))
    return orders


def _strongest_rival(now: Situation) -> list[tuple[Element, int]]:
    """Lists the troops in the strongest rival army seen, as (element, total strength)."""
    knows, elements = now.view.knows, now.rules.troops.elements
    seen = [*knows.armies, *(last.army for last in knows.out_of_sight)]
    rivals = [army for army in seen if army.owner not in (*WILD, *now.allies)]
    # An enemy's army counts double.
    army = max(rivals, key=lambda a: 2 * a.ts if a.owner in now.enemies else a.ts, default=None)
    return (
        [(elements[t.element], elements[t.element].ts * t.count) for t in army.troops]
        if army
        else []
    )


def _classes(strengths: Iterable[tuple[Element, int]]) -> Counter[str]:
    classes: Counter[str] = Counter()
    for element, ts in strengths:
        for kind in (*element.classes, *(f"counters {kind}" for kind in element.counters)):
            classes[kind] += ts
    return classes


def _cheapest(now: Situation, purse: Purse, town: Place, kind: str, ts: int) -> str:
    """Names the cheapest troops of class `kind` that the town can raise, or returns "".

    The cost includes buying and keeping enough troops to reach strength `ts`. Troops whose
    resources are in stock are preferred, even if they cost more.
    """
    prices = {}
    for name, element in now.rules.troops.elements.items():
        if kind not in element.classes or not element.ts or element.ship:
            continue
        if can_raise(now, name, town) and element.cost <= purse.cash:
            # The cost and upkeep of enough troops to reach strength `ts`.
            price = ceil(ts / element.ts) * (element.cost + _TURNS_OF_SERVICE * element.upkeep)
            # An element that belongs to several classes is slightly preferred.
            prices[name] = (not purse.has(element.resources), price / (9 + len(element.classes)))
    # An element whose resources are in stock comes first, even at a higher price.
    return min(prices, key=lambda name: prices[name], default="")
