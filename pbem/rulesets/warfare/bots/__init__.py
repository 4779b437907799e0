"""Bots that build cities, keep their power high, and fight when the odds are good."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from msgspec import structs

from pbem.core.dice import Dice
from pbem.rulesets.warfare import figures
from pbem.rulesets.warfare.bots.tactics import Tactics
from pbem.rulesets.warfare.land import City, Land, Square, Unit, as_text
from pbem.rulesets.warfare.rules import PAID_FROM, Fund, Quality, Thing
from pbem.rulesets.warfare.view import View

ALARM = 3  # an enemy army this near a city is a threat


class Temperament(NamedTuple):
    power_per_turn: float  # how fast it wants its military power to grow
    turns_per_army: int  # how many turns pass before it wants one more army
    priests: int
    daring: float  # the lowest chance at which it attacks an army

    def play(self, view: View, dice: Dice) -> str:
        if view.nations[view.player].fell_to:
            return ""
        plan = Plan(view, self, dice)
        plan.defend()
        plan.found_city()
        plan.grow_power()
        plan.muster()
        plan.raise_monuments()
        powers = figures.powers(view.rules, plan.ledger, plan.cities)
        tactics = Tactics(view, powers, self.daring, plan.sites, dice("march"))
        return "\n".join([*plan.allocations(), *plan.lines, *tactics.orders()])


# Games without the setting `bots_campaign` keep these, which seldom go near a capital.
CAUTIOUS = {
    "steward": Temperament(power_per_turn=0.9, turns_per_army=12, priests=1, daring=0.5),
    "conqueror": Temperament(power_per_turn=1.0, turns_per_army=5, priests=0, daring=0.4),
    "missionary": Temperament(power_per_turn=0.7, turns_per_army=24, priests=3, daring=0.5),
}
CAMPAIGNING = {
    "steward": Temperament(power_per_turn=1.0, turns_per_army=3, priests=1, daring=0.5),
    "conqueror": Temperament(power_per_turn=1.0, turns_per_army=2, priests=0, daring=0.4),
    "missionary": Temperament(power_per_turn=0.9, turns_per_army=3, priests=3, daring=0.5),
}


def _play(name: str, view: View, dice: Dice) -> str:
    temperaments = CAMPAIGNING if view.rules.settings.bots_campaign else CAUTIOUS
    return temperaments[name].play(view, dice)


BOTS = {name: partial(_play, name) for name in CAUTIOUS}


class Plan:
    """A bot's spending plan for this turn: what it buys, and the points that it will have left."""

    def __init__(self, view: View, temperament: Temperament, dice: Dice) -> None:
        self.view, self.rules, self.temperament = view, view.rules, temperament
        self.stream = dice("sites")
        self.land = land = Land(view.chart)
        self.ledger = structs.replace(view.ledger)
        self.cities = land.cities(view.player)
        self.units = Counter(unit.kind for unit in land.units(view.player))
        self.enemies = [unit for unit in land.units() if unit.owner != view.player]
        self.allocated: Counter[Fund] = Counter()
        self.raised: list[Quality] = []
        self.sites: list[Square] = []
        self.lines: list[str] = []

    def allocations(self) -> list[str]:
        return [f"ALLOCATE {points} TO {fund}" for fund, points in self.allocated.items() if points]

    def _allocate(self, fund: Fund, points: int) -> None:
        self.ledger.unallocated -= points
        self.ledger.add(fund, points)
        self.allocated[fund] += points

    def _buy(self, thing: Thing, at: Square, *, keep: int = 0) -> bool:
        """Writes a BUILD order and deducts the price, if it can. Returns whether it did.

        At least `keep` points must be left over.
        """
        fund, price = PAID_FROM[thing], self.rules.prices.of(thing)
        # Any shortfall in the fund is made up from the unallocated points.
        short = max(price + keep - self.ledger.of(fund), 0)
        if short > self.ledger.unallocated or at in self.sites:
            return False
        self._allocate(fund, short)
        self.ledger.add(fund, -price)
        self.sites.append(at)
        self.lines.append(f"BUILD {thing} AT {as_text(at)}")
        return True

    def _distance_to(self, at: Square, enemies: list[Unit] | list[City]) -> int:
        """The distance to the nearest of `enemies`, or the map's width if there are none."""
        return min((self.land.distance(at, e.at) for e in enemies), default=self.view.chart.width)

    def defend(self) -> None:
        """Builds forts in threatened cities, and raises an army if the bot is outnumbered."""
        armies = [unit for unit in self.enemies if unit.kind == "army"]
        for city in self.cities:
            # Building comes before attacks, so a fort can wait until the enemy is this close.
            if city.kind == "city" and self._distance_to(city.at, armies) == 1:
                self._buy("fort", city.at, keep=self.ledger.warfare // 2)
        threats = [army for army in armies if self._distance_to(army.at, self.cities) <= ALARM]
        if len(threats) > self.units["army"]:
            self._raise_unit("army", threats, keep=self.ledger.warfare * 3 // 4)

    def _raise_unit(self, kind: Thing, towards: list[Unit] | list[City], keep: int) -> None:
        sites = [at for at in self.stream.shuffled(self.view.muster_sites) if at not in self.sites]
        if sites:
            self._buy(kind, min(sites, key=lambda at: self._distance_to(at, towards)), keep=keep)

    def found_city(self) -> None:
        """Orders a new city, on a site near the capital and away from enemies."""
        capital = next(city.at for city in self.cities if city.kind == "capital")
        spacing = self.rules.founding.distance

        def drawbacks(at: Square) -> int:
            # Evenly spaced sites leave room for more cities.
            off_lattice = sum((a - b) % spacing > 0 for a, b in zip(at, capital, strict=True))
            exposure = max(ALARM + 1 - self._distance_to(at, self.enemies), 0)
            return self.land.distance(at, capital) + 2 * off_lattice + 3 * exposure

        sites = [at for at in self.view.city_sites if self._distance_to(at, self.enemies) > 1]
        if sites and self.rules.founding.per_turn:
            self._buy("city", min(self.stream.shuffled(sites), key=drawbacks))

    def grow_power(self) -> None:
        rules, ledger = self.rules, self.ledger
        wanted = min(2 + self.view.turn * self.temperament.power_per_turn, rules.power.highest)
        if self.view.turn + 1 == rules.settings.last_turn:
            return
        while ledger.unallocated and figures.powers(rules, ledger, ()).military < wanted:
            # Power is warfare times spirit, so spend on the one that raises it more.
            spirit = ledger.health + ledger.nationalism
            worth_it = rules.power.base + ledger.warfare >= rules.qualities.price * spirit
            if not (worth_it and (self._raise("nationalism") or self._raise("health"))):
                self._allocate("warfare", min(ledger.unallocated, rules.qualities.price))

    def _raise(self, quality: Quality) -> bool:
        table, ledger = self.rules.qualities, self.ledger
        possible = ledger.unallocated >= table.price and ledger.of(quality) < table.highest
        if not possible or quality in self.raised:
            return False
        ledger.unallocated -= table.price
        ledger.add(quality, 1)
        self.raised.append(quality)
        self.lines.append(f"RAISE {quality}")
        return True

    def muster(self) -> None:
        """Orders one more army and one more priest, if the bot wants them and can afford them."""
        if self.view.turn + ALARM >= self.rules.settings.last_turn:
            return
        prey = [city for city in self.land.cities() if city.owner != self.view.player]
        # The funds are kept as they are, because spending them would lower the bot's power.
        if self.units["army"] <= self.view.turn // self.temperament.turns_per_army:
            self._raise_unit("army", prey, keep=self.ledger.warfare)
        # Monuments make priests persuasive, so those come first.
        if self.units["priest"] < min(self.temperament.priests, figures.monuments(self.cities)):
            self._raise_unit("priest", prey, keep=self.ledger.culture)

    def raise_monuments(self) -> None:
        """Builds monuments in cities that are far from enemies.

        If the unspent points could still buy a monument, they are all allocated to the "warfare"
        fund.
        """
        regular = [city.at for city in self.cities if city.kind == "city"]
        for at in sorted(regular, key=lambda at: -self._distance_to(at, self.enemies)):
            # A monument cannot be fortified, so it must be far from enemies.
            if self._distance_to(at, self.enemies) >= ALARM:
                self._buy("monument", at)
        # No safe city is left for another monument, so the spare points go to warfare.
        if self.ledger.unallocated >= self.rules.prices.monument:
            self._allocate("warfare", self.ledger.unallocated)
