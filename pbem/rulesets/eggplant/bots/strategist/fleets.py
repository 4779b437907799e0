"""Decides whether an army goes by land or by sea, and writes the orders to embark or land it."""

from collections.abc import Mapping
from math import ceil

from msgspec import structs

from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.bots.strategist.goals import Appraisal, Goal
from pbem.rulesets.eggplant.bots.strategist.purse import means
from pbem.rulesets.eggplant.bots.strategist.roads import way_to
from pbem.rulesets.eggplant.bots.strategist.situation import A_MARCH, Situation
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import Stack
from pbem.rulesets.eggplant.view.records import OwnArmy

TRANSPORT = "Cog"  # it needs no wood, and crosses the open sea


def is_transport(now: Situation, army: OwnArmy) -> bool:
    """Whether the army is only ships, and the bot's faction is not aquatic."""
    return now.me.habitat != "aquatic" and all(map(now.is_ship, army.stacks))


def is_port(now: Situation, place: Place) -> bool:
    return place in now.towns and (now.regions[place].coast or now.medium(place) != "land")


def with_stacks(now: Situation, army: OwnArmy, stacks: list[Stack]) -> OwnArmy:
    return structs.replace(army, stacks=stacks, ts=forces.strength(now.rules, stacks))


def choose_way(
    now: Situation,
    host: OwnArmy,
    moored: OwnArmy | None,
    appetite: Mapping[str, float],
    taken: set[Place],
) -> tuple[OwnArmy, Goal | None]:
    """Chooses whether an army goes by land or by sea, and orders it to board or go ashore.

    Returns the army as it will be after those orders, and its goal.
    """
    ships = [stack for stack in host.stacks if now.is_ship(stack)]
    troops = [stack for stack in host.stacks if not now.is_ship(stack)]
    # To go ashore, a race of the land leaves its ships behind, and one of the sea its swimmers.
    kept, left = (ships, troops) if now.me.habitat == "aquatic" else (troops, ships)
    ashore = with_stacks(now, host, kept)
    can_land = kept and (now.me.habitat == "aquatic" or now.medium(host.at) != "water")
    by_land = Appraisal(now, ashore, appetite).best(taken) if can_land else None

    # `moored` is a fleet in the same region, which the army may board.
    afloat = with_stacks(now, host, host.stacks + (moored.stacks if moored else []))
    berths = -travel.spare_room(now.rules, afloat.stacks)
    by_sea = None
    if berths <= 0 and (left or moored or not can_land):
        by_sea = Appraisal(now, afloat, appetite).best(taken)
    voyage = _voyage(now, afloat, berths, appetite, taken) if berths > 0 else None
    if voyage and voyage.worth > (by_land.worth if by_land else 0):
        if voyage.at == host.at:
            now.berths_wanted[host.at] = berths
            return host, voyage
        by_land = voyage

    if by_sea and (not by_land or by_sea.worth > by_land.worth):
        if moored:
            now.say(f"MERGE {moored.id} INTO {host.id}")
            now.ends_at[moored.id] = moored.at
        return afloat, by_sea
    if can_land and left and (by_land or berths > 0 or not any(map(now.is_ship, kept))):
        behind = moored.id if moored else now.new_army()
        for name in dict.fromkeys(stack.design.name for stack in left):
            now.say(f'TRANSFER ALL "{name}" FROM {host.id} TO {behind}')
        return ashore, by_land
    return host, by_land


def _voyage(
    now: Situation, host: OwnArmy, berths: int, appetite: Mapping[str, float], taken: set[Place]
) -> Goal | None:
    """Plans a march to the nearest port to get ships, or returns None if it is not worth it."""
    ship = now.rules.troops.elements.get(TRANSPORT)
    if not ship or not ship.room:
        return None
    # `berths` is how much more room on ships the army needs.
    count, spare = ceil(berths / ship.room), means(now) - now.view.forecast.upkeep
    if count * ship.upkeep > spare or count * ship.cost > now.me.treasury + 4 * spare:
        return None
    route = way_to(now, host, [at for at in now.towns if is_port(now, at)])
    if route is None:
        return None
    fleet = with_stacks(now, host, [*host.stacks, Stack(Design(TRANSPORT, TRANSPORT), count)])
    port = [host.at, *route][-1]
    goal = Appraisal(now, fleet, appetite, start=port).best(taken)
    if not goal or goal.aim not in ("take", "land"):
        return None
    nearness = now.weights.patience / (now.weights.patience + len(route) / A_MARCH)
    return Goal(goal.worth * now.weights.voyage_worth * nearness, "hold", port, route)
