"""Writes the orders for a bot's main army, home guard and pioneers.

The main army is called the `host`.
"""

from math import log2

from pbem.rulesets.eggplant.armies import travel
from pbem.rulesets.eggplant.bots.mind import GUARD, Mind, Route
from pbem.rulesets.eggplant.bots.steward import mine_for, wanted_buildings
from pbem.rulesets.eggplant.orders.plan import Plan
from pbem.rulesets.eggplant.places import Place, direction, distance
from pbem.rulesets.eggplant.rules import FOOD, FORT
from pbem.rulesets.eggplant.state import GARRISON, WILD, SeenArmy
from pbem.rulesets.eggplant.view.records import OwnArmy

# The bot's guesses about enemies that it cannot see.
_UNSEEN_TS = 15
_WARLORDS_STRATEGY = 13
_WILD_STRATEGY = 10

_WORTH_WAITING = 7  # regions


def command(mind: Mind) -> None:
    spoken_for: set[Place] = set()
    for pioneer in [*mind.pioneers, *mind.fleets]:
        _claim_land(mind, pioneer, spoken_for)
    if mind.host:
        _lead_host(mind, mind.host)
        for column in mind.columns:
            if column is not mind.host:
                _reinforce(mind, column, mind.host)
    if guard := mind.me.armies.get(GUARD):
        _keep_guard(mind, guard)
    _evacuate_capital(mind)


def _claim_land(mind: Mind, pioneer: OwnArmy, spoken_for: set[Place]) -> None:
    if pioneer.route and pioneer.intent:
        spoken_for.add(pioneer.route[-1])
        return
    wanted = {terrain for name in wanted_buildings(mind) for terrain in mind.ground_for(name)}
    wanted -= {mind.regions[at].terrain for at in mind.view.land if not mind.regions[at].buildings}
    food = mind.view.forecast.attributes.food.total + mind.me.stock.get(FOOD, 0) // 10
    best: tuple[int, Route, str] = (0, [], "")
    for place, route_to in mind.reachable(pioneer, reach=3 if mind.view.turn < 8 else 5):
        region = mind.regions[place]
        free = not region.owner or region.owner in mind.enemies
        if not free or place in spoken_for or place in mind.armies_at or region.ruin:
            continue
        if region.town and not (
            region.owner and mind.view.knows.last_seen[place] == mind.view.turn
        ):
            continue
        worth = 4 * len(region.buildings)
        if food > 12:
            worth += 2
        if region.terrain in wanted:
            worth += 6
        if mine_for(mind, place):
            worth += 8
        if region.town:
            worth += 20
        if worth:
            route = route_to(place)
            burn = (
                region.owner and region.buildings and not region.town and mind.temperament.ruthless
            )
            order = f"RAZE {pioneer.id} ALL" if burn else f"CLAIM {pioneer.id}"
            merit = 30 + 2 * worth - 2 * len(route) - distance(place, mind.me.capital or place)
            best = max(best, (merit, route, order))
    if best[2]:
        spoken_for.add(best[1][-1] if best[1] else pioneer.at)
        mind.march(pioneer, best[1])
        mind.say(best[2])
    else:
        mind.explore(pioneer)


def _reinforce(mind: Mind, column: OwnArmy, host: OwnArmy) -> None:
    """Sends the army `column` to the main army, `host`, and merges them when they meet."""
    route = mind.way_to(column, [host.at])
    if route:
        mind.march(column, route)
    arrives = route and travel.regions_covered(mind.gait(column), mind.regions, route) == len(route)
    if column.at == host.at or (arrives and host.id not in mind.marching):
        for name in dict.fromkeys(stack.design.name for stack in column.stacks):
            mind.say(f'TRANSFER ALL "{name}" FROM {column.id} TO {host.id}')


def _awaits_others(mind: Mind, host: OwnArmy) -> bool:
    """Whether the main army should wait for its commander or for sizeable reinforcements."""
    behind = sum(a.ts for a in mind.columns if 0 < distance(a.at, host.at) <= _WORTH_WAITING)
    warlords = [c for c in mind.me.characters.values() if c.kind == "Warlord"]
    leaderless = bool(warlords) and all(warlord.at != host.at for warlord in warlords)
    return leaderless or behind * 3 > host.ts


def _strategy(mind: Mind, army: OwnArmy) -> int:
    with_it = [c for c in mind.me.characters.values() if c.at == army.at]
    untrained = mind.rules.characters.untrained
    return max((c.skills.get("Strategy", untrained) for c in with_it), default=untrained)


def _advantage(mind: Mind, host: OwnArmy, place: Place) -> float:
    """Estimates the army's advantage in a battle at `place`, in levels of Strategy skill."""
    region, knows = mind.regions[place], mind.view.knows
    foes: list[SeenArmy] = [
        a for a in mind.armies_at.get(place, ()) if mind.is_foe(a.owner) or a.owner == GARRISON
    ]
    in_sight = knows.last_seen[place] == mind.view.turn
    theirs = sum(army.ts for army in foes) if in_sight else _UNSEEN_TS
    if not theirs:
        return 20
    if any(seen.at == place and seen.kind == "Warlord" for seen in knows.characters):
        strategy = _WARLORDS_STRATEGY
    elif region.owner and all(army.owner not in WILD for army in foes):
        strategy = mind.rules.characters.untrained
    else:
        strategy = _WILD_STRATEGY
    defence = mind.rules.terrain[region.terrain].defence
    if region.town and region.owner != mind.me.id:
        walls = mind.rules.battle.defence
        defence = max(
            (walls.fort if FORT in region.buildings else walls.town) - region.town.siege, 2
        )

    elements = mind.rules.troops.elements
    ours = {kind for stack in host.stacks for kind in elements[stack.design.element].classes}
    others = {kind for army in foes for t in army.troops for kind in elements[t.element].classes}
    arms = len(ours - others - {"Rec"}) - len(others - ours - {"Rec"})
    ratio = 3.2 * log2(max(host.ts, 1) / theirs)
    return _strategy(mind, host) - strategy + ratio + 2 * arms - defence


