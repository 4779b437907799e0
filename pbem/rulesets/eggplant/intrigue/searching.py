"""Prospecting for deposits, and exploring ruins."""

from pbem.core.events import Reason, because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.events.intrigue import Explored, Prospected
from pbem.rulesets.eggplant.factions.characters import skill
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rolls import roll_against, target
from pbem.rulesets.eggplant.state import MONSTERS, Character
from pbem.rulesets.eggplant.turn import Turn

PROSPECTING = "Prospecting"


def why_not_prospect(turn: Turn, prospector: Character, order: orders.Prospect) -> Reason | None:
    if PROSPECTING not in prospector.skills:
        return because("lacks_skill", character=prospector.id, skill=PROSPECTING)
    if turn.state.factions[prospector.owner].knows.surveys.get(prospector.at) is not None:
        return because("already_surveyed", place=prospector.at)
    return None


def prospect(turn: Turn, prospector: Character, order: orders.Prospect) -> None:
    _survey(turn, prospector, prospector.at)


def prospect_on_the_way(turn: Turn) -> None:
    """Makes each character with Prospecting search the unsurveyed regions he entered this turn."""
    for faction in turn.factions:
        for character in faction.characters.values():
            if PROSPECTING in character.skills:
                for place in turn.paths.get(character.key, [])[1:]:
                    if place not in faction.knows.surveys:
                        _survey(turn, character, place)


def _survey(turn: Turn, prospector: Character, place: Place) -> None:
    needed = target(prospector.skills[PROSPECTING])
    roll = roll_against(turn.dice("prospecting", prospector.key), needed)
    found = turn.state.deposits.get(place, "") if roll.succeeded else None
    turn.state.factions[prospector.owner].knows.surveys[place] = found
    turn.tell(Prospected(prospector.id, place, roll, found or ""), prospector.owner)


def why_not_explore(turn: Turn, explorer: Character, order: orders.Explore) -> Reason | None:
    if not turn.regions[explorer.at].ruin:
        return because("no_ruin", place=explorer.at)
    guarded = any(army.owner == MONSTERS for army in turn.armies_at(explorer.at))
    return because("ruin_guarded", place=explorer.at) if guarded else None


def explore(turn: Turn, explorer: Character, order: orders.Explore) -> None:
    """Explores a ruin: rolls to survive its trap, and then to find treasure (a house rule)."""
    rules, faction = turn.rules.intrigue.ruins, turn.state.factions[explorer.owner]
    dice, place = turn.dice("ruins", explorer.key), explorer.at
    trap = roll_against(dice, target(explorer.fortitude))
    if trap.verdict == "critical failure":
        turn.tell(Explored(explorer.id, place, trap, None, ""), faction.id)
        turn.remove_character(explorer)
        return
    if not trap.succeeded:
        explorer.fortitude -= rules.fortitude_lost
    search = roll_against(dice, target(skill(turn.rules, explorer, "Observation")))
    name = (
        dice.weighted([(n, f.weight) for n, f in rules.finds.items()]) if search.succeeded else ""
    )
    turn.tell(Explored(explorer.id, place, trap, search, name), faction.id)
    if name:
        find = rules.finds[name]
        turn.change(place, ruin=False)
        turn.book(faction, because("found_in_ruin", place=place), find.money, find.goods)
        if find.quality and find.quality not in explorer.qualities:
            explorer.qualities.append(find.quality)
