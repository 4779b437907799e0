"""Tracks the money and goods that the bot has left, and writes orders to spend them."""

from collections import Counter
from collections.abc import Mapping

from msgspec import structs

from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.factions import harvest
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import troops
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.rules.troops import Design

_TURNS_TO_SPEND_SAVINGS = 10


def means(now: Situation) -> int:
    """Estimates how much money the bot can spend each turn."""
    forecast, prices = now.view.forecast, now.view.prices
    goods = harvest.expected(forecast.attributes, 1)
    sales = sum(prices[name].sell * amount for name, amount in goods.items() if name in prices)
    return forecast.income + sales // 2 + now.me.treasury // _TURNS_TO_SPEND_SAVINGS


class Purse:
    def __init__(self, now: Situation) -> None:
        self.now = now
        forecast, rules = now.view.forecast, now.rules.troops
        self.income, self.upkeep = means(now), forecast.upkeep
        self.cash = now.me.treasury + forecast.income - forecast.upkeep - now.pledged
        self.cash -= 2 * max(forecast.upkeep - forecast.income, 0)  # or troops would desert
        self.stock = Counter(now.me.stock)
        self._limits = {town.at: town.limits.army for town in now.view.towns}
        self._sites = {(work.what, work.at) for work in now.me.queue}
        self._designs = set(now.me.designs)
        self._hiring = False
        for work in now.me.queue:
            unpaid = work.count - work.ready
            self.cash -= work.owed
            self.stock.subtract({name: n * unpaid for name, n in work.resources.items()})
            self.stock.update(work.supplied)
            self._hiring |= work.kind == "character" and not work.ready
            if work.design:
                self.upkeep += troops.upkeep(rules, work.design) * work.count

    def has(self, resources: Mapping[str, int]) -> bool:
        return all(self.stock[name] >= amount for name, amount in resources.items())

    def pay(self, cost: int, resources: Mapping[str, int], credit: int = 0) -> bool:
        """Sets aside the money and resources for a purchase. Returns whether there was enough."""
        # `credit` is how much of the cost may be paid in later turns.
        if cost > self.cash + credit or not self.has(resources):
            return False
        self.cash -= cost
        self.stock.subtract(resources)
        return True

    def build(self, name: str, place: Place, credit: int = 0) -> bool:
        building = self.now.rules.buildings.get(name)
        if (
            not building
            or not self.now.me.may_buy(building)
            or name in self.now.regions[place].buildings
            or (name, place) in self._sites
        ):
            return False
        if not self.pay(building.cost, building.resources, credit):
            return False
        self._sites.add((name, place))
        self.now.buildings[name] += 1
        self.now.say(f"BUILD {name} AT {place}")
        return True

    def stands(self, building: str, town: Place) -> bool:
        """Whether the building stands in the town, or is queued there and fully paid for."""
        return building in self.now.regions[town].buildings or any(
            work.what == building and work.at == town and work.ready for work in self.now.me.queue
        )

    def hire(self, kind: str, most: int) -> None:
        now = self.now
        table = now.rules.classes.get(kind)
        if not table or not now.me.may_buy(table) or self._hiring or now.staff(kind) >= most:
            return
        for town in now.towns[:1] if table.capital_only else now.towns:
            is_dry = now.me.habitat != "land" or now.medium(town) != "water"
            if is_dry and (not table.building or self.stands(table.building, town)):
                if self.pay(table.cost, table.resources):
                    self._hiring = True
                    now.say(f"HIRE {kind} AT {town}")
                return

    def recruit(self, design: Design, most: int, town: Place, into: str, share: float) -> int:
        """Orders up to `most` elements of a design, and returns how many it ordered.

        Total upkeep is kept within `share` of the bot's income.
        """
        rules = self.now.rules.troops
        sees_at_night = TraitName.NIGHT_VISION in self.now.me.traits  # which costs more
        raised = structs.replace(design, features=(troops.NIGHT,) * sees_at_night)
        cost, upkeep = troops.money_cost(rules, raised), troops.upkeep(rules, raised)
        resources = troops.resource_cost(rules, design)
        count = 0
        while (
            count < most
            and self.upkeep + upkeep <= self.income * share
            and min(cost, self.now.rules.economy.army_limit) <= self._limits[town]
            and self.pay(cost, resources)
        ):
            count += 1
            self.upkeep += upkeep
            self._limits[town] -= cost
        if count:
            if design.name != design.element and design.name not in self._designs:
                self._designs.add(design.name)
                grades = f"TROOPS {design.troops} EQUIPMENT {design.equipment}"
                self.now.say(f'DESIGN "{design.name}" AS {design.element} {grades}')
            self.now.say(f'RECRUIT {count} "{design.name}" AT {town} INTO {into}')
        return count
