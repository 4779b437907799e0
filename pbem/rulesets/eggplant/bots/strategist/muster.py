"""Decides which troops to raise and where: garrisons, pioneers, ships and field armies."""

from math import ceil

from pbem.rulesets.eggplant.bots.strategist import arms, market, odds
from pbem.rulesets.eggplant.bots.strategist.fleets import TRANSPORT
from pbem.rulesets.eggplant.bots.strategist.purse import Purse
from pbem.rulesets.eggplant.bots.strategist.situation import (
    A_MARCH,
    ACADEMY,
    FIRST_GARRISON,
    FIRST_PIONEER,
    SCOUT_BOAT,
    Situation,
)
from pbem.rulesets.eggplant.orders.matching import unit_number
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.rules import troops
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import Stack

_ALL_INCOME = 0.9
_FOR_ARMS = 0.2  # a further share of its income, that only troops with a class may cost
_BOAT = "Boat"
_TURNS_FOR_BOATS = (8, 16, 28)
_MANY = 100
_FLIERS = "Flying Cavalry"


def _foot(now: Situation, town: Place) -> Design | None:
    """Returns the design of the basic troops that the town can raise to defend itself, or None."""
    for name in ("Medium Infantry", "Aquatic Warriors", "Amphibious Warriors", TRANSPORT):
        if arms.can_raise(now, name, town):
            return Design(name, name)
    return None


def _queued_at(now: Situation, town: Place) -> list[Stack]:
    return [Stack(w.design, w.count) for w in now.me.queue if w.design and w.at == town]


def _numbers_queued(now: Situation) -> list[tuple[Place, int]]:
    return [(w.at, unit_number(w.unit)) for w in now.me.queue if w.design and w.unit]


def _army_in(now: Situation, town: Place) -> str:
    """Returns the id of the army that the town's recruits should join. It may be a new army."""
    staying = (army.id for army in [*now.hosts, *now.columns] if now.end_of(army) == town)
    return next(staying, "") or now.new_army()


def raise_pioneers(now: Situation, purse: Purse) -> None:
    queued = sum(FIRST_PIONEER <= number < FIRST_GARRISON for _, number in _numbers_queued(now))
    foot = _foot(now, now.me.capital)
    for _ in range(now.weights.pioneers - len(now.pioneers) - queued):
        if foot and not now.invaders_near(now.me.capital, A_MARCH):
            purse.recruit(foot, 1, now.me.capital, now.new_army(FIRST_PIONEER), _ALL_INCOME)


def cover_towns(now: Situation, purse: Purse) -> None:
    """Recruits troops to defend the bot's towns."""
    manned = {at for at, number in _numbers_queued(now) if number >= FIRST_GARRISON}
    for town in now.towns:
        if foot := _foot(now, town):
            if now.enemies and town not in now.garrisons and town not in manned:
                purse.recruit(foot, 1, town, now.new_army(FIRST_GARRISON), _ALL_INCOME)
            if count := _defenders_wanted(now, purse, town, foot):
                purse.recruit(foot, count, town, _army_in(now, town), _ALL_INCOME)


def _defenders_wanted(now: Situation, purse: Purse, town: Place, foot: Design) -> int:
    """Returns how many recruits the town needs to hold out, or 0 if they cost too much."""
    invaders = now.threats_to(town, 2 * A_MARCH + 1)
    if not invaders:
        return 0
    enemy, walls = odds.seen_party(now, invaders), odds.ground_at(now, town, walls=True)
    present = [
        a for a in [*now.hosts, *now.columns, *now.garrisons.values()] if now.end_of(a) == town
    ]
    stacks = [stack for army in present for stack in army.stacks] + _queued_at(now, town)
    leaders = [a.at for a in present if a in now.hosts]
    stays = not any(host.at == town and host not in present for host in now.hosts)
    strategy = max(map(now.strategy_at, leaders + [town] * stays), default=0)
    most = purse.cash // max(troops.money_cost(now.rules.troops, foot), 1)
    for count in (n for n in (0, 1, 2, 4, 6, 9, 12, 16) if n <= most):
        own = odds.own_party(now, [*stacks, Stack(foot, count)], strategy)
        if odds.chance(now, enemy, own, walls) < 1 - now.weights.least_chance:
            return count
    return 0


def raise_ships(now: Situation, purse: Purse) -> None:
    """Recruits the transport ships that armies are waiting for, and one boat for scouting."""
    has_a_boat = SCOUT_BOAT in now.me.armies or any(w.unit == SCOUT_BOAT for w in now.me.queue)
    if not has_a_boat and now.view.turn in _TURNS_FOR_BOATS:
        for port in [at for at in now.towns if arms.can_raise(now, _BOAT, at)][-1:]:
            purse.recruit(Design(_BOAT, _BOAT), 1, port, SCOUT_BOAT, 1)
    for port, berths in now.berths_wanted.items():
        ordered = sum(stack.count for stack in _queued_at(now, port) if now.is_ship(stack))
        count = ceil(berths / now.rules.troops.elements[TRANSPORT].room) - ordered
        purse.recruit(Design(TRANSPORT, TRANSPORT), count, port, now.new_army(), 1)


def raise_fliers(now: Situation, purse: Purse) -> None:
    """Recruits one element of Flying Cavalry, if the bot has none."""
    designs = [stack.design for army in now.field_armies for stack in army.stacks]
    designs += [work.design for work in now.me.queue if work.design]
    aeries = [at for at in now.towns if arms.can_raise(now, _FLIERS, at)]
    # Few enemies can fly, so one element is usually enough for air superiority.
    if aeries and all(design.element != _FLIERS for design in designs):
        purse.recruit(Design(_FLIERS, _FLIERS), 1, aeries[0], _army_in(now, aeries[0]), 1)


def raise_hosts(now: Situation, purse: Purse, share: float) -> None:
    town = _mustering_town(now)
    if not town or town in now.berths_wanted or not (foot := _foot(now, town)):
        return
    into = _army_in(now, town)
    elite = purse.stands(ACADEMY, town) and now.view.turn > arms.OPENING
    for name, count in arms.wanted(now, purse, town):
        goods = now.rules.troops.elements[name].resources
        market.buy_towards(now, purse, goods, keep=now.rules.troops.elements[name].cost)
        purse.recruit(Design(name, name), count, town, into, min(share + _FOR_ARMS, _ALL_INCOME))
    is_at_sea = now.me.habitat == "aquatic" and now.view.turn > arms.OPENING
    for name in (TRANSPORT,) if is_at_sea else ("Heavy Infantry", foot.element):
        if arms.can_raise(now, name, town):
            design = Design(f"Elite {name}", name, "Elite") if elite else Design(name, name)
            purse.recruit(design, _MANY, town, into, share)


def _mustering_town(now: Situation) -> Place:
    """Picks the town in which to recruit, preferring one near the strongest field army."""
    towns = [at for at in now.towns if _foot(now, at)]
    native = [at for at in towns if now.me.habitat == "aquatic" or now.medium(at) != "water"]
    front = now.end_of(now.hosts[0]) if now.hosts else now.me.capital
    doomed = {at for at in towns if at != front and now.invaders_near(at, A_MARCH)}

    def remoteness(town: Place) -> int:
        for_a_school = 3 if ACADEMY in now.regions[town].buildings else 0
        for_danger = 20 if town in doomed else 0
        return distance(town, front) - for_a_school + for_danger

    return min(native or towns, key=remoteness, default="")
