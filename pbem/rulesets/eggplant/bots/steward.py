"""Decides how a bot spends: first on food, then defence, then production, then its wish list."""

from collections import Counter
from collections.abc import Mapping

from pbem.rulesets.eggplant.bots.mind import FIRST_GARRISON, GUARD, Mind
from pbem.rulesets.eggplant.orders.matching import first_unused
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.rules import FOOD, TOWN, troops
from pbem.rulesets.eggplant.rules.troops import Design

_ENOUGH_FOOD = 12
_VETERANS = "Veterans"
_SHIP = "Longship"  # it scouts the coasts, and claims as a pioneer does
# One of each wins a class superiority over any army that has none.
_ARMS = ("Bowmen", "Light Cavalry", "Light Artillery", "Miners")
_STUCK = ("needs_region", "needs_building", "needs_deposit", "needs_water", "needs_dry_land")


def wanted_buildings(mind: Mind) -> list[str]:
    """Lists the farms, mills, quarries and mines that the bot needs, most urgent first."""
    me, food = mind.me, mind.view.forecast.attributes.food
    coming = sum(work.what == "Farm" for work in me.queue)
    hungry = food.total + coming + me.stock.get(FOOD, 0) // 15 < _ENOUGH_FOOD
    staples = ("Lumber Mill", "Quarry", "Iron Mine")
    sources = 1 if mind.view.turn < 12 or mind.temperament.starts_wars else 2
    wanted = ["Farm"] * hungry + [name for name in staples if mind.buildings[name] < sources]
    return [name for name in wanted if name in mind.rules.buildings]


def mine_for(mind: Mind, place: Place) -> str:
    """Returns the building that would mine the region's known deposit, or "" if none can."""
    deposit, region = mind.view.knows.surveys.get(place), mind.regions[place]
    for name, building in mind.rules.buildings.items() if deposit else ():
        fits = building.deposit == deposit and region.terrain in mind.ground_for(name)
        if fits and name not in region.buildings:
            return name
    return ""


