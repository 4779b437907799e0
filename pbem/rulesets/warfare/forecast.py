"""Forecasts what a nation's orders will do, assuming that no other nation's units move."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from pbem.core.events import Reason, because
from pbem.core.grids.routes import in_short
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Forecast
from pbem.rulesets.warfare.check import rehearsal
from pbem.rulesets.warfare.events import Garrisoned, Moved
from pbem.rulesets.warfare.land import Land, Piece, Square, as_text
from pbem.rulesets.warfare.steps import combat, movement
from pbem.rulesets.warfare.turn import Turn
from pbem.rulesets.warfare.view import View

_MOST_TURNS = 30


def forecast(view: View, orders: Sequence[Order]) -> Forecast:
    turn, problems = rehearsal(view, orders)
    if view.player not in turn.commands:  # the nation has fallen
        return Forecast(problems, [])
    ledger = turn.state.nations[view.player].ledger
    points = because(
        "ahead_points",
        unallocated=ledger.unallocated,
        warfare=ledger.warfare,
        economy=ledger.economy,
        culture=ledger.culture,
    )
    return Forecast(problems, [points, *_attacks(turn, view.player), *_marches(turn, view)])


def _attacks(turn: Turn, nation: str) -> Iterator[Reason]:
    for (piece, _), square in combat.aimed_attacks(turn, nation):
        if (target := turn.land.pieces.get(square)) and (odds := odds_of(turn, piece, target)):
            yield odds


def odds_of(turn: Turn, piece: Piece, target: Piece) -> Reason | None:
    """Returns a forecast line with the odds of the piece's attack or sermon, if one is possible."""
    # The rival's powers are secret, so assume that they equal the player's own.
    powers = turn.powers[piece.owner]
    if target.owner == piece.owner:
        return None
    if piece.kind != "priest":
        dice, against = powers.military, combat.defence(turn.rules, powers, target)
    elif target.kind in combat.UNDEFENDED:
        dice = against = powers.cultural
    else:
        return None
    return because(
        "ahead_attack",
        unit=getattr(piece, "name", as_text(piece.at)),
        owner=target.owner,
        kind=target.kind,
        square=as_text(target.at),
        dice=dice,
        against=against,
        chance=round(100 * turn.rules.combat.rough_chance(dice, against)),
    )


def _marches(turn: Turn, view: View) -> Iterator[Reason]:
    goals = turn.state.nations[view.player].goals
    trails: dict[str, list[Square]] = defaultdict(list)
    last_moved: dict[str, int] = {}
    turn.commands[view.player] = []
    for number in count(view.turn + 1):
        moves = [n.event for n in turn.notices if isinstance(n.event, Moved | Garrisoned)]
        for move in moves:
            trails[move.unit].append(move.to if isinstance(move, Moved) else move.at)
            last_moved[move.unit] = number
        if not moves or not goals or number == view.turn + _MOST_TURNS:
            break
        turn.notices = []
        movement.move_units(turn)
    for unit in view.chart.units:
        if unit.owner != view.player:
            continue
        trail = [unit.at, *trails[unit.name]]
        end, route = as_text(trail[-1]), _directions(turn.land, trail)
        if unit.name in goals:
            goal = as_text(goals[unit.name])
            yield because("ahead_held_up", unit=unit.name, square=end, route=route, goal=goal)
        elif route:
            arrives = last_moved[unit.name]
            yield because("ahead_march", unit=unit.name, square=end, route=route, turn=arrives)


def _directions(land: Land, trail: list[Square]) -> str:
    return in_short(
        next(direction for direction, square in land.around[here].items() if square == there)
        for here, there in pairwise(trail)
    )
