"""Step 4. Finishes each building whose final payment was made last turn."""

from pbem.rulesets.eggplant.events.economy import Built, WorkLost
from pbem.rulesets.eggplant.factions.naming import town_name
from pbem.rulesets.eggplant.factions.prerequisites import what_it_lacks
from pbem.rulesets.eggplant.map import ownership
from pbem.rulesets.eggplant.rules import TOWN
from pbem.rulesets.eggplant.state import Faction, Town, Work
from pbem.rulesets.eggplant.turn import Turn


def construct_buildings(turn: Turn) -> None:
    for faction in turn.factions:
        for work in [work for work in faction.queue if work.kind == "building" and work.ready]:
            if turn.regions[work.at].buildings.get(work.what, 0) >= work.level:
                turn.tell(WorkLost(work.id, work.what, work.at), faction.id)
                ownership.cancel_work(turn, faction, work)
            elif not what_it_lacks(turn, faction, work):
                faction.queue.remove(work)
                _finish(turn, faction, work)


def _finish(turn: Turn, faction: Faction, work: Work) -> None:
    turn.change(work.at, buildings=turn.regions[work.at].buildings | {work.what: work.level})
    if work.what == TOWN:
        name = town_name(turn.rules, turn.dice("town name", work.at))
        turn.change(work.at, owner=faction.id, town=Town(name, faction.race, turn.number))
        faction.capital = faction.capital or work.at
    turn.tell(Built(work.what, work.at, work.level), faction.id)
