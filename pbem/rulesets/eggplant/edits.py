"""Applies a GM's changes to a running game.

A GM can schedule ("aim") an event for a faction, or edit the state.
"""

from collections.abc import Container

from msgspec import structs

from pbem.core.dice import Dice
from pbem.core.errors import PbemError
from pbem.core.ruleset import AimedEvent
from pbem.core.scenario import known
from pbem.rulesets.eggplant.map.ownership import hand_over
from pbem.rulesets.eggplant.map.sight import Seen, look_around
from pbem.rulesets.eggplant.places import Place
from pbem.rulesets.eggplant.setup.world import survey_coasts
from pbem.rulesets.eggplant.state import State
from pbem.rulesets.eggplant.turn import Turn


def aim_event(state: State, event: AimedEvent) -> State:
    name = known((), "event", event.name, state.rules.events.kinds)
    last_turn = state.rules.settings.last_turn
    if last_turn and event.turn > last_turn:
        raise PbemError(f"The game ends with turn {last_turn}. Choose that turn or an earlier one.")
    return structs.replace(state, aimed=[*state.aimed, structs.replace(event, name=name)])


def after_edit(before: State, edited: State) -> State:
    state = edited.copy()
    _redraw_coasts(before, state)
    _correct_surveys(before, state)
    turn = Turn(state, {}, Dice(b"edit"))
    _hand_over_land(before, turn)
    _look_again(turn)
    return state


def _redraw_coasts(before: State, state: State) -> None:
    """Updates the `coast` and `tunnels` of regions affected by the GM's edits to the terrain."""
    old = survey_coasts(before.rules, before.regions)
    for place, new in survey_coasts(state.rules, state.regions).items():
        was = old.get(place)
        # Unaffected regions keep any value that the GM set by hand.
        if not was or (was.coast, was.tunnels) != (new.coast, new.tunnels):
            state.regions[place] = new


def _correct_surveys(before: State, state: State) -> None:
    """Updates each faction's prospecting results wherever the GM has edited a deposit."""
    # A faction cannot prospect a place twice, so it would never learn of the change itself.
    for faction in state.factions.values():
        surveys = faction.knows.surveys
        for place, found in surveys.items():
            if found is not None and state.deposits.get(place) != before.deposits.get(place):
                surveys[place] = state.deposits.get(place, "")


def _hand_over_land(before: State, turn: Turn) -> None:
    """Applies the usual effects of losing a region, wherever the GM has changed the owner."""
    for place, region in list(turn.regions.items()):
        was = before.regions.get(place)
        if was and was.owner and was.owner != region.owner:
            turn.change(place, owner=was.owner)
            hand_over(turn, place, region.owner)


def _look_again(turn: Turn) -> None:
    """Updates what each faction can see after the GM's edit."""
    earlier = {faction.id: faction.knows.copy() for faction in turn.factions}
    turn.exposed = {f"{c.owner}.{c.id}": c.at for knew in earlier.values() for c in knew.characters}
    for faction in turn.factions:
        faction.knows.last_seen = {}  # so that the look leaves only the places in sight
    look_around(turn)
    for faction in turn.factions:
        knows, knew = faction.knows, earlier[faction.id]
        sight = knows.last_seen
        # A faction still remembers what its units saw on the march last turn.
        knows.last_seen = knew.last_seen | sight
        knows.armies = _merged(knew.armies, knows.armies, sight)
        knows.characters = _merged(knew.characters, knows.characters, sight)
        in_view = {army.key for army in knows.armies}
        knows.out_of_sight = [seen for seen in knew.out_of_sight if seen.army.key not in in_view]


def _merged(earlier: list[Seen], now: list[Seen], sight: Container[Place]) -> list[Seen]:
    """Updates the `earlier` list of sighted units with those that are seen `now`."""
    fresh = {(unit.owner, unit.id): unit for unit in now}
    # Forget a unit that has vanished from a place in sight. The rest keep their order.
    kept = {(u.owner, u.id): u for u in earlier if (u.owner, u.id) in fresh or u.at not in sight}
    return list((kept | fresh).values())
