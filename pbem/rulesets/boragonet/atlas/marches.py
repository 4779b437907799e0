"""Works out where a unit can go, and when it would arrive.

The arrival times assume that the unit is supplied and that nothing blocks its way.
"""

from pbem.core.atlas import Step, Text, words
from pbem.core.grids.hexes import Hex
from pbem.core.grids.routes import spread
from pbem.rulesets.boragonet.chart import disc
from pbem.rulesets.boragonet.rules import ONE_MOV, TICKS
from pbem.rulesets.boragonet.state import Unit
from pbem.rulesets.boragonet.tasks import as_text
from pbem.rulesets.boragonet.turn import Turn
from pbem.rulesets.boragonet.view import View

# The map is too large to give every route, so routes lead only to nearby hexes and to cities.
_NEAREST_HEXES = 220
_ENEMYS_REACH = 2  # hexes


def arrival(view: View, unit: Unit, hexes: int) -> int:
    """Returns the turn in which the unit would finish a move of `hexes` hexes."""
    regained = view.rules.maxima(unit.kind, unit.tl).mov
    saved = min(unit.mov_tenths, regained * ONE_MOV - regained)  # the first tick fills it up
    # A unit moves at most one hex in each tick (a tenth of a turn).
    ticks = max(hexes, -((saved - hexes * ONE_MOV) // regained))
    return view.turn + 1 + (ticks - 1) // TICKS


def tree_of(view: View, turn: Turn, unit: Unit) -> tuple[dict[str, Step], dict[str, Text]]:
    """Finds the unit's routes for the atlas. Returns two dicts, both keyed by hex.

    The first holds the last step of the route to each hex. The second holds a warning if another
    unit may block that route.
    """
    medium = turn.chart.medium(unit.sails)
    crowded = {*turn.board, *(at for seen in view.sightings for at in disc(seen.at, _ENEMYS_REACH))}
    ways: dict[Hex, tuple[Hex, int]] = {}
    unclear: set[Hex] = set()
    # This finds the same routes as `Course.route`.
    for at, steps, before in spread(unit.at, lambda at: [(to, 1) for to in medium.beside(at)]):
        if steps:
            ways[at] = before, steps
            if at in crowded or before in unclear:
                unclear.add(at)
    tree: dict[str, Step] = {}
    warnings: dict[str, Text] = {}
    for at in [*list(ways)[:_NEAREST_HEXES], *turn.city_at]:
        while at in ways and as_text(at) not in tree:
            before, steps = ways[at]
            tree[as_text(at)] = Step(as_text(before), arrival(view, unit, steps))
            if at in unclear:
                warnings[as_text(at)] = words("in_the_way")
            at = before
    return tree, warnings