def _prizes(mind: Mind) -> dict[Place, int]:
    """Gives a score to each place that is worth attacking.

    The score is how far an army should be willing to march for it, in regions.
    """
    me, regions = mind.me, mind.regions
    prizes = {
        at: 4 for at in mind.armies_at if regions[at].ruin and any(a.at == at for a in mind.threats)
    }
    courted = {
        c.route[-1] if c.route else c.at for c in me.characters.values() if c.kind == "Leader"
    }
    for place in mind.foreign_towns:
        if regions[place].owner in mind.enemies:
            prizes[place] = 22
        elif not regions[place].owner and (place not in courted or me.talks.get(place, 0) is None):
            prizes[place] = 16
    for army in mind.threats:
        near_home = any(distance(army.at, town.at) <= 3 for town in mind.view.towns)
        if near_home and not regions[army.at].ruin:
            prizes[army.at] = max(prizes.get(army.at, 0), 8 + min(army.ts, 22))
    return prizes


def _lead_host(mind: Mind, host: OwnArmy) -> None:
    if host.plan == Plan() and mind.temperament.ruthless:
        mind.say(f"PLAN {host.id} RETREAT 50")
    if (
        not host.name
        and mind.temperament.ruthless
        and not any(a.name for a in mind.me.armies.values())
    ):
        mind.say(f'NAME {host.id} "The Host"')
    prizes = _prizes(mind)
    winnable = {
        at: worth
        for at, worth in prizes.items()
        if _advantage(mind, host, at) >= mind.temperament.edge
    }
    route = _best_route(mind, host, winnable)
    if _awaits_others(mind, host) and not 0 < len(route) <= 3:
        mind.march(host, [])
    elif route:
        _attack(mind, host, route[1:])
    elif not _besiege(mind, host, prizes):
        _come_home(mind, host)


def _best_route(mind: Mind, host: OwnArmy, prizes: dict[Place, int]) -> Route:
    """Returns the route to the best target in `prizes`, or [] if none is worth the march."""
    best: tuple[int, Route] = (0, [])
    left, richest = len(prizes), max(prizes.values(), default=0)
    for place, route_to in mind.reachable(host, reach=richest) if prizes else ():
        if place in prizes:
            route = route_to(place)
            best = max(best, (prizes[place] - len(route), [host.at, *route]))
            left -= 1
            if not left or richest - len(route) <= best[0]:
                break
    return best[1]


def _attack(mind: Mind, host: OwnArmy, route: Route) -> None:
    goal = route[-1] if route else host.at
    region = mind.regions[goal]
    if len(route) > 1 and mind.view.knows.last_seen[goal] < mind.view.turn:
        mind.march(host, route[:-1])  # stop next to the goal, to see what is there
        return
    unchanged = route == host.route and host.intent
    mind.march(host, route)
    if region.town and region.owner != mind.me.id and not unchanged:
        mind.say(f"CLAIM {host.id}")


def _besiege(mind: Mind, host: OwnArmy, prizes: dict[Place, int]) -> bool:
    """Halts the main army to besiege a neighbouring enemy town. Returns whether it did."""
    for place in prizes:
        is_enemys = mind.regions[place].town and mind.regions[place].owner in mind.enemies
        # A town that is much too strong for the army is not besieged.
        if is_enemys and distance(place, host.at) == 1 and _advantage(mind, host, place) > -3:
            mind.march(host, [])
            return True
    return False


def _come_home(mind: Mind, host: OwnArmy) -> None:
    unknown_foe = mind.temperament.starts_wars and not any(
        mind.regions[at].owner
        for at in mind.foreign_towns
        if mind.regions[at].owner not in mind.allies
    )
    if unknown_foe and host.ts >= 30 and _strategy(mind, host) >= _WILD_STRATEGY:
        mind.explore(host)
    elif (route := mind.way_to(host, [mind.me.capital])) is not None:
        mind.march(host, route)


def _keep_guard(mind: Mind, guard: OwnArmy) -> None:
    host = mind.host
    if guard.at != mind.me.capital:
        mind.march(guard, mind.way_to(guard, [mind.me.capital]) or [])
    elif host and mind.threats and distance(host.at, guard.at) == 1 and guard.supports != host.at:
        mind.say(f"SUPPORT {guard.id} {direction(guard.at, host.at)}")


def _evacuate_capital(mind: Mind) -> None:
    """Moves a ruthless bot's capital to another town when an overwhelming enemy army is near."""
    if not mind.temperament.ruthless:
        return
    might = sum(army.ts for army in mind.me.armies.values())
    invaders = [army.at for army in mind.threats if army.owner in mind.enemies and army.ts > might]
    in_peril = [at for at in mind.view.land if any(distance(at, foe) <= 1 for foe in invaders)]
    refuges = [town.at for town in mind.view.towns if town.at not in in_peril]
    if mind.me.capital in in_peril and refuges:
        mind.say(f"CAPITAL {refuges[0]}")
        if "War Academy" in mind.regions[mind.me.capital].buildings:
            mind.say(f"DISMANTLE War Academy AT {mind.me.capital}")
