"""Raiders, who plunder until beaten or dispersed. A ritual or random event sends them."""

from pbem.core.events import because
from pbem.rulesets.eggplant.armies import forces
from pbem.rulesets.eggplant.armies.casualties import at_sea
from pbem.rulesets.eggplant.events.magic import RaidersCame, RaidersPlundered
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rules.magic_and_events import Band
from pbem.rulesets.eggplant.rules.troops import Design
from pbem.rulesets.eggplant.state import Army
from pbem.rulesets.eggplant.turn import Turn


def _band_id(place: Place) -> str:
    # Such as "band-12,7". Numbering the bands instead would tell players how many exist.
    return f"band-{place}"


def troops_for(turn: Turn, band: Band, place: Place) -> dict[str, int]:
    return band.water_troops if at_sea(turn, place) else band.troops


def send(turn: Turn, who: str, band: Band, place: Place) -> None:
    fresh = Army(who, _band_id(place), place)
    army = turn.state.wild.get(fresh.key) or turn.add_army(fresh)
    troops = troops_for(turn, band, place)
    for element, number in troops.items():
        forces.add_troops(army, Design(element, element), number)
    turn.paths[army.key] = [place]  # it counts as having moved, so it is never the defender
    turn.tell(RaidersCame(who, place, troops), turn.regions[place].owner)


def newly_raided(turn: Turn) -> set[Place]:
    return {army.at for key, army in turn.state.wild.items() if key in turn.paths}


def plunder_and_disperse(turn: Turn) -> None:
    rules = turn.rules.events
    for army in [army for army in turn.state.wild.values() if army.id == _band_id(army.at)]:
        dispersed = turn.dice("dispersal", army.key).chance(rules.dispersal)
        if dispersed:
            turn.remove_army(army)
        if victim := turn.state.factions.get(turn.regions[army.at].owner):
            taken = min(rules.plunder, victim.treasury)
            turn.book(victim, because("raided", who=army.owner, place=army.at), -taken)
            turn.tell(RaidersPlundered(army.owner, army.at, taken, dispersed), victim.id)
