"""Helpers for `pbem simulate`: random valid orders, and statistics for each faction."""

import re
from collections import defaultdict

from pbem.core.dice import Dice
from pbem.core.ruleset import Notices, Tally
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events import economy
from pbem.rulesets.eggplant.events.land import CapitalFell
from pbem.rulesets.eggplant.factions.economy import Land, attributes, income
from pbem.rulesets.eggplant.outcome import lands_of
from pbem.rulesets.eggplant.places import DIRECTIONS
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.state import WILD, Faction, State
from pbem.rulesets.eggplant.view import View

_ORDERS_A_TURN = 20
_COMMON = (
    "MOVE {army} {way} {way}",
    "MOVE {army} TO {place}",
    "MOVE {character} {way} {way}",
    "CLAIM {army}",
    "MOVE {army} {way} THEN CLAIM THEN MOVE TO {anywhere} THEN CLAIM",
    "ATTACK {army} {quarry}",
    "BUILD {building} AT {own}",
    "RECRUIT {few} {troops} AT {town}",
    "RECRUIT {few} {troops} AT {town} INTO {army}",
    "HIRE {class} AT {town}",
)
_RARE = (
    "GIVE {money} TO {rival}",
    "GIVE {few} {goods} TO {rival}",
    "GIVE {army} TO {rival}",
    "GIVE REGION {own} TO {rival}",
    "GIVE MAP TO {rival}",
    "DECLARE {rival} {stance}",
    "NAME {character} {name}",
    "NAME {army} {name}",
    "NAME {town} {name}",
    "CAPITAL {town}",
    "LEADER {character}",
    "ABANDON {own}",
    "SELL {few} {goods}",
    "BUY {few} {goods}",
    "OFFER {money} TO {rival} FOR {few} {goods}",
    "OFFER {pact} AND {few} {goods} TO {rival}",
    "OFFER REGION {own} TO {rival} FOR REGION {place}",
    "ACCEPT {offer}",
    "ACCEPT {offer}",
    "BUILD {building} AT {place} FROM {town}",
    "BUILD {building}",
    "UPGRADE {building} AT {town}",
    "DISMANTLE {building} AT {own}",
    "DESIGN {name} AS {troops} TROOPS {quality} EQUIPMENT {equipment}",
    "DESIGN {name} AS {troops} FANATIC",
    "HIRE {class} AT {town} AS {character}",
    "CANCEL {work}",
    "MOVE {character} TO {place}",
    "MOVE {army}, {character} TO {anywhere}",
    "MOVE {character} TO {place} THEN EXPLORE THEN MOVE {way} THEN JOIN {army}",
    "MOVE {army} TO {own} THEN MERGE INTO {army}",
    "ATTACK {army} {quarry} THEN RAZE ALL THEN SUPPORT {way}",
    "STUDY {character} {skill} THEN SCOUT",
    "SCOUT {army}",
    "SCOUT {character}",
    "MERGE {army} INTO {army}",
    "SELL ALL {goods}",
    "GIVE ALL {goods} TO {rival}",
    "RECRUIT ALL Bowmen AT {town}",
    "CAST {character} {ritual} INTO {army}",
    "HALT {army}",
    "TRANSFER {few} {serving} FROM {army} TO {army}",
    "TRANSFER ALL {serving} FROM {army} TO {army}",
    "DISBAND {few} {serving} FROM {army}",
    "DISBAND {army}",
    "DISBAND {character}",
    "RAZE {army} {building}",
    "RAZE {army} ALL",
    "SUPPORT {army} {way}",
    "PLAN {army} OPEN {strategy} LOSING {strategy} RETREAT {few}0",
    "JOIN {character} {army}",
    "LEAVE {character}",
    "SPEAK {character}",
    "TEACH {character} {character} {skill}",
    "STUDY {character} {skill}",
    "PROSPECT {character}",
    "EXPLORE {character}",
    "NEGOTIATE {character} BY {skill} WITH {money}",
    "CAST {character} {ritual}",
    "CAST {character} {ritual} AT {place}",
    "SPY {character} ON {topic}",
    "PROPAGANDA {character}",
    "STEAL {character} {goods}",
    "ASSASSINATE {character} {foreigner}",
    "SWAY {character} {foreigner} BY {skill} WITH {money}",
    "INTERROGATE {character} {foreigner} ON {topic}",
    "INTERROGATE {foreigner} ON {topic}",
    "RELEASE {foreigner}",
    "EXECUTE {foreigner}",
)


