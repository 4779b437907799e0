"""Writes the orders for a bot's characters. A character's class decides what he does."""

from collections.abc import Callable

from pbem.rulesets.eggplant.bots import spymaster
from pbem.rulesets.eggplant.bots.mind import GUARD, Mind
from pbem.rulesets.eggplant.places import distance
from pbem.rulesets.eggplant.state import Character

_BRIBE = 100_000


def direct(mind: Mind) -> None:
    me = mind.me
    leader = me.characters.get(me.leader)
    stewards = [c for c in me.characters.values() if c.kind == "Leader"]
    if stewards and leader and leader.kind != "Leader" and mind.temperament.starts_wars:
        leader = stewards[0]
        mind.say(f"LEADER {leader.id}")
    for character in me.characters.values():
        if character is leader and (character.kind != "Warlord" or not mind.host):
            _govern(mind, character)
        else:
            _ROLES.get(character.kind, _go_home)(mind, character)


def _go_home(mind: Mind, character: Character) -> bool:
    """Sends the character to the capital. Returns whether he is there already."""
    if character.at != mind.me.capital and not character.route:
        mind.march(character, mind.way_to(character, [mind.me.capital]) or [])
    return character.at == mind.me.capital


def _govern(mind: Mind, leader: Character) -> None:
    if not mind.me.capital or not _go_home(mind, leader):
        return
    if mind.me.morale < mind.rules.morale.highest:
        mind.say(f"SPEAK {leader.id}")
        return
    for pupil in mind.me.characters.values():
        idle = pupil.kind == "Inquisitor" or (pupil.kind == "Warlord" and pupil.army == GUARD)
        behind = pupil.skills.get("Leadership", 0) < leader.skills.get("Leadership", 0)
        if idle and behind and pupil.at == leader.at and not _can_study(mind, pupil, "Strategy"):
            mind.say(f"TEACH {leader.id} {pupil.id} Leadership")
            return


def _can_study(mind: Mind, student: Character, skill: str) -> bool:
    region = mind.regions[student.at]
    levels = [mind.rules.buildings[name].teaches.get(skill, 0) for name in region.buildings]
    return region.owner == mind.me.id and max(levels, default=0) > student.skills.get(skill, 99)


def _negotiate(mind: Mind, envoy: Character) -> None:
    talks = mind.me.talks
    towns = [
        at
        for at in mind.foreign_towns
        if not mind.regions[at].owner and talks.get(at, 0) is not None
    ]
    if envoy.at in towns:
        bribe = min(mind.me.treasury // (2 * _BRIBE), 2) * _BRIBE
        order = f"NEGOTIATE {envoy.id} BY Diplomacy"
        mind.say(f"{order} WITH {bribe}" if bribe else order)
    elif not envoy.route or envoy.route[-1] not in towns:
        if route := mind.way_to(envoy, towns, reach=12):
            mind.march(envoy, route)
        else:
            _go_home(mind, envoy)


def _direct_warlord(mind: Mind, warlord: Character) -> None:
    """Sends a warlord to join an army. Once there, he studies or makes a speech."""
    warlords = [c for c in mind.me.characters.values() if c.kind == "Warlord"]
    riding = [c for c in warlords if mind.host and c.army == mind.host.id]
    first = max(riding or warlords, key=lambda c: c.skills.get("Strategy", 0))
    # The chief warlord leads the main army. Any other joins the capital's guard.
    army = mind.host if warlord is first else mind.me.armies.get(GUARD)
    if warlord.army and not (army and army.id == warlord.army) and warlord.at == mind.me.capital:
        mind.say(f"LEAVE {warlord.id}")
    if army and army.at != warlord.at:
        mind.march(warlord, mind.way_to(warlord, [army.at]) or [])
        return
    if army and warlord.army != army.id:
        mind.say(f"JOIN {warlord.id} {army.id}")
    if _can_study(mind, warlord, "Strategy"):
        mind.say(f"STUDY {warlord.id} Strategy")
    elif (
        warlord.id == mind.me.leader
        and mind.regions[warlord.at].town
        and mind.regions[warlord.at].owner == mind.me.id
        and mind.me.morale < mind.rules.morale.highest
    ):
        mind.say(f"SPEAK {warlord.id}")


def _direct_explorer(mind: Mind, explorer: Character) -> None:
    surveys, regions = mind.view.knows.surveys, mind.regions
    here = regions[explorer.at]
    if here.ruin and not mind.armies_at.get(explorer.at):
        mind.say(f"EXPLORE {explorer.id}")
        return
    if explorer.route:
        return
    gold_country = mind.ground_for("Gold Mine")
    home = mind.me.capital or explorer.at
    promising = [
        at
        for at, region in regions.items()
        if (
            region.ruin
            and at not in mind.armies_at
            and mind.view.knows.last_seen[at] == mind.view.turn
        )
        or (region.terrain in gold_country and surveys.get(at) is None and distance(at, home) <= 2)
    ]
    if any(deposit == "gold" for deposit in surveys.values()):
        promising = [at for at in promising if regions[at].ruin]
    if explorer.at in promising:
        mind.say(f"PROSPECT {explorer.id}")
    elif route := mind.way_to(explorer, promising, reach=8):
        mind.march(explorer, route)
    elif mind.view.turn < 35:
        mind.explore(explorer)


def _direct_priest(mind: Mind, priest: Character) -> None:
    if not _go_home(mind, priest):
        return
    relics = mind.me.stock.get("relics", 0)
    level = mind.regions[priest.at].buildings.get(mind.rules.intrigue.lessons.temple, 0)
    known = max((mind.rules.abilities.get(quality, 0) for quality in priest.qualities), default=0)
    for name, needed in mind.rules.abilities.items():
        price = needed * mind.rules.intrigue.lessons.relics_per_level
        if needed == known + 1 and needed <= level and relics >= price:
            mind.say(f"STUDY {priest.id} {name}")
            return
    _cast(mind, priest)


def _cast(mind: Mind, caster: Character) -> None:
    if not _go_home(mind, caster):
        return
    me, buildings = mind.me, mind.regions[caster.at].buildings
    targets = [at for at in mind.foreign_towns if mind.regions[at].owner in mind.enemies]
    for name, ritual in mind.dice.shuffled(mind.rules.magic.rituals.items()):
        able = (
            ritual.enabled
            and ritual.quality in caster.qualities
            and ritual.building in ("", *buildings)
        )
        paid = all(me.stock.get(goods, 0) >= n for goods, n in ritual.resources.items())
        paid = paid and ritual.cost <= me.treasury
        curses = bool(ritual.sends or (ritual.enchantment and ritual.enchantment.rivals))
        if able and paid and name not in me.enchantments and (targets or not curses):
            aim = f" AT {mind.dice.choice(targets)}" if ritual.sends else ""
            mind.say(f'CAST {caster.id} "{name}"{aim}')
            return


_ROLES: dict[str, Callable[[Mind, Character], object]] = {
    "Leader": _negotiate,
    "Warlord": _direct_warlord,
    "Explorer": _direct_explorer,
    "Priest": _direct_priest,
    "Mage": _cast,
    "Spy": spymaster.run_agent,
    "Assassin": spymaster.run_agent,
}
