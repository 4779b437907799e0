"""Records which enemy units each alliance sees."""

from pbem.core.dice import Dice
from pbem.core.grids.hexes import Hex
from pbem.core.ruleset import clone
from pbem.rulesets.boragonet.chart import disc
from pbem.rulesets.boragonet.rules import TICKS
from pbem.rulesets.boragonet.state import NEUTRAL, Sighting, State, Unit, UnitKey
from pbem.rulesets.boragonet.turn import Turn


def look_around(turn: Turn) -> None:
    """Records the enemies that each alliance can see from its units and cities."""
    posts = [(unit.owner, at) for at, unit in turn.board.items()]
    posts += [(city.owner, city.at) for city in turn.state.cities if city.owner != NEUTRAL]
    watched: dict[str, set[Hex]] = {name: set() for name in turn.sightings}
    for owner, at in posts:
        watched[turn.alliance[owner]].update(disc(at, turn.rules.combat.sight))
    for alliance, hexes in watched.items():
        # Units aboard ships are not on the board, so they are never seen.
        for at in turn.board.keys() & hexes:
            unit = turn.board[at]
            if turn.alliance[unit.owner] != alliance:
                turn.sightings[alliance][unit.key] = _sighting(turn.tick, unit)


def file_sightings(turn: Turn) -> None:
    """Saves this turn's sightings in the state."""
    turn.state.sightings = {
        alliance: [seen[key] for key in sorted(seen)] for alliance, seen in turn.sightings.items()
    }


def after_edit(before: State, edited: State) -> State:
    """Returns the GM's edited state with each alliance's sightings brought up to date."""
    old, new = _in_sight(before), _in_sight(edited)
    state = clone(edited)
    for alliance, sightings in edited.sightings.items():
        was, now = old.get(alliance, {}), new[alliance]
        known = {(seen.owner, seen.number): seen for seen in sightings}
        # A sighting changes only if the edit changed what this alliance can see.
        seen = {key: known[key] for key in known if key in now or key not in was}
        seen |= {key: now[key] for key in now if now[key] != was.get(key)}
        state.sightings[alliance] = [seen[key] for key in sorted(seen)]
    return state


def _in_sight(state: State) -> dict[str, dict[UnitKey, Sighting]]:
    turn = Turn(state, {}, Dice(b"edit"))
    turn.tick = TICKS
    look_around(turn)
    return turn.sightings


def _sighting(tick: int, unit: Unit) -> Sighting:
    ratings = unit.att, unit.strength, unit.mov_tenths, unit.tl, unit.xp, unit.ml
    return Sighting(tick, unit.owner, unit.number, unit.kind, unit.at, *ratings)
