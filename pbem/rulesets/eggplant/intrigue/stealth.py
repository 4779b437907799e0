"""How characters hide from foreigners, and what happens to a spy who is revealed."""

from pbem.core.events import because
from pbem.rulesets.eggplant import orders
from pbem.rulesets.eggplant.armies import forces, travel
from pbem.rulesets.eggplant.events.intrigue import Fled, Sneaked, Spotted, Unmasked
from pbem.rulesets.eggplant.factions import prisoners
from pbem.rulesets.eggplant.factions.characters import is_stealthy, skill
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.rolls import quick_contest, roll_against, target
from pbem.rulesets.eggplant.state import WILD, Army, Character, Faction
from pbem.rulesets.eggplant.turn import Turn

SPYING = (orders.Spy, orders.Propaganda, orders.Steal, orders.Assassinate, orders.Sway)


def contest_stealth(turn: Turn) -> None:
    """Rolls Stealth for each character who is hiding alone. Those who lose are spotted."""
    for place, characters in turn.characters_by_place().items():
        armies = [army for army in turn.armies_at(place) if army.owner not in WILD]
        for character in characters:
            if not character.army:
                _sneak(turn, character, characters, armies)


def _sneak(turn: Turn, spy: Character, characters: list[Character], armies: list[Army]) -> None:
    place, region = spy.at, turn.regions[spy.at]
    onlookers = [other for other in characters if not turn.allied(spy.owner, other.owner)]
    troops = [army for army in armies if not turn.allied(spy.owner, army.owner)]
    in_town = bool(region.town and region.owner)
    at_home = in_town and turn.friendly(spy.owner, place)
    # Wardens are those who could arrest him: the town's owner, then armies' owners by strength.
    by_strength = sorted(troops, key=lambda army: -forces.strength(turn.rules, army.stacks))
    wardens = [region.owner] if in_town and not at_home else []
    wardens += [army.owner for army in by_strength]
    if not (wardens or onlookers) or not _is_hiding(turn, spy, [] if at_home else wardens):
        return

    alarm = 0 if at_home else on_guard(turn, place)
    stealth = target(skill(turn.rules, spy, "Stealth"), recent_thefts=-alarm)
    watch = target(_observation(turn, onlookers, troops, guarded=bool(wardens)))
    contest = quick_contest(turn.dice("stealth", spy.key), stealth, watch)
    # One who slips past a watcher that he cannot see does not learn that there was one.
    if contest.margin <= 0 or wardens or not all(map(is_stealthy, onlookers)):
        turn.tell(Sneaked(spy.id, place, contest), spy.owner)
    if contest.margin > 0:
        return
    turn.exposed[spy.key] = place
    turn.tell(Spotted(spy.key, spy.name, place), *wardens, *(other.owner for other in onlookers))
    if wardens and not at_home and -contest.margin >= turn.rules.intrigue.spies.revealed_by:
        reveal(turn, spy, turn.state.factions[wardens[0]])


def on_guard(turn: Turn, place: Place) -> int:
    """Returns the penalty to Stealth in a town that was robbed recently (a house rule)."""
    return len(_recent_thefts(turn, place)) * turn.rules.settings.theft_penalty


def raise_alarm(turn: Turn, place: Place) -> None:
    if turn.rules.settings.theft_penalty:
        turn.state.thefts[place] = (*_recent_thefts(turn, place), turn.number)


def _recent_thefts(turn: Turn, place: Place) -> list[int]:
    earliest = turn.number - turn.rules.settings.turns_on_guard
    return [when for when in turn.state.thefts.get(place, ()) if when >= earliest]


def _is_hiding(turn: Turn, character: Character, wardens: list[str]) -> bool:
    """Whether the character tries to hide from foreigners (a house rule)."""
    on_errand = isinstance(turn.actions.get(character.key), SPYING)
    hunted = any(turn.hostile(character.owner, warden, character.at) for warden in wardens)
    return is_stealthy(character) or on_errand or hunted


def _observation(
    turn: Turn, onlookers: list[Character], troops: list[Army], *, guarded: bool
) -> int:
    rules, elements = turn.rules.intrigue.spies, turn.rules.troops.elements
    levels = [other.skills["Observation"] for other in onlookers if "Observation" in other.skills]
    if any("Rec" in elements[s.design.element].classes for army in troops for s in army.stacks):
        levels.append(rules.scouts_observation)
    if guarded or not levels:
        levels.append(rules.observation)
    return max(levels)


def reveal(turn: Turn, spy: Character, hunter: Faction) -> None:
    """A revealed spy rolls Stealth to escape. If he fails, `hunter` captures him."""
    dice, place = turn.dice("escape", spy.key), spy.at
    penalty = turn.rules.intrigue.spies.escape_penalty
    roll = roll_against(dice, target(skill(turn.rules, spy, "Stealth"), revealed=-penalty))
    gait = travel.gait_of(turn.rules, turn.state.factions[spy.owner], spy)
    ways_out = [
        there
        for there in travel.exits(turn.regions, place)
        if gait.can_enter(turn.regions[place], turn.regions[there])
    ]
    refuge = dice.choice(ways_out) if roll.succeeded and ways_out else ""
    turn.tell(Fled(spy.id, roll, refuge, "" if refuge else hunter.id), spy.owner)
    turn.tell(Unmasked(spy.key, spy.name, place, caught=not refuge), hunter.id)
    if refuge:
        spy.route, spy.goal = [], ""
        turn.setbacks[spy.key] = because("had_to_flee")
        turn.exposed[spy.key] = place
        turn.relocate(spy, refuge)
    else:
        prisoners.capture(turn, spy, hunter)
