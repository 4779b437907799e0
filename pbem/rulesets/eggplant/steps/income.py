"""Step 2. Money, food and resources come in."""

from typing import Literal

from pbem.core.events import because
from pbem.rulesets.eggplant.events.economy import (
    Famine,
    Gathered,
    Harvest,
    Hunger,
    Income,
    Stewardship,
)
from pbem.rulesets.eggplant.factions import economy
from pbem.rulesets.eggplant.rolls import Target, roll_against, target
from pbem.rulesets.eggplant.rules import FOOD
from pbem.rulesets.eggplant.state import Character, Faction
from pbem.rulesets.eggplant.turn import Turn


def collect_income(turn: Turn, faction: Faction) -> None:
    # The attributes are worked out first, so that hunger lowers next turn's and not this turn's.
    attributes = economy.attributes(turn.rules, faction, turn.land[faction.id])
    collect_money(turn, faction, attributes.wealth)
    roll_administration(turn, faction)
    roll_food(turn, faction, attributes.food)
    for name, value in attributes.resources.items():
        roll_resource(turn, faction, name, value)


def collect_money(turn: Turn, faction: Faction, wealth: Target) -> None:
    """Adds the turn's income to the treasury, with any bonus from a Finance roll."""
    money = economy.income(turn.rules, wealth)
    turn.tell(Income(wealth, money), faction.id)
    turn.book(faction, because("income"), money)
    if financiers := _in_office(turn, faction, "Finance"):
        best = max(financiers, key=lambda character: character.skills["Finance"])
        percent = _roll_stewardship(turn, best, "Finance")
        turn.book(faction, because("finance"), money * percent // 100)


def roll_administration(turn: Turn, faction: Faction) -> None:
    """Rolls Administration to reduce upkeep, if the leader has the skill and is in the capital."""
    for character in _in_office(turn, faction, "Administration"):
        if character.id == faction.leader:
            # This is a percentage. It is used in step 3, when upkeep is paid.
            turn.upkeep_saved[faction.id] = _roll_stewardship(turn, character, "Administration")


def _in_office(turn: Turn, faction: Faction, skill: str) -> list[Character]:
    if faction.id in turn.new_capitals:
        return []
    return [c for c in faction.characters.values() if c.at == faction.capital and skill in c.skills]


def _roll_stewardship(
    turn: Turn, character: Character, skill: Literal["Finance", "Administration"]
) -> int:
    rules = turn.rules.economy
    roll = roll_against(turn.dice(skill.lower(), character.owner), target(character.skills[skill]))
    percents = {"critical success": rules.critical_percent, "success": rules.skill_percent}
    percent = percents.get(roll.verdict, 0)
    turn.tell(Stewardship(skill, character.id, roll, percent), character.owner)
    return percent


def roll_food(turn: Turn, faction: Faction, food: Target) -> None:
    """Rolls for the harvest, which adds or takes away food and may leave the faction hungry."""
    roll = roll_against(turn.dice("food", faction.id), food)
    in_store = faction.stock.get(FOOD, 0)
    turn.book(faction, because("harvest"), goods={FOOD: max(roll.margin, -in_store)})
    turn.tell(Harvest(roll, faction.stock.get(FOOD, 0)), faction.id)
    if in_store + roll.margin < 0:
        go_hungry(turn, faction)


def go_hungry(turn: Turn, faction: Faction) -> None:
    if faction.morale > turn.rules.morale.lowest:
        turn.shift_morale(faction, -turn.rules.morale.lost_to_hunger)
        turn.tell(Hunger(faction.morale), faction.id)
    else:
        turn.starving.add(faction.id)  # for pay_in_money
        turn.tell(Famine(), faction.id)


def roll_resource(turn: Turn, faction: Faction, name: str, value: Target) -> None:
    """Rolls for one resource, and adds what the faction gathers to its stock."""
    roll = roll_against(turn.dice(name, faction.id), value)
    gained = max(roll.margin, 0)
    turn.tell(Gathered(name, roll, gained), faction.id)
    turn.book(faction, because("gathered"), goods={name: gained})
