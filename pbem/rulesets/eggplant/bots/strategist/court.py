"""Gives orders to the strategist bot's characters, by their class and skills."""

from collections.abc import Mapping

from pbem.rulesets.eggplant.bots.strategist import scouts
from pbem.rulesets.eggplant.bots.strategist.pioneers import remoteness
from pbem.rulesets.eggplant.bots.strategist.roads import way_to
from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.places import Place, distance
from pbem.rulesets.eggplant.state import Character

_BRIBE = 100_000
_ENVOYS_RANGE = 9  # regions from the capital
_RITUALS = ("Summon Pyrannast", "Golden Age", "Endless Summer", "Red Rust")  # the best first


def direct(now: Situation, appetite: Mapping[str, float]) -> None:
    me = now.me
    leader = me.characters.get(me.leader)
    stewards = [c for c in me.characters.values() if c.kind == "Leader"]
    if stewards and leader and leader.kind != "Leader" and not now.caretaker:
        leader = stewards[0]
        now.say(f"LEADER {leader.id}")
    watched: set[str] = set()  # the places and armies that a character already has in hand
    for character in me.characters.values():
        if "Strategy" in character.skills:
            _command(now, character, watched)
        elif character is leader:
            _govern(now, character)
        elif character.kind == "Explorer":
            scouts.explore(now, character, watched)
        elif character.kind == "Spy" and not now.caretaker:
            if not _study(now, character, "Stealth"):
                scouts.steal(now, character, appetite, watched)
        elif character.kind == "Leader":
            _negotiate(now, character)
        elif "Magery" in character.qualities:
            _cast(now, character)
        else:
            _go_to(now, character, [me.capital])


def _go_to(now: Situation, character: Character, places: list[Place]) -> bool:
    """Sends the character to the nearest of the places. Returns whether he is there already."""
    if character.at in places:
        if character.route:
            now.march(character, [])
        return True
    if not character.route or character.route[-1] not in places:
        now.march(character, way_to(now, character, places) or [])
    return False


def _govern(now: Situation, leader: Character) -> None:
    if _go_to(now, leader, now.towns[:1]) and now.me.morale < now.rules.morale.highest:
        now.say(f"SPEAK {leader.id}")


def _study(now: Situation, student: Character, skill: str) -> bool:
    region = now.regions[student.at]
    taught = [now.rules.buildings[name].teaches.get(skill, 0) for name in region.buildings]
    can_learn = region.owner == now.me.id and max(taught, default=0) > student.skills.get(skill, 0)
    if can_learn:
        now.say(f"STUDY {student.id} {skill}")
    return can_learn


def _command(now: Situation, warlord: Character, guarded: set[str]) -> None:
    """Orders a Warlord to study Strategy, lead an army or guard a town.

    The place or army that he takes is added to `guarded`, so that no other Warlord goes there.
    """
    if post := now.posts.get(warlord.id):
        if warlord.army != post:
            now.say(f"JOIN {warlord.id} {post}")
        _study(now, warlord, "Strategy")
        return
    rides_with = [host.id for host in now.hosts[:1] if host.at == warlord.at]
    is_spare = warlord.at != now.me.capital or warlord.at in guarded
    if rides_with and is_spare and rides_with[0] not in guarded:
        guarded.update([rides_with[0], now.end_of(now.hosts[0])])
        if warlord.army != rides_with[0]:
            now.say(f"JOIN {warlord.id} {rides_with[0]}")
        _study(now, warlord, "Strategy")
        return
    if warlord.army and warlord.at not in now.towns:
        return
    if warlord.army:
        now.say(f"LEAVE {warlord.id}")
    if _study(now, warlord, "Strategy"):
        guarded.add(warlord.at)
        return
    leaderless = [a for a in now.columns if a.ts * 4 >= now.weights.ts_per_host]
    places = [now.end_of(army) for army in leaderless]
    # One guards the capital. The next follows the greatest host, so that it can be split.
    places += [*now.towns[:1], *(now.end_of(host) for host in now.hosts[:1])]
    places = [at for at in places if at not in now.dangers]
    places += sorted(now.towns, key=lambda at: remoteness(now, at))
    for place in [at for at in places if at not in guarded][:2]:
        if (route := way_to(now, warlord, [place])) is not None:
            guarded.add(place)
            now.march(warlord, route)
            if now.hosts and route and now.end_of(warlord) == now.end_of(now.hosts[0]):
                now.say(f"JOIN {warlord.id} {now.hosts[0].id}")
            return


def towns_to_court(now: Situation) -> list[Place]:
    """Lists the nearby neutral towns that an envoy should negotiate with."""
    marches = {army.route[-1] for army in now.me.armies.values() if army.route}
    marches.update(now.end_of(host) for host in now.hosts)
    barred = {"land": "water", "aquatic": "land"}.get(now.me.habitat)
    towns = [
        at
        for at in now.foreign_towns
        if not now.regions[at].owner and now.me.talks.get(at, 0) is not None
        if now.me.capital and distance(at, now.me.capital) <= _ENVOYS_RANGE
        if now.medium(at) != barred
    ]
    if len(now.towns) == 1 and towns:
        marches.add(min(towns, key=lambda at: distance(at, now.me.capital)))
    # A town that an army will soon reach is left to the army, unless talks are going well.
    return [at for at in towns if now.me.talks.get(at) or at not in marches]


def _negotiate(now: Situation, envoy: Character) -> None:
    towns = towns_to_court(now)
    if _go_to(now, envoy, towns or now.towns[:1]) and towns:
        bribe = 0 if now.caretaker else min(now.me.treasury // (3 * _BRIBE), 3) * _BRIBE
        now.pledged += bribe
        now.say(f"NEGOTIATE {envoy.id} BY Diplomacy" + (f" WITH {bribe}" if bribe else ""))


def _cast(now: Situation, mage: Character) -> None:
    towers = [at for at in now.towns if "Mage Tower" in now.regions[at].buildings]
    if not _go_to(now, mage, towers) or now.caretaker:
        return
    serving = {stack.design.element for army in now.me.armies.values() for stack in army.stacks}
    options = []
    for name in _RITUALS:
        ritual = now.rules.magic.rituals.get(name)
        if not ritual or not ritual.enabled or name in now.me.enchantments:
            continue
        is_useless = ritual.summons and (
            serving & ritual.summons.keys() or now.medium(mage.at) == "water"
        )
        has_goods = all(now.me.stock.get(goods, 0) > n for goods, n in ritual.resources.items())
        if has_goods and ritual.cost <= now.me.treasury and not is_useless:
            options.append(name)
    if options:  # a rival may hold any of them, so it tries each in turn
        name = options[now.view.turn % len(options)]
        now.pledged += now.rules.magic.rituals[name].cost
        now.say(f'CAST {mage.id} "{name}"')
