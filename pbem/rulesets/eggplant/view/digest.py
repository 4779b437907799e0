"""Works out the totals and warnings for a report, from the player's view."""

from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from msgspec import msgpack

from pbem.core.dice import Dice
from pbem.core.events import Event, Reason
from pbem.rulesets.eggplant.events.economy import Hired
from pbem.rulesets.eggplant.events.intrigue import Sneaked
from pbem.rulesets.eggplant.factions import harvest
from pbem.rulesets.eggplant.factions.prerequisites import terrains_for, what_it_lacks
from pbem.rulesets.eggplant.places import Place, around, distance, map_order
from pbem.rulesets.eggplant.rules import FOOD, troops
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import (
    GARRISON,
    WILD,
    Character,
    Faction,
    Region,
    State,
    Work,
)
from pbem.rulesets.eggplant.turn import Turn
from pbem.rulesets.eggplant.view.news import Host, News, as_hosts
from pbem.rulesets.eggplant.view.reach import reach
from pbem.rulesets.eggplant.view.records import Facts, OwnTown, Rival

_WARNING_DISTANCE = 2
_PREREQUISITES = ("needs_region", "needs_building", "needs_deposit", "needs_level", "needs_capital")


class Threat(NamedTuple):
    host: Host
    town: OwnTown
    distance: int


class Line(NamedTuple):
    cause: Reason
    money: int
    goods: dict[str, int]


class Price(NamedTuple):
    design: Design
    ts: int
    money: int
    goods: dict[str, int]
    upkeep: int
    buildings: list[str]


@cache
def _roles_in(kind: type[Event]) -> list[str]:
    """Lists the fields of an event type that name the character who acted, such as "teacher"."""
    roles = () if kind in (Hired, Sneaked) else ("character", "unit", "asker", "teacher")
    return [role for role in roles if hasattr(kind, role)]


