"""Decides what the strategist buys, starting with what it needs most."""

from collections.abc import Mapping

from pbem.rulesets.eggplant.bots.strategist import market, muster
from pbem.rulesets.eggplant.bots.strategist.court import towns_to_court
from pbem.rulesets.eggplant.bots.strategist.pioneers import (
    is_town_site,
    mine_for,
    remoteness,
    sources_wanted,
)
from pbem.rulesets.eggplant.bots.strategist.purse import Purse
from pbem.rulesets.eggplant.bots.strategist.situation import A_MARCH, ACADEMY, Situation
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.rules import FOOD, FORT, TOWN

_STUCK = ("needs_region", "needs_building", "needs_deposit", "needs_water", "needs_dry_land")
_FIRST_HOST = 30  # the TS that takes a neutral town
_GREAT_HOST = 120  # the TS at which command of the air is worth an Aerie
_FOOD_FOR_A_BAD_ROLL = 7
_RICH = 900_000


def spend(now: Situation, appetite: Mapping[str, float]) -> None:
    purse = Purse(now)
    market.sell_surplus(now, purse)
    _cancel_what_is_stuck(now)
    if not now.me.capital:
        _found_a_refuge(now, purse)
        return
    share = now.weights.war_upkeep if now.enemies else now.weights.peace_upkeep
    if now.me.habitat == "aquatic":
        share = now.weights.swimmers_upkeep
    field = sum(army.ts for army in now.field_armies)
    is_pressed = any(now.invaders_near(town, 2 * A_MARCH) for town in now.towns)

    _provide_essentials(now, purse, field)
    muster.raise_ships(now, purse)
    muster.raise_fliers(now, purse)
    troops_first = field < _FIRST_HOST or is_pressed
    if troops_first:
        muster.raise_hosts(now, purse, share)
    _work_the_land(now, purse)
    if not troops_first or purse.cash > _RICH:
        _take_up_magic(now, purse)
        _train_spies(now, purse, appetite)
        _found_town(now, purse)
    if not troops_first:
        muster.raise_hosts(now, purse, share)
    if purse.cash > _RICH:
        _spend_riches(now, purse, field)


def _cancel_what_is_stuck(now: Situation) -> None:
    for work in now.me.queue if not now.caretaker else ():
        if work.held_up and work.held_up.code in _STUCK and not work.ready:
            now.say(f"CANCEL {work.id}")


def _found_a_refuge(now: Situation, purse: Purse) -> None:
    town = now.rules.buildings[TOWN]
    if not now.me.may_buy(town):
        return
    market.buy_towards(now, purse, town.resources, keep=town.cost // 2)
    leader = now.me.characters.get(now.me.leader)
    is_settled = leader and not now.ends_at.keys() & {leader.army, now.posts.get(leader.id)}
    if is_settled and not now.me.queue and purse.has(town.resources):
        now.say("BUILD Town")


def _provide_essentials(now: Situation, purse: Purse, field: int) -> None:
    weights = now.weights
    if "Farm" in sources_wanted(now):
        _build_source(now, purse, "Farm")
        market.buy_towards(now, purse, {FOOD: _FOOD_FOR_A_BAD_ROLL}, keep=0)
    spare = 1 + field // weights.ts_per_host if now.enemies else field // weights.ts_per_host
    purse.hire("Warlord", min(1 + spare, weights.most_warlords))
    muster.cover_towns(now, purse)
    muster.raise_pioneers(now, purse)
    if not now.buildings[ACADEMY]:
        purse.build(ACADEMY, now.me.capital, credit=purse.income)
    purse.hire("Explorer", 2)
    purse.hire("Leader", 2 if towns_to_court(now) else 1)


def _is_safe(now: Situation, place: Place) -> bool:
    """Whether the bot is likely to keep what it builds at the place."""
    if place in now.towns:
        return True
    is_near = any(distance(place, town) <= 2 * A_MARCH for town in now.towns)
    return is_near and (now.medium(place) == "water" or not now.invaders_near(place, 2 * A_MARCH))


def _work_the_land(now: Situation, purse: Purse) -> None:
    for place in now.view.land:
        if (name := mine_for(now, place)) and _is_safe(now, place):
            purse.build(name, place, credit=purse.income // 2)
    for name in sources_wanted(now):
        _build_source(now, purse, name)


def _build_source(now: Situation, purse: Purse, name: str) -> None:
    ground = now.ground_for(name)
    sites = [at for at in now.view.land if now.regions[at].terrain in ground and _is_safe(now, at)]
    for place in sorted(sites, key=lambda at: distance(at, now.me.capital)):
        if purse.build(name, place):
            return


def _take_up_magic(now: Situation, purse: Purse) -> None:
    """Builds a Mage Tower and hires a Mage, if the bot produces raw mana."""
    # Without raw mana, no ritual is worth the cost of a tower.
    if "raw mana" in now.view.forecast.attributes.resources:
        if not now.buildings["Mage Tower"]:
            purse.build("Mage Tower", now.me.capital, credit=purse.income)
        purse.hire("Mage", 1)


def _train_spies(now: Situation, purse: Purse, appetite: Mapping[str, float]) -> None:
    victims = [at for at in now.foreign_towns if appetite.get(now.regions[at].owner)]
    if now.caretaker or now.me.habitat == "aquatic" or len(victims) < 2:
        return
    if now.weights.spies and not now.buildings["Spy Academy"]:
        purse.build("Spy Academy", now.me.capital)
    purse.hire("Spy", now.weights.spies)


def _found_town(now: Situation, purse: Purse) -> None:
    sites = [at for at in now.view.land if is_town_site(now, at) and _is_safe(now, at)]
    if not sites or any(work.what == TOWN and not work.ready for work in now.me.queue):
        return
    town = now.rules.buildings[TOWN]
    if not now.me.may_buy(town):
        return
    credit = int(now.weights.town_credit * (purse.income - purse.upkeep))
    market.buy_towards(now, purse, town.resources, keep=max(town.cost - credit, 0))
    site = max(sites, key=lambda at: 2 * remoteness(now, at) - distance(at, now.me.capital))
    purse.build(TOWN, site, credit)


def _spend_riches(now: Situation, purse: Purse, field: int) -> None:
    """Spends spare money on an Aerie, a fort for the capital, and more troops."""
    capital = now.me.capital
    if field >= _GREAT_HOST and now.me.habitat != "aquatic" and not now.buildings["Aerie"]:
        purse.build("Aerie", capital)
    lacks_fort = FORT in now.rules.buildings and FORT not in now.regions[capital].buildings
    if now.enemies and lacks_fort and purse.cash > 2 * _RICH:
        market.buy_towards(now, purse, now.rules.buildings[FORT].resources, keep=_RICH)
        purse.build(FORT, capital)
    muster.raise_hosts(now, purse, share=1)
