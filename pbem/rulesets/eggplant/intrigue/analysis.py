"""Characters find hidden buildings and unseen enemy armies. They need no order for it."""

from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.events.intrigue import ArmyTraced, BuildingFound
from pbem.rulesets.eggplant.places import distance
from pbem.rulesets.eggplant.rolls import roll_against, target
from pbem.rulesets.eggplant.state import Character, Faction
from pbem.rulesets.eggplant.turn import Turn

ANALYSIS = "Intelligence Analysis"


def _best_at(skill: str, characters: list[Character]) -> Character | None:
    skilled = [character for character in characters if skill in character.skills]
    return max(skilled, key=lambda character: character.skills[skill], default=None)


def find_hidden_buildings(turn: Turn, faction: Faction) -> None:
    """Searches for hidden buildings in each foreign region where the faction has characters."""
    penalty, characters = turn.rules.intrigue.spies.search_penalty, faction.characters.values()
    if penalty is None:
        return
    faction.found = [(at, name) for at, name in faction.found if name in turn.regions[at].buildings]
    for place in dict.fromkeys(character.at for character in characters):
        region = turn.regions[place]
        for name in region.buildings if region.owner != faction.id else ():
            if not turn.rules.buildings[name].hidden or (place, name) in faction.found:
                continue
            if searcher := _best_at("Observation", [c for c in characters if c.at == place]):
                needed = target(searcher.skills["Observation"], hidden=-penalty)
                roll = roll_against(turn.dice("search", searcher.key), needed)
                if roll.succeeded:  # to tell of a failure would give the building away
                    faction.found.append((place, name))
                    turn.tell(BuildingFound(searcher.id, name, place, roll), faction.id)


def trace_armies(turn: Turn, faction: Faction) -> None:
    """Rolls for the faction's best analyst to find the strongest enemy army in range."""
    reach = turn.rules.intrigue.spies.analysis_range
    enemies = [other for other in turn.factions if reach and turn.hostile(faction.id, other.id, "")]
    analyst = _best_at(ANALYSIS, list(faction.characters.values())) if enemies else None
    if not analyst:
        return
    roll = roll_against(turn.dice("analysis", faction.id), target(analyst.skills[ANALYSIS]))
    near = [
        army
        for enemy in enemies
        for army in enemy.armies.values()
        if roll.succeeded and distance(army.at, analyst.at) <= reach
    ]
    army = max(near, key=lambda army: forces.strength(turn.rules, army.stacks), default=None)
    if army:
        turn.glimpsed[faction.id].append(army.at)
    turn.tell(
        ArmyTraced(analyst.id, roll, army.key if army else "", army.at if army else ""), faction.id
    )