class Steward:
    def __init__(self, mind: Mind) -> None:
        self.mind, self.me, self.rules = mind, mind.me, mind.rules
        forecast, queue = mind.view.forecast, mind.me.queue
        owed = sum(work.owed for work in queue)
        self.cash = mind.me.treasury + forecast.income - forecast.upkeep - owed
        self.upkeep = forecast.upkeep + sum(
            troops.upkeep(self.rules.troops, work.design) * work.count
            for work in queue
            if work.design
        )
        self.stock = Counter(mind.me.stock)
        for work in queue:
            self.stock.subtract(
                {n: a * (work.count - work.ready) for n, a in work.resources.items()}
            )
        self.numbers = [*mind.me.armies, *(work.unit for work in queue), GUARD]
        self.sites = {(work.what, work.at) for work in queue}
        self.hiring = any(work.kind == "character" and not work.ready for work in queue)
        self.foot = mind.foot

    def run(self) -> None:
        self._sell_and_cancel()
        if not self.me.capital:
            town = self.rules.buildings[TOWN]
            if (
                self.me.may_buy(town)
                and not self.me.queue
                and self._afford(town.cost, town.resources)
            ):
                self.mind.say("BUILD Town")
            return
        sources = wanted_buildings(self.mind)
        if "Farm" in sources:
            self._build_somewhere("Farm")
        self._garrison_towns()
        self._hire_staff()
        self._raise_pioneers()
        if self._has_commander():
            self._raise_army()
        for name in sources:
            self._build_somewhere(name)
        for place in self.mind.view.land:
            if name := mine_for(self.mind, place):
                self._build(name, place)
        self._pursue_ambitions()

    def _sell_and_cancel(self) -> None:
        mind = self.mind
        for name, amount in self.me.stock.items():
            price = self.rules.resources[name].price if name in self.rules.resources else 0
            if price and (sold := min(amount, self.rules.settings.most_sales // price)):
                mind.say(f"SELL {sold} {name}")
                break
        forecast = mind.view.forecast
        for work in self.me.queue:
            stuck = work.held_up and work.held_up.code in _STUCK
            cannot_keep = work.design and forecast.upkeep * 10 > forecast.income * 9
            if (stuck or cannot_keep) and not work.ready:
                mind.say(f"CANCEL {work.id}")
        if mind.temperament.ruthless:
            self._cut_costs()

    def _cut_costs(self) -> None:
        mind, forecast = self.mind, self.mind.view.forecast
        if self.me.morale < 0 and not self.me.stock.get(FOOD):
            bare = [at for at in mind.view.land if not mind.regions[at].buildings]
            for place in bare[:2]:
                mind.say(f"ABANDON {place}")
        if mind.host and forecast.upkeep > forecast.income + self.me.treasury // 2:
            stack = max(mind.host.stacks, key=lambda stack: stack.count)
            mind.say(f'DISBAND {stack.count // 5 + 1} "{stack.design.name}" FROM {mind.host.id}')

    # Paying

    def _afford(self, cost: int, resources: Mapping[str, int]) -> bool:
        if cost > self.cash or any(self.stock[name] < n for name, n in resources.items()):
            return False
        self.cash -= cost
        self.stock.subtract(resources)
        return True

    def _build(self, name: str, place: Place) -> bool:
        building = self.rules.buildings.get(name)
        if not building or not self.me.may_buy(building):
            return False
        is_new = name not in self.mind.regions[place].buildings and (name, place) not in self.sites
        if not is_new or not self._afford(building.cost, building.resources):
            return False
        self.sites.add((name, place))
        self.mind.say(f"BUILD {name} AT {place}")
        return True

    def _build_somewhere(self, name: str) -> bool:
        ground, regions = self.mind.ground_for(name), self.mind.regions
        sites = [at for at in self.mind.view.land if regions[at].terrain in ground]
        sites.sort(key=lambda at: distance(at, self.me.capital))
        return any(self._build(name, place) for place in sites)

    def _hire(self, kind: str, most: int = 1) -> None:
        table, capital = self.rules.classes.get(kind), self.mind.regions[self.me.capital]
        if not table or not self.me.may_buy(table) or self.hiring or self.mind.hired(kind) >= most:
            return
        if table.building in ("", *capital.buildings) and self._afford(table.cost, table.resources):
            self.hiring = True
            self.mind.say(f"HIRE {kind} AT {self.me.capital}")

    def _recruit(self, design: Design, count: int, town: Place, into: str) -> None:
        rules = self.rules.troops
        element = rules.elements.get(design.element)
        if not element or not self.me.may_buy(element):
            return
        cost, resources = troops.money_cost(rules, design), troops.resource_cost(rules, design)
        raised = 0
        while raised < count and self._afford(cost, resources):
            raised += 1
        if raised:
            self.upkeep += raised * troops.upkeep(rules, design)
            army = f" INTO {into}" if into else ""
            self.mind.say(f'RECRUIT {raised} "{design.name}" AT {town}{army}')

    def _new_number(self, lowest: int = 1) -> str:
        self.numbers.append(first_unused("A", self.numbers, (f"A{n}" for n in range(1, lowest))))
        return self.numbers[-1]

    # People

    def _has_commander(self) -> bool:
        return any("Strategy" in character.skills for character in self.me.characters.values())

    def _hire_staff(self) -> None:
        mind = self.mind
        self._hire("Warlord", most=2 if mind.enemies else 1)
        if mind.view.turn < 25:
            self._hire("Explorer")
        neutral = any(
            not mind.regions[at].owner and self.me.talks.get(at, 0) is not None
            for at in mind.foreign_towns
        )
        leader = self.me.characters.get(self.me.leader)
        has_steward = bool(leader and leader.kind == "Leader")
        self._hire("Leader", most=1 + (neutral and has_steward))
        self._hire("Spy", most=mind.temperament.spies)

    # Troops

    def _room_for(self, design: Design, percent: int) -> int:
        allowed = self.mind.view.forecast.income * percent // 100 - self.upkeep
        return max(allowed // max(troops.upkeep(self.rules.troops, design), 1), 0)

    def _queued(self, into: str) -> int:
        return sum(work.count for work in self.me.queue if work.unit == into)

    def _garrison_towns(self) -> None:
        mind, capital = self.mind, self.me.capital
        foot = Design(self.foot, self.foot)
        roaming = [army for army in mind.threats if not mind.regions[army.at].ruin]
        near = sum(army.ts for army in roaming if distance(army.at, capital) <= 5)
        in_peace = 2 if mind.view.turn > 4 else 0
        wanted = max(near // 5, 7 if mind.enemies else in_peace)
        guard = self.me.armies.get(GUARD)
        if not guard or guard.at == capital:
            have = self._queued(GUARD) + sum(
                stack.count for stack in (guard.stacks if guard else ())
            )
            self._recruit(foot, min(wanted - have, self._room_for(foot, 95)), capital, GUARD)
        for town in mind.view.towns[1:] if mind.enemies else ():
            ordered = any(work.at == town.at and work.design for work in self.me.queue)
            if town.at not in mind.garrisons and not ordered and self._can_muster(town.at):
                count = min(self._room_for(foot, 90), 2)
                self._recruit(foot, count, town.at, self._new_number(FIRST_GARRISON))

    def _raise_pioneers(self) -> None:
        mind = self.mind
        waiting = any(work.kind == "troops" and work.unit != GUARD for work in self.me.queue)
        if len(mind.pioneers) < mind.temperament.pioneers and not waiting:
            self._recruit(Design(self.foot, self.foot), 1, self.me.capital, self._new_number())

    def _raise_army(self) -> None:
        mind, host = self.mind, self.mind.host
        percent = mind.temperament.war_percent if mind.enemies else mind.temperament.army_percent
        percent = min(percent, 10 + 5 * mind.view.turn)  # early on, grow the economy first
        town = self.me.capital
        if host and host.at in (own.at for own in mind.view.towns) and self._can_muster(host.at):
            town = host.at
        line = self._line_troops(town)
        room = self._room_for(line, percent)
        if room < 2 or self.cash < 2 * troops.money_cost(self.rules.troops, line):
            return
        waiting = [a.id for a in mind.columns if a.at == town]
        waiting += [
            w.unit
            for w in self.me.queue
            if w.design and w.count > 2 and w.at == town and w.unit != GUARD
        ]
        into = waiting[0] if waiting else self._new_number()
        stacks = [stack for army in mind.columns for stack in army.stacks]
        have = {*(s.design.element for s in stacks), *(w.what for w in self.me.queue)}
        if room + sum(stack.count for stack in stacks) >= 8 and self.me.habitat != "aquatic":
            for name in _ARMS[: 4 if mind.enemies else 3]:
                if name not in have and name in self.rules.troops.elements:
                    self._recruit(Design(name, name), 1, town, into)
        self._recruit(line, self._room_for(line, percent), town, into)

    def _can_muster(self, town: Place) -> bool:
        medium = self.rules.terrain[self.mind.regions[town].terrain].medium
        return medium != ("land" if self.me.habitat == "aquatic" else "water")

    def _line_troops(self, town: Place) -> Design:
        """Chooses the bot's main kind of troops, and writes a DESIGN order if one is needed."""
        buildings = self.mind.regions[town].buildings
        # Elite troops are preferred, because their upkeep is cheaper.
        if "War Academy" in buildings and self.mind.host and self.cash > 300_000:
            if _VETERANS in self.me.designs:
                return self.me.designs[_VETERANS]
            self.mind.say(f'DESIGN "{_VETERANS}" AS {self.foot} TROOPS Elite')
        heavy = self.rules.troops.elements.get("Heavy Infantry")
        if (
            self.stock["iron"] >= 12
            and self.me.habitat != "aquatic"
            and heavy
            and self.me.may_buy(heavy)
        ):
            return Design("Heavy Infantry", "Heavy Infantry")
        return Design(self.foot, self.foot)

    # Ambitions

    def _pursue_ambitions(self) -> None:
        """Buys the buildings and characters on the bot's wish list, then spends what is left."""
        mind, capital = self.mind, self.mind.regions[self.me.capital]
        for name in mind.temperament.ambitions:
            building = self.rules.buildings.get(name)
            if not building:
                self._hire(name)
            elif not self.me.may_buy(building):
                continue
            elif name == TOWN or (
                name not in capital.buildings and (name, self.me.capital) not in self.sites
            ):
                if not self._has_use_for(name) or any(
                    self.stock[n] < a for n, a in building.resources.items()
                ):
                    continue
                if not (
                    self._build_somewhere(name)
                    if name == TOWN
                    else self._build(name, self.me.capital)
                ):
                    # The bot saves up for this building, and buys nothing more.
                    return
        self._spend_the_surplus()

    def _has_use_for(self, name: str) -> bool:
        if name == "Mage Tower":
            return any(self.stock[fuel] > 3 for fuel in ("raw mana", "crystal", "blood slaves"))
        if name == "Barracks":
            return self.cash > 1_000_000
        return name != TOWN or not any(what == TOWN for what, _ in self.sites)

    def _spend_the_surplus(self) -> None:
        capital = self.me.capital
        level = self.mind.regions[capital].buildings.get("Sanctuary", 0)
        upgrade = self.rules.buildings["Sanctuary"].upgrade if level else None
        if (
            upgrade
            and 0 < level < upgrade.highest_level
            and ("Sanctuary", capital) not in self.sites
        ):
            resources = {name: n * (level + 1) for name, n in upgrade.resources.items()}
            if self._afford(upgrade.cost * (level + 1), resources):
                self.mind.say(f"UPGRADE Sanctuary AT {capital}")
        ports = [town.at for town in self.mind.view.towns if self.mind.regions[town.at].coast]
        if (
            ports
            and not self.mind.fleets
            and not self.me.queue
            and _SHIP in self.rules.troops.elements
        ):
            self._recruit(Design(_SHIP, _SHIP), 1, ports[0], self._new_number())
        for town in self.mind.view.towns if self.mind.enemies else ():
            self._build("Fort", town.at)