def random_orders(view: View, dice: Dice) -> str:
    stream, words = dice("random"), _vocabulary(view)
    forms = [stream.choice(_COMMON if stream.chance(50) else _RARE) for _ in range(_ORDERS_A_TURN)]
    return re.sub(r"\{(\w+)\}", lambda blank: stream.choice(words[blank[1]]), "\n".join(forms))


def _vocabulary(view: View) -> dict[str, list[str]]:
    me, rules = view.faction, view.rules
    names = {
        "building": list(rules.buildings),
        "troops": [*me.designs, *rules.troops.elements],
        "serving": ["Bowmen", *(s.design.name for army in me.armies.values() for s in army.stacks)],
        "class": list(rules.classes),
        "goods": rules.goods,
        "quality": list(rules.troops.qualities),
        "equipment": list(rules.troops.equipment),
        "skill": [*rules.characters.skills, *rules.abilities],
        "ritual": list(rules.magic.rituals),
        "topic": ["Wealth", "towns", "army", *rules.goods],
        "name": ["Anvil", "Brook", "Cinder"],
    }
    seen = [f"{c.owner}.{c.id}" for c in view.knows.characters]
    quarries = [army.at if army.owner in WILD else army.key for army in view.knows.armies]
    held = [f"{c.owner}.{c.id}" for c in view.captives]
    return {blank: [f'"{name}"' for name in options] for blank, options in names.items()} | {
        "army": [*me.armies, *me.armies, "A1", f"A{len(me.armies) + 1}"],
        "character": [*me.characters, f"C{len(me.characters) + 1}"],
        "foreigner": [f"{view.rivals[0].id}.C1", *seen, *held],
        "quarry": [f"{view.rivals[0].id}.A1", *quarries],
        "anywhere": [f"{x},{y}" for x in (0, view.width // 2) for y in (1, view.height - 1)],
        "rival": [rival.id for rival in view.rivals],
        "place": list(view.knows.regions),
        "own": view.land or ["0,0"],
        "town": [town.at for town in view.towns] or ["0,0"],
        "work": ["Q1", *(work.id for work in me.queue)],
        "offer": [str(offer.number) for offer in me.offers] or ["1"],
        "pact": ["PEACE", "ALLIANCE"],
        "way": list(DIRECTIONS),
        "few": ["1", "2", "3", "8"],
        "money": ["10K", "100K", "1M"],
        "stance": ["ALLY", "NEUTRAL", "ENEMY"],
        "strategy": ["Attack", "All-Out Attack", "Defense", "Raid", "Parley", "Full Retreat"],
    }


def tally(state: State, notices: Notices) -> dict[str, Tally]:
    incidents, built = defaultdict(list), defaultdict(list)
    for notice in notices:
        handle = notice.seen_by[0]
        match notice.event:
            case economy.Hunger() | economy.Famine():
                incidents[handle].append("hunger")
            case economy.Deserted(lacking="money"):
                incidents[handle].append("bankruptcy")
            case CapitalFell():
                incidents[handle].append("capital lost")
            case economy.Built(building=what) | economy.Hired(kind=what):
                built[handle].append(what)
            case economy.Recruited(troops=name):
                design = state.factions[handle].designs.get(name)
                built[handle].append(design.element if design else name)
    lands = lands_of(state)
    towns = {h: sum(bool(region.town) for region in lands[h].values()) for h in state.factions}
    return {
        handle: Tally(
            levels={
                "towns": towns[handle],
                "regions": len(lands[handle]),
                "TS": sum(forces.strength(state.rules, a.stacks) for a in faction.armies.values()),
                "treasury (K)": faction.treasury // 1000,
                "treasury (% of income)": _savings(state.rules, faction, lands[handle]),
            },
            standing=(towns[handle], len(lands[handle])),
            incidents=tuple(dict.fromkeys(incidents[handle])),
            built=tuple(built[handle]),
            traits=tuple(
                dict.fromkeys(_trait(key, level) for key, level in faction.traits.items())
            ),
        )
        for handle, faction in state.factions.items()
    }


def _savings(rules: Rules, faction: Faction, land: Land) -> int:
    earned = income(rules, attributes(rules, faction, land).wealth)
    return faction.treasury * 100 // max(earned, rules.economy.money_per_wealth, 1)


def _trait(key: str, level: int) -> str:
    return key.partition(" (")[0] + (" (negative)" if level < 0 else "")


def buildable(rules: Rules) -> list[str]:
    elements = [name for name, element in rules.troops.elements.items() if element.raised_by]
    return [*rules.buildings, *rules.classes, *elements]
