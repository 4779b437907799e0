"""Writes orders for the bot's explorers and thieves, who work far from home."""

from collections.abc import Mapping

from pbem.rulesets.eggplant.bots.strategist.roads import Roads, roads_of, way_to
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.events.intrigue import Stole
from pbem.rulesets.eggplant.places import (
    Place,
    around,
    direction,
    distance,
    hex_of,
    is_underground,
    other_level,
)
from pbem.rulesets.eggplant.setup.starts import HOME_RADIUS
from pbem.rulesets.eggplant.state import Character

_SITES = "sites"  # among what is watched, once an explorer has the task
_TURNS_OF_SCOUTING = 14
_WORTH_SHADOWING = 20  # TS
_ROUND = 4  # how many turns away an explorer or a thief looks for his next town
_STALE = 12  # turns after which all news of a town is equally old


def explore(now: Situation, explorer: Character, watched: set[str]) -> None:
    """Gives an explorer his orders for the turn."""
    if now.regions[explorer.at].ruin and explorer.at not in now.armies_at:
        now.say(f"EXPLORE {explorer.id}")
        return
    sites = [at for at in _sites(now, watched) if distance(at, explorer.at) <= _ROUND + 1]
    if explorer.at in sites:
        now.say(f"PROSPECT {explorer.id}")
    elif route := way_to(now, explorer, sites):
        now.march(explorer, route)
    elif not _shadow(now, explorer, watched) and not (explorer.agenda or explorer.route):
        is_due = now.view.turn < _TURNS_OF_SCOUTING or now.view.turn % 3 == 0
        reach = _ROUND if is_due else 1
        route = _way_to_unseen_land(now, explorer, reach)
        # SCOUT gives up beside a foe, and searches the whole map if there is nothing near.
        is_hemmed_in = any(distance(explorer.at, army.at) <= 2 for army in now.foes)
        if route and route[-1] in now.regions and (len(route) > 3 or is_hemmed_in):
            now.march(explorer, route)
        elif route:
            now.say(f"SCOUT {explorer.id}")
        elif not _visit_a_town(now, explorer, watched):
            now.march(explorer, way_to(now, explorer, now.towns) or [])


def _way_to_unseen_land(now: Situation, explorer: Character, turns: int) -> list[Place]:
    """Returns the explorer's route to the edge of the known map, or [] if it is too far."""
    roads = roads_of(now, explorer)
    for place, _ in roads.within(turns):
        if place not in now.dangers and (unseen := _unseen_beside(now, place)):
            is_blind = is_underground(place) or is_underground(unseen[0])
            return roads.route_to(place) or unseen[:is_blind]
    return []


def _unseen_beside(now: Situation, place: Place) -> list[Place]:
    region = now.regions[place]
    beside = [
        there
        for there in around(place)
        if there not in now.regions
        and (
            direction(place, there) in region.tunnels
            if is_underground(place)
            else _is_on_map(now, there)
        )
    ]
    is_unexplored_cave = region.cave and other_level(place) not in now.regions
    return [other_level(place), *beside] if is_unexplored_cave else beside


def _is_on_map(now: Situation, place: Place) -> bool:
    x, y = hex_of(place)
    return 0 <= x < now.view.width and 0 <= y < now.view.height


def _sites(now: Situation, watched: set[str]) -> list[Place]:
    """Lists the places worth searching: unguarded ruins, and likely gold near home.

    Only one explorer searches each turn, so later calls return [].
    """
    if _SITES in watched:
        return []
    watched.add(_SITES)
    surveys, home = now.view.knows.surveys, now.me.capital
    ground = now.ground_for("Gold Mine") if home and "gold" not in surveys.values() else []
    return [
        at
        for at, region in now.regions.items()
        if (region.ruin and now.in_sight(at) and at not in now.armies_at)
        or (
            region.terrain in ground
            and surveys.get(at) is None
            and distance(at, home) <= HOME_RADIUS
        )
    ]


def _shadow(now: Situation, explorer: Character, watched: set[str]) -> bool:
    """Sends the explorer to watch a nearby enemy army. Returns whether he was sent."""
    armies = [a for a in now.invaders if a.ts >= _WORTH_SHADOWING and a.key not in watched]
    armies = [army for army in armies if distance(army.at, explorer.at) <= 2 * _ROUND]
    if not armies:
        return False
    army = max(armies, key=lambda army: army.ts)
    posts = [at for at in around(army.at) if at not in now.dangers and at not in now.foreign_towns]
    route = None if is_underground(army.at) else way_to(now, explorer, posts)
    if route is not None:
        watched.add(army.key)
        now.march(explorer, route)
    return route is not None


def _best_place_to_visit(now: Situation, roads: Roads, towns: Mapping[Place, Place]) -> Place:
    """Picks a place from which to scout or rob a town, or returns "" if none is in reach."""
    best, choice = 0.0, ""
    for place, turns in roads.within(now.weights.horizon) if towns else ():
        if choice and turns > _ROUND:
            break
        # `towns` maps each possible place to its town.
        if place in towns and turns:
            unseen = min(now.view.turn - now.view.knows.last_seen[towns[place]], _STALE)
            # A town is better if it is near, and has not been seen for a long time.
            if (merit := (2 + unseen) / (1 + turns)) > best:
                best, choice = merit, place
    return choice


def _visit_a_town(now: Situation, explorer: Character, watched: set[str]) -> bool:
    gates = {
        gate: town
        for town in now.foreign_towns
        if not now.in_sight(town) and not is_underground(town) and town not in watched
        for gate in around(town)
    }
    roads = roads_of(now, explorer)
    if gate := _best_place_to_visit(now, roads, gates):
        watched.add(gates[gate])
        now.march(explorer, roads.route_to(gate))
    return bool(gate)


def steal(now: Situation, spy: Character, appetite: Mapping[str, float], robbed: set[str]) -> None:
    """Orders a thief to rob the rival town he is in, or to travel to a better one.

    The chosen town is added to `robbed`, so that other thieves skip it.
    """
    victims = {at: now.regions[at].owner for at in now.foreign_towns}
    towns = {at: at for at, owner in victims.items() if appetite.get(owner) and at not in robbed}
    if spy.route and spy.route[-1] in towns:
        robbed.add(spy.route[-1])
    elif spy.at in towns and not _should_move_on(now, spy):
        robbed.add(spy.at)
        now.say(f"STEAL {spy.id} MONEY")
    else:
        roads = roads_of(now, spy)
        town = _best_place_to_visit(now, roads, towns)
        robbed.add(town)
        now.march(spy, roads.route_to(town) if town else way_to(now, spy, now.towns) or [])


def _should_move_on(now: Situation, spy: Character) -> bool:
    """Whether the spy should move on, because his theft failed or the town is on guard."""
    for event in now.view.events:
        if isinstance(event, Stole) and event.character == spy.id:
            return event.roll.target.total < spy.skills.get("Stealth", 0) or not event.amount
    return any(
        getattr(event, "order", "").startswith(f"STEAL {spy.id} ") for event in now.view.events
    )
