"""Checks a nation's orders with a trial turn, using only what that nation knows.

The trial stops before the first dice roll.
"""

from collections.abc import Sequence
from functools import partial

from msgspec import structs

from pbem.core.adjudication import play_alone
from pbem.core.events import because
from pbem.core.parsing.orders import Order
from pbem.core.ruleset import Problem
from pbem.rulesets.warfare.land import Land, Square, as_text
from pbem.rulesets.warfare.resolve import BEFORE_THE_DICE
from pbem.rulesets.warfare.state import Nation, State
from pbem.rulesets.warfare.steps import combat
from pbem.rulesets.warfare.turn import Turn
from pbem.rulesets.warfare.view import View


def check(view: View, orders: Sequence[Order]) -> list[Problem]:
    return rehearsal(view, orders)[1]


def rehearsal(view: View, orders: Sequence[Order]) -> tuple[Turn, list[Problem]]:
    # Rivals' ledgers are secret. They give no orders here, so copies of the player's will do.
    nations = {
        handle: Nation(standing.name, structs.replace(view.ledger), fell_to=standing.fell_to)
        for handle, standing in view.nations.items()
    }
    nations[view.player].goals = {name: route.goal for name, route in view.routes.items()}
    known = State(view.rules, view.turn, nations, view.chart)
    steps = *BEFORE_THE_DICE, _warn_of_futile_attacks
    return play_alone(partial(Turn, known), steps, view.player, orders)


def _warn_of_futile_attacks(turn: Turn) -> None:
    """Warns of each attack or sermon that is sure to find no target on its square."""
    land = turn.land
    for nation in turn.commands:
        for (piece, order), square in combat.aimed_attacks(turn, nation):
            target = land.pieces.get(square)
            if piece.kind == "priest":
                if not (target and target.owner != nation and target.kind in combat.UNDEFENDED):
                    turn.fail(nation, order, because("no_audience", square=as_text(square)))
            # An enemy may yet move onto a square that is empty now.
            elif not _enemy_could_be(land, nation, square):
                turn.fail(nation, order, because("no_enemy", square=as_text(square)))


def _enemy_could_be(land: Land, nation: str, square: Square) -> bool:
    near = [*land.beside(square), *filter(None, [land.pieces.get(square)])]
    return square not in land.lakes and any(piece.owner != nation for piece in near)
