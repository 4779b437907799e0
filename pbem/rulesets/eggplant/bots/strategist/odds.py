"""Estimates who would win a battle, using the battle rules' bonuses but no dice."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import exp
from typing import NamedTuple

from pbem.rulesets.eggplant.battle import strength
from pbem.rulesets.eggplant.battle.lineup import Force, Ground, Held
from pbem.rulesets.eggplant.bots.strategist.situation import ACADEMY, Situation
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules import FORT, Rules
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import WILD, SeenArmy, Stack
from pbem.rulesets.eggplant.steps.sieges import town_defence

_LIKELY_LED = 30  # an army of this TS is supposed to have a Warlord, unless it is seen to have none
_SCOUTING = 0.25  # what superiority in Rec is worth, as it only helps to surprise
_WALLS_UNBREACHED = 3  # what an assault on a fort loses without artillery or engineers


class Party(NamedTuple):
    """One side of a possible battle: its troops, and its commander's Strategy skill."""

    troops: tuple[tuple[Design, int], ...]
    strategy: int
    grade: float = 1  # its TS over that of `troops`, as a rival's designs are not known
    landing: bool = False


def own_party(now: Situation, stacks: Sequence[Stack], strategy: int = 0) -> Party:
    troops = tuple((stack.design, stack.count) for stack in stacks)
    return Party(troops, strategy or now.rules.battle.missing_skill)


def seen_party(now: Situation, armies: Sequence[SeenArmy]) -> Party:
    seen = [troops for army in armies for troops in army.troops]
    plain = sum(now.rules.troops.elements[t.element].ts * t.count for t in seen)
    return Party(
        tuple((Design(t.element, t.element), t.count) for t in seen),
        max(_strategy_of(now, army) for army in armies),
        sum(army.ts for army in armies) / max(plain, 1),
    )


def _strategy_of(now: Situation, army: SeenArmy) -> int:
    if army.owner in WILD:
        return now.rules.battle.unled_skill
    may_be_led = army.ts >= _LIKELY_LED and (not now.in_sight(army.at) or army in now.lurking)
    has_a_school = not now.in_sight(army.at) and ACADEMY in now.regions[army.at].buildings
    if may_be_led or has_a_school or (army.owner, army.at) in now.warlords_seen:
        return now.weights.rival_strategy
    return now.rules.battle.missing_skill


def ground_at(now: Situation, place: Place, *, walls: bool) -> Ground:
    """Returns the battlefield at a place, with any town's defences if `walls` is true."""
    region = now.regions[place]
    terrain = now.rules.terrain[region.terrain]
    held: Held = "field"
    defence = terrain.defence
    if walls and region.town:
        held = "fort" if FORT in region.buildings else "town"
        defence = town_defence(now.rules, region)
    return Ground(terrain.medium, terrain.dark, terrain.no_cavalry, held, defence)


def chance(now: Situation, attacker: Party, defender: Party, ground: Ground) -> float:
    """The attacker's chance of winning."""
    lead = _advantage(now.rules, attacker, defender, ground) * now.weights.point_of_strategy
    return 1 / (1 + exp(-max(min(lead, 20), -20)))


@lru_cache(4096)
def _advantage(rules: Rules, attacker: Party, defender: Party, ground: Ground) -> float:
    """Estimates the attacker's lead in the battle's Strategy contest, ignoring the time of day."""
    table = rules.battle.strength
    ours, theirs = _might(rules, attacker, ground), _might(rules, defender, ground)
    if not ours.strength or not theirs.strength:
        return 100 if ours.strength else -100
    our_arms = strength.superiority(table, ours, theirs, ground)
    their_arms = strength.superiority(table, theirs, ours, ground)
    lead = attacker.strategy - defender.strategy - ground.defence
    lead += strength.ratio_bonus(table, ours, theirs) - strength.ratio_bonus(table, theirs, ours)
    lead += sum(our_arms.values()) - sum(their_arms.values())
    scouting = our_arms.get("Rec", 0) - their_arms.get("Rec", 0)
    if ground.defender == "fort" and not our_arms.keys() & {"Art", "Eng"}:
        lead -= _WALLS_UNBREACHED
    return lead - scouting * (1 - _SCOUTING)


@lru_cache(4096)
def _might(rules: Rules, party: Party, ground: Ground) -> strength.Might:
    table = rules.battle.strength
    force = Force(party.troops, landed=party.landing and ground.medium != "water")
    stacks = strength.deploy(rules.troops, table, force, ground)
    plain = strength.might(table, stacks, dark=True if ground.dark else None)
    return strength.Might(
        int(plain.strength * party.grade),
        Counter({name: int(ts * party.grade) for name, ts in plain.classes.items()}),
        Counter({name: int(ts * party.grade) for name, ts in plain.counters.items()}),
    )