class Digest:
    wild = WILD

    def __init__(self, view: Facts) -> None:
        self._view = view
        self._me = view.faction

    @property
    def hunger_chance(self) -> int:
        """Returns the chance, in percent, that the faction runs out of food next turn."""
        return harvest.percent_over(
            self._view.forecast.attributes.food.total + self._me.stock.get(FOOD, 0)
        )

    @cached_property
    def enemies(self) -> set[str]:
        return {r.id for r in self._view.rivals if "enemy" in (r.my_stance, r.their_stance)}

    @cached_property
    def allies(self) -> set[str]:
        return {r.id for r in self._view.rivals if r.my_stance == r.their_stance == "ally"}

    @cached_property
    def at_peace(self) -> set[str]:
        return {rival.id for rival in self._view.rivals} - self.enemies

    @cached_property
    def news(self) -> News:
        return News(self._view, self.allies, [rival.id for rival in self.acquaintances])

    @cached_property
    def hosts(self) -> list[Host]:
        """The foreign armies in sight, grouped by owner and region, with enemies first."""
        hosts = as_hosts(self._view.knows.armies)
        return sorted(hosts, key=lambda h: (h.owner not in self.enemies, h.owner, map_order(h.at)))

    def _may_attack(self, host: Host) -> bool:
        """Whether these foreign armies might attack the player."""
        if host.owner in WILD:
            # Garrisons and the guards of ruins never move.
            return host.owner != GARRISON and not self._view.knows.regions[host.at].ruin
        return host.owner in self.enemies and host.ts > 0

    @property
    def threats(self) -> Iterator[Threat]:
        """Yields a Threat for each group of hostile armies near one of the faction's towns."""
        for host in filter(self._may_attack, self.hosts if self._view.towns else ()):
            town = min(self._view.towns, key=lambda town: distance(town.at, host.at))
            if distance(town.at, host.at) <= _WARNING_DISTANCE:
                yield Threat(host, town, distance(town.at, host.at))

    @cached_property
    def within_reach(self) -> list[tuple[Host, list[OwnTown]]]:
        """Pairs each visible enemy with the player's towns that the enemy can reach next turn."""
        found, goals = [], {town.at for town in self._view.towns}
        for host in self.hosts:
            if host.owner in self.enemies and self._may_attack(host):
                places = {at for army in host.armies for at in reach(self._view, army, goals)}
                if towns := [town for town in self._view.towns if town.at in places]:
                    found.append((host, towns))
        return found

    def holdup(self, work: Work) -> Reason | None:
        """Returns why a queued item cannot go ahead now, or None if it can."""
        # `held_up` was set in step 5 and may be stale: land may have been claimed since.
        view, reason = self._view, work.held_up
        if reason and reason.code in _PREREQUISITES and work.at in view.land:
            return what_it_lacks(self._own_land, self._own_land.factions[0], work)
        if reason and reason.code == "short_of_resource":
            in_store = self._me.stock.get(str(reason.facts["what"]), 0)
            missing = int(reason.facts["amount"]) - in_store
            return Reason(reason.code, reason.facts | {"amount": missing}) if missing > 0 else None
        return None if reason and reason.code == "needs_a_town" and view.towns else reason

    @cached_property
    def _own_land(self) -> Turn:
        view = self._view
        me = msgpack.decode(msgpack.encode(self._me), type=Faction)
        me.knows = view.knows
        land = {at: view.knows.regions[at] for at in view.land}
        state = State(view.rules, view.width, view.height, land, {me.id: me})
        return Turn(state, {}, Dice(b"never rolled"))

    @cached_property
    def idle(self) -> list[Character]:
        """Lists the characters who did nothing this turn, have no orders and are with no army."""
        busy = {
            getattr(event, role) for event in self._view.events for role in _roles_in(type(event))
        }
        busy |= {order.who for order in self._me.kept_orders}
        free = (c for c in self._me.characters.values() if not (c.route or c.goal or c.agenda))
        return [c for c in free if not (c.id in busy or c.army)]

    @property
    def waiting(self) -> list[str]:
        """Returns the ids of armies that have no orders and are outside the faction's towns."""
        towns = {town.at for town in self._view.towns}
        armies = self._me.armies.values()
        free = (a for a in armies if not (a.route or a.goal or a.agenda))
        return [a.id for a in free if not (a.intent or a.supports or a.at in towns)]

    @cached_property
    def ledger(self) -> list[Line]:
        """The turn's gains and losses, added up into one line for each cause."""
        lines: dict[tuple[object, ...], Line] = {}
        for booked in self._view.ledger:
            key = booked.cause.code, *booked.cause.facts.items()
            before = lines.get(key, Line(booked.cause, 0, {}))
            goods = before.goods | {n: before.goods.get(n, 0) + a for n, a in booked.goods.items()}
            moved = {name: amount for name, amount in goods.items() if amount}
            lines[key] = Line(booked.cause, before.money + booked.money, moved)
        return [line for line in lines.values() if line.money or line.goods]

    @property
    def queue_owes(self) -> int:
        return sum(work.owed for work in self._me.queue)

    @property
    def land(self) -> dict[str, dict[Place, Region]]:
        return self._by_terrain(set(self._view.land))

    @property
    def frontier(self) -> dict[str, dict[Place, Region]]:
        """Returns the unowned regions that border the faction's land and are worth claiming.

        The regions are grouped by terrain.
        """
        known = self._view.knows.regions
        beside = {at for own in self._view.land for at in around(own)} & known.keys()
        # A region is worth claiming if it suits a productive building, such as a Farm.
        free = {at for at in beside if not known[at].owner and self.sites[known[at].terrain]}
        return self._by_terrain(free)

    @cached_property
    def building_sites(self) -> dict[tuple[str, ...], list[Place]]:
        """Lists where the faction could add a productive building, such as a Farm.

        The places are grouped by what they suit: {("Farm",): ["12,7", "12,8"]}.
        """
        return self._by_use(self.land)

    @cached_property
    def claims(self) -> dict[tuple[str, ...], list[Place]]:
        return self._by_use(self.frontier)

    def _by_use(self, lands: dict[str, dict[Place, Region]]) -> dict[tuple[str, ...], list[Place]]:
        """Groups regions by the buildings that could be added to them."""
        queued = {(work.at, work.what) for work in self._me.queue}
        found: dict[tuple[str, ...], list[Place]] = {}
        for terrain, regions in lands.items():
            sites = self.sites[terrain]
            for at, region in regions.items():
                uses = [n for n in sites if n not in region.buildings and (at, n) not in queued]
                if uses:
                    found.setdefault(tuple(uses), []).append(at)
        home = self._me.capital or next(iter(self._view.land), "")
        return {uses: sorted(ats, key=partial(distance, home)) for uses, ats in found.items()}

    @property
    def unworked_deposits(self) -> dict[Place, str]:
        buildings, known = self._view.rules.buildings, self._view.knows.regions
        return {
            at: deposit
            for at, deposit in self._view.knows.surveys.items()
            if deposit
            if at not in self._view.land
            or all(buildings[name].deposit != deposit for name in known[at].buildings)
        }

    @property
    def unworked_by_goods(self) -> dict[str, list[Place]]:
        found: dict[str, list[Place]] = {}
        for at, deposit in self.unworked_deposits.items():
            found.setdefault(deposit, []).append(at)
        return found

    @property
    def foreign_towns(self) -> dict[str, list[Place]]:
        """Groups the known foreign towns by owner. Neutral towns are listed under ""."""
        found: dict[str, list[Place]] = {}
        for at, region in self.landmarks:
            if region.town and region.owner != self._me.id:
                found.setdefault(region.owner, []).append(at)
        return found

    @property
    def ruins(self) -> list[Place]:
        return [at for at, region in self.landmarks if region.ruin]

    def _by_terrain(self, places: set[Place]) -> dict[str, dict[Place, Region]]:
        grouped: dict[str, dict[Place, Region]] = {name: {} for name in self._view.rules.terrain}
        for at in sorted(places, key=map_order):
            region = self._view.knows.regions[at]
            grouped[region.terrain][at] = region
        return {name: regions for name, regions in grouped.items() if regions}

    @cached_property
    def sites(self) -> dict[str, list[str]]:
        """Maps each terrain to the productive buildings that the faction can build on it.

        It leaves out buildings that need a deposit, or that can stand on any terrain.
        """
        rules, me = self._view.rules, self._me
        found: dict[str, list[str]] = {name: [] for name in rules.terrain}
        for name, building in rules.buildings.items():
            is_source = building.produces and building.terrains and not building.deposit
            if is_source and me.may_buy(building):
                for terrain in terrains_for(rules, name, me.habitat, me.home_terrain):
                    found[terrain].append(name)
        return found

    @property
    def first_claim(self) -> tuple[str, str] | None:
        """Suggests how a new player could claim a first region: which troops, and which move.

        For example, ("Pikemen", "TO 12,7").
        """
        rules, me = self._view.rules, self._me
        if not me.capital:
            return None
        home = self._view.knows.regions[me.capital]
        wet = me.habitat == "aquatic" or rules.terrain[home.terrain].medium == "water"
        costs = {
            name: element.cost
            for name, element in rules.troops.elements.items()
            if me.may_buy(element)
            if me.habitat in element.raised_by and element.ts and element.floats == wet
            if not (element.resources or element.building or element.ship or element.support)
        }
        ways = [
            f"TO {at}"
            for terrain, regions in self.frontier.items()
            if (rules.terrain[terrain].medium == "water") == wet
            for at, region in regions.items()
            if not (region.town or region.ruin)
        ]
        ways += home.tunnels  # underground, nothing next door is in sight
        return (min(costs, key=costs.__getitem__), ways[0]) if costs and ways else None

    @cached_property
    def landmarks(self) -> list[tuple[Place, Region]]:
        """Lists the known ruins, and the known towns that the faction does not own.

        The nearest to the capital come first.
        """
        known = self._view.knows.regions
        found = [
            (at, region)
            for at, region in known.items()
            if region.ruin or (region.town and region.owner != self._me.id)
        ]
        home = self._me.capital or next(iter(known), "")
        return sorted(found, key=lambda item: (distance(home, item[0]), map_order(item[0])))

    @property
    def caves(self) -> list[Place]:
        mouths = (at for at, region in self._view.knows.regions.items() if region.cave)
        return sorted({at.removesuffix("u") for at in mouths}, key=map_order)

    @property
    def tunnels(self) -> list[tuple[Place, Region]]:
        """Lists the regions that have tunnels and contain one of the faction's units."""
        places = {a.at for a in self._me.armies.values()}
        places |= {c.at for c in self._me.characters.values()}
        known = self._view.knows.regions
        return [(at, known[at]) for at in sorted(places, key=map_order) if known[at].tunnels]

    @cached_property
    def acquaintances(self) -> list[Rival]:
        knows = self._view.knows
        met = {region.owner for region in knows.regions.values()}
        met |= {army.owner for army in knows.armies} | {c.owner for c in knows.characters}
        return [
            rival
            for rival in self._view.rivals
            if not rival.destroyed
            and (rival.id in met or not rival.my_stance == rival.their_stance == "neutral")
        ]

    @property
    def partners(self) -> list[Rival]:
        """Lists the surviving rivals with whom the faction has had dealings or made peace."""
        dealt_with = {*self._me.accounts, *self._me.peace_until}
        return [r for r in self._view.rivals if r.id in dealt_with and not r.destroyed]

    @cached_property
    def strangers(self) -> list[str]:
        met = {rival.id for rival in self.acquaintances}
        return [r.id for r in self._view.rivals if not (r.destroyed or r.id in met)]

    @property
    def prices(self) -> list[Price]:
        rules = self._view.rules.troops
        return [
            Price(
                design,
                troops.troop_strength(rules, design),
                troops.money_cost(rules, design),
                troops.resource_cost(rules, design),
                troops.upkeep(rules, design),
                troops.buildings_needed(rules, design),
            )
            for design in self._me.designs.values()
        ]
