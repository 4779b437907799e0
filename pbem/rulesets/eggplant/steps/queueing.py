"""Step 5. Carries out the orders that queue buildings, troops and characters."""

from collections import Counter

from pbem.core.errors import either
from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.factions.prerequisites import terrains_for
from pbem.rulesets.eggplant.orders.matching import look_up
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import TOWN, troops
from pbem.rulesets.eggplant.state import Faction, Region, Work
from pbem.rulesets.eggplant.turn import Turn

Production = orders.Build | orders.UpgradeBuilding | orders.Recruit | orders.Hire


def extend_queues(turn: Turn) -> None:
    kinds = (orders.Build, orders.UpgradeBuilding, orders.Recruit, orders.Hire)
    turn.obey(dict.fromkeys(kinds, _enqueue))


def _enqueue(turn: Turn, faction: Faction, order: Production) -> Reason | None:
    if len(faction.queue) >= turn.rules.economy.longest_queue:
        return because("queue_full", most=turn.rules.economy.longest_queue)
    leader = faction.characters.get(faction.leader)
    homeless = leader and not order.place and not faction.capital
    place = leader.at if leader and homeless else lookup.place_named(turn, faction, order.place)
    if isinstance(place, Reason):
        return place
    match order:
        case orders.Build():
            work = _building(turn, faction, order, place)
        case orders.UpgradeBuilding():
            work = _upgrade(turn, faction, order, place)
        case orders.Recruit():
            work = _troops(turn, faction, order, place)
        case orders.Hire():
            work = _character(turn, faction, order, place)
    if isinstance(work, Reason):
        return work
    faction.works_ordered += 1
    work.id = f"Q{faction.works_ordered}"
    faction.queue.append(work)
    turn.ordered_by[faction.id, work.id] = order
    return None


def _as_known(turn: Turn, faction: Faction, place: Place) -> Region:
    """Returns the region as the faction last saw it. If never seen, returns the real one."""
    seen = turn.land[faction.id].get(place) or faction.knows.regions.get(place)
    # The leader may be standing in a region that the faction has never seen.
    return seen or turn.regions[place]


def _level_after_queue(turn: Turn, faction: Faction, building: str, place: Place) -> int:
    """The level that a building will have once everything in the queue is built."""
    here = [work for work in faction.queue if work.at == place and work.kind == "building"]
    queued = {work.level for work in here if work.what == building}
    level = _as_known(turn, faction, place).buildings.get(building, 0)
    while level + 1 in queued:
        level += 1
    return level


def _building(turn: Turn, faction: Faction, order: orders.Build, place: Place) -> Work | Reason:
    name = look_up(order.building, turn.rules.buildings, "building")
    payer = lookup.own_town_named(turn, faction, order.payer) if order.payer else ""
    if isinstance(name, Reason):
        return name
    if isinstance(payer, Reason):
        return payer
    if not faction.may_buy(turn.rules.buildings[name]):
        return because("not_open_to_you", what=name)
    terrain = _as_known(turn, faction, place).terrain
    terrains = terrains_for(turn.rules, name, faction.habitat, faction.home_terrain)
    if terrain not in terrains:
        if name == TOWN:
            return because("cannot_live_there", place=place, terrain=terrain)
        return because(
            "wrong_terrain", building=name, place=place, terrain=terrain, needs=either(terrains)
        )
    if _level_after_queue(turn, faction, name, place):
        return because("already_there", building=name, place=place)
    building = turn.rules.buildings[name]
    return Work("", "building", name, place, building.cost, dict(building.resources), payer=payer)


def _upgrade(
    turn: Turn, faction: Faction, order: orders.UpgradeBuilding, place: Place
) -> Work | Reason:
    name = look_up(order.building, turn.rules.buildings, "building")
    if isinstance(name, Reason):
        return name
    level = _level_after_queue(turn, faction, name, place) + 1
    upgrade = turn.rules.buildings[name].upgrade
    if level == 1:
        return because("no_building_there", building=name, place=place)
    if not upgrade or level > upgrade.highest_level:
        return because("highest_level", building=name)
    resources = {resource: amount * level for resource, amount in upgrade.resources.items()}
    return Work("", "building", name, place, upgrade.cost * level, resources, level=level)


def _troops(turn: Turn, faction: Faction, order: orders.Recruit, place: Place) -> Work | Reason:
    design = forces.design_named(turn.rules, faction, order.design)
    # A design called All Stars comes first, so ALL is not in the grammar.
    wants_all = isinstance(design, Reason) and order.count == 1 and order.design.startswith("All ")
    if wants_all:
        design = forces.design_named(turn.rules, faction, order.design.removeprefix("All "))
    if isinstance(design, Reason):
        return design
    cost = troops.money_cost(turn.rules.troops, design)
    resources = troops.resource_cost(turn.rules.troops, design)
    count = _affordable(faction, cost, resources) if wants_all else order.count
    if not count:
        return because("cannot_afford_one", what=design.name)
    return Work(
        "",
        "troops",
        design.name,
        place,
        cost,
        resources,
        count,
        design=design,
        unit=order.into,
    )


def _affordable(faction: Faction, cost: int, resources: dict[str, int]) -> int:
    """Returns how many of an item the faction could afford, once its queue is paid for."""
    money, stock = faction.treasury, Counter(faction.stock)
    for work in faction.queue:
        unpaid = work.count - work.ready
        money -= work.owed
        stock.subtract({name: amount * unpaid for name, amount in work.resources.items()})
        stock.update(work.supplied)
    limits = [stock[name] // amount for name, amount in resources.items() if amount]
    return max(0, min(money // max(cost, 1), orders.MOST_RECRUITS, *limits))


def _character(turn: Turn, faction: Faction, order: orders.Hire, place: Place) -> Work | Reason:
    name = look_up(order.kind, turn.rules.classes, "class of character")
    if isinstance(name, Reason):
        return name
    if not faction.may_buy(turn.rules.classes[name]):
        return because("not_open_to_you", what=name)
    if order.number in lookup.character_numbers(turn, faction):
        return because("number_in_use", unit=order.number)
    number = order.number or lookup.unused_character_number(turn, faction)
    kind = turn.rules.classes[name]
    return Work("", "character", name, place, kind.cost, dict(kind.resources), unit=number)
