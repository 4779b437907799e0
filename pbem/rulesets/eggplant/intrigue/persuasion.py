"""Persuades a character or a neutral town to join a faction (house rules)."""

from pbem.core.errors import either
from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.intrigue import Negotiated
from pbem.rulesets.eggplant.factions import lookup
from pbem.rulesets.eggplant.factions.characters import skill
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.orders.matching import find, same_name
from pbem.rulesets.eggplant.rolls import Contest, quick_contest, target
from pbem.rulesets.eggplant.rules.traits import TraitName
from pbem.rulesets.eggplant.state import GARRISON, Army, Character, Faction
from pbem.rulesets.eggplant.turn import Turn

Persuasion = orders.Negotiate | orders.Sway


def _skill_named(turn: Turn, order: Persuasion) -> str:
    return find(order.skill, turn.rules.intrigue.persuasion.skills) or ""


def why_not_persuade(turn: Turn, order: Persuasion) -> Reason | None:
    skills = turn.rules.intrigue.persuasion.skills
    return None if _skill_named(turn, order) else because("not_persuasive", skills=either(skills))


def hatred(faction: Faction, skill_used: str, race: str) -> int:
    """Returns the penalty to a Diplomacy roll for hating `race`. Other skills have none."""
    enemies = faction.subjects(TraitName.RACIAL_ENEMY) if skill_used == "Diplomacy" else {}
    return max((level for hated, level in enemies.items() if same_name(hated, race)), default=0)


def persuade(
    turn: Turn, envoy: Character, order: Persuasion, race: str, will: int, **modifiers: int
) -> Contest:
    """Rolls a Quick Contest in which an envoy tries to win over a town or a character.

    `race` and `will` describe the target.
    """
    rules, faction = turn.rules.intrigue.persuasion, turn.state.factions[envoy.owner]
    offered = faction.treasury if order.money is None else min(order.money, faction.treasury)
    bonus = min(offered // rules.money_per_bonus, rules.most_bonus)
    # The bribe is spent even if the envoy loses.
    turn.book(faction, because("bribe", character=envoy.id), -bonus * rules.money_per_bonus)
    name = _skill_named(turn, order)
    penalty = hatred(faction, name, race)
    needed = target(skill(turn.rules, envoy, name), money=bonus, Racial_Enemy=-penalty, **modifiers)
    return quick_contest(turn.dice("persuasion", envoy.key), needed, target(will))


def why_not_negotiate(turn: Turn, envoy: Character, order: orders.Negotiate) -> Reason | None:
    region = turn.regions[envoy.at]
    if not region.town or region.owner:
        return because("not_in_neutral_town", character=envoy.id)
    if turn.state.factions[envoy.owner].talks.get(envoy.at, 0) is None:
        return because("talks_ended", town=region.town.name)
    return why_not_persuade(turn, order)


def negotiate(turn: Turn, envoy: Character, order: orders.Negotiate) -> None:
    """Rolls one round of talks with a neutral town, which joins the faction after enough wins."""
    rules, faction = turn.rules.intrigue.persuasion, turn.state.factions[envoy.owner]
    place, town = envoy.at, turn.regions[envoy.at].town
    assert town
    contest = persuade(turn, envoy, order, town.race, rules.town_will)
    wins_before = faction.talks.get(place) or 0
    wins: int | None = wins_before + 1 if contest.margin > 0 else wins_before
    if contest.first.verdict == "critical failure":
        # The town will never talk to this faction again.
        wins = None
    faction.talks[place] = wins
    joined = wins is not None and wins >= rules.wins_for_town
    name = _skill_named(turn, order)
    turn.tell(Negotiated(envoy.id, place, town.name, name, contest, wins, joined), faction.id)
    if joined:
        del faction.talks[place]
        ownership.hand_over(turn, place, faction.id)
        for garrison in [army for army in turn.armies_at(place) if army.owner == GARRISON]:
            turn.remove_army(garrison)
            turn.add_army(
                Army(faction.id, lookup.unused_army_number(faction), place, garrison.stacks)
            )
