"""Gives orders to the field armies."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from pbem.rulesets.eggplant.bots.strategist import diplomacy, fleets, odds
from pbem.rulesets.eggplant.bots.strategist.goals import Appraisal, Goal
from pbem.rulesets.eggplant.bots.strategist.roads import barred_towns, way_to
from pbem.rulesets.eggplant.bots.strategist.situation import A_MARCH, SCOUT_BOAT, Situation
from pbem.rulesets.eggplant.events.economy import Recruited
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.state import WILD, Stack
from pbem.rulesets.eggplant.view.records import OwnArmy

_WORTH_SENDING = 8  # a column sets out on a long march when it is this part of its host


def command(now: Situation, appetite: Mapping[str, float]) -> None:
    transports = _gather(now, (a for a in now.field_armies if fleets.is_transport(now, a)))
    armies = _gather(now, (a for a in now.field_armies if not fleets.is_transport(now, a)))
    taken: set[Place] = set()
    idle = []
    for army in armies.values():
        if not _appoint_commander(now, army):
            now.columns.append(army)
            continue
        host, goal = fleets.choose_way(now, army, transports.get(army.at), appetite, taken)
        is_greatest = not now.hosts
        if goal and goal.route and host.stacks == army.stacks:
            host, goal = _leave_a_guard(now, host, goal, appetite, taken)
        now.hosts.append(host)
        if goal and (is_greatest or goal.worth >= now.weights.detachment):
            taken.add(goal.at)
            _pursue(now, host, goal)
        else:
            idle.append(host)
    for army in [*idle, *now.columns]:
        _rally(now, army)
    for fleet in transports.values():
        if fleet.id not in now.ends_at:
            _moor(now, fleet)
    _chart_the_coast(now)


def _chart_the_coast(now: Situation) -> None:
    """Sends a newly built scout boat to explore the coast, and disbands it afterwards."""
    boat = now.me.armies.get(SCOUT_BOAT)
    if not boat or boat.ts or boat.agenda:
        return
    if any(isinstance(event, Recruited) and event.army == boat.id for event in now.view.events):
        now.say(f"SCOUT {boat.id}")
    elif not now.caretaker:
        now.say(f"DISBAND {boat.id}")


def _gather(now: Situation, armies: Iterable[OwnArmy]) -> dict[Place, OwnArmy]:
    """Merges the armies at each place into one, and returns them strongest first."""
    merged: dict[Place, OwnArmy] = {}
    for army in sorted(armies, key=lambda army: -army.ts):
        if first := merged.get(army.at):
            now.say(f"MERGE {army.id} INTO {first.id}")
            merged[army.at] = fleets.with_stacks(now, first, first.stacks + army.stacks)
        else:
            merged[army.at] = army
    return dict(sorted(merged.items(), key=lambda item: -item[1].ts))


def _appoint_commander(now: Situation, army: OwnArmy) -> bool:
    present = [c for c in now.me.characters.values() if c.at == army.at and "Strategy" in c.skills]
    if present:
        best = max(present, key=lambda c: (c.skills["Strategy"], c.army == army.id))
        now.posts[best.id] = army.id
    return bool(present)


def _leave_a_guard(
    now: Situation, host: OwnArmy, goal: Goal, appetite: Mapping[str, float], taken: set[Place]
) -> tuple[OwnArmy, Goal]:
    """Leaves half of a land army behind to guard its town, if the town is threatened.

    There must be a spare commander, a good chance to hold the town, and a good goal for the other
    half. Returns the army that marches on, and its goal.
    """
    # Without a guard, a smaller enemy could take each town as soon as the army left.
    spare = [
        c
        for c in now.me.characters.values()
        if c.at == host.at and "Strategy" in c.skills and c.id not in now.posts
    ]
    if not spare or host.at not in now.towns or any(map(now.is_ship, host.stacks)):
        return host, goal
    half = [Stack(stack.design, stack.count // 2) for stack in host.stacks if stack.count > 1]
    rest = [Stack(stack.design, stack.count - stack.count // 2) for stack in host.stacks]
    guard, marchers = (fleets.with_stacks(now, host, stacks) for stacks in (half, rest))
    if not half or not _can_hold(now, guard, now.weights.least_chance):
        return host, goal
    lesser = Appraisal(now, marchers, appetite).best(taken | {host.at})
    if not lesser or lesser.worth < goal.worth / 2:
        return host, goal
    number = now.new_army()
    for stack in half:
        now.say(f'TRANSFER {stack.count} "{stack.design.name}" FROM {host.id} TO {number}')
    now.posts[spare[0].id] = number
    now.columns.append(structs.replace(guard, id=number, route=[], agenda=None, goal=""))
    return marchers, lesser


def _pursue(now: Situation, host: OwnArmy, goal: Goal) -> None:
    risk = "high" if goal.is_close else "normal"
    if host.plan.risk != risk and not now.caretaker:
        now.say(f"PLAN {host.id} RISK {risk.upper()}")
    owner = now.regions[goal.at].owner
    if goal.aim == "fight" and goal.route:
        foes = [army for army in now.armies_at[goal.at] if now.is_foe(army.owner)]
        quarry = max(foes, key=lambda army: army.ts)
        if quarry.owner not in WILD:
            now.ends_at[host.id] = goal.at
            now.say(f"ATTACK {host.id} {quarry.key}")
            return
    needs_war = goal.aim in ("take", "besiege", "land") and owner in now.strangers
    at_the_gates = goal.aim == "besiege" or (needs_war and goal.aim == "take")
    now.march(host, goal.route[:-1] if at_the_gates else goal.route)
    if needs_war and distance(now.end_of(host), goal.at) <= A_MARCH:
        diplomacy.open_war(now, owner)
    elif goal.aim == "take" and now.end_of(host) == goal.at:
        now.say(f"CLAIM {host.id}")


def _rally(now: Situation, army: OwnArmy) -> None:
    """Gives orders to an army that has no goal.

    The army holds the town it is in, joins another army or goes to a town.
    """
    if army.at in now.towns and _can_hold(now, army, 1 - now.weights.least_chance):
        now.march(army, [])
        return
    is_host = army.id in now.posts.values()
    unsafe = now.dangers | barred_towns(now)
    hosts = {
        host.at if now.end_of(host) in unsafe else now.end_of(host): host
        for host in reversed(now.hosts)
        if host.id != army.id and not (is_host and host.ts < army.ts)
    }
    route = way_to(now, army, hosts)
    if route and army.at in now.towns and len(route) > 2 * A_MARCH:
        route = route if army.ts * _WORTH_SENDING >= hosts[route[-1]].ts else []
    if route is None and is_host and _awaits_columns(now, army):
        route = []
    if route is None:
        route = _way_to_a_town(now, army)
    now.march(army, route)
    host = hosts.get(now.end_of(army))
    if route and host and now.end_of(host) == now.end_of(army):
        now.say(f"MERGE {army.id} INTO {host.id}")


def _awaits_columns(now: Situation, host: OwnArmy) -> bool:
    """Whether reinforcements are so near that the army should wait for them."""
    near = sum(a.ts for a in now.columns if distance(a.at, host.at) <= 2 * A_MARCH)
    return near * 4 >= host.ts > 0


def _can_hold(now: Situation, army: OwnArmy, least_chance: float) -> bool:
    """Whether the army's town is threatened, and the army has a good enough chance to hold it."""
    invaders = now.threats_to(army.at, A_MARCH + 1)
    if not invaders:
        return False
    own = odds.own_party(now, army.stacks, now.strategy_at(army.at))
    walls = odds.ground_at(now, army.at, walls=True)
    return odds.chance(now, odds.seen_party(now, invaders), own, walls) < 1 - least_chance


def _way_to_a_town(now: Situation, army: OwnArmy) -> list[Place]:
    """Returns a route to one of the bot's towns, preferring those with no enemy nearby."""
    safe = [at for at in now.towns if not now.invaders_near(at, A_MARCH)]
    # With no enemy army known, a port is best: the army is then ready to sail.
    ports = [at for at in safe if fleets.is_port(now, at) and not now.invaders]
    for towns in (ports, safe, now.towns):
        if (route := way_to(now, army, towns)) is not None:
            return route
    return []


def _moor(now: Situation, fleet: OwnArmy) -> None:
    """Sends a fleet to port when it carries no troops, or disbands it if it is not needed."""
    is_wanted = any(distance(host.at, fleet.at) <= 2 * A_MARCH for host in now.hosts)
    has_riders = any(c.army == fleet.id for c in now.me.characters.values())
    if is_wanted or has_riders or now.caretaker:
        ports = [at for at in now.towns if fleets.is_port(now, at)]
        near = [at for at in ports if has_riders or distance(at, fleet.at) <= 2 * A_MARCH]
        now.march(fleet, way_to(now, fleet, near) or [])
    else:
        now.say(f"DISBAND {fleet.id}")
