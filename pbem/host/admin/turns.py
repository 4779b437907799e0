"""Runs a turn now, or undoes a turn, at the GM's command.

`run_now` and `roll_back_now` handle new mail first. The caller passes in `take_mail`, because the
code that handles mail is in a higher layer.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pbem.host.history.rollback import Rollback, roll_back
from pbem.host.outgoing.tries import within_time
from pbem.host.site import memos
from pbem.host.site.lookup import find_game, require_running
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.turns.run import run_turn
from pbem.store.games import Game

TakeMail = Callable[[Site], None]


def running_game(site: Site, name: str) -> Game:
    game = find_game(site, name)
    require_running(game)
    return game


class SeenTurn(NamedTuple):
    """Records which turn of a game was next when the GM typed `pbem run`.

    A tick may run that turn while the command waits for the site's lock.
    """

    game: str
    next: int
    after_tick: bool  # whether a tick had run the turn before, and had not ended


def see_turn(site: Site, name: str) -> SeenTurn:
    game = find_game(site, name)
    return SeenTurn(game.name, game.next_turn, _tick_has_run(site, game.name, game.turn))


def _tick_has_run(site: Site, name: str, turn: int) -> bool:
    return (memos.RUN_BY_THIS_TICK.get(site.store) or {}).get(name) == turn


def turn_meant(site: Site, seen: SeenTurn) -> int:
    """Returns the number of the turn that the GM meant to run with `pbem run`."""
    # Normally this is the next turn. But suppose that a tick had just run turn 5 and was still
    # sending the reports. Then the GM meant turn 5, not turn 6.
    before = seen.next - 1
    was_at_work = seen.after_tick and not _tick_has_run(site, seen.game, before)
    return before if was_at_work else seen.next


def require_next(game: Game, turn: int) -> None:
    require_running(game)
    if turn != game.next_turn:
        raise Refusal("turn_not_next", game=game.name, turn=turn, next=game.next_turn)


def run_now(site: Site, name: str, turn: int, take_mail: TakeMail) -> Game | None:
    """Handles waiting mail, then runs `turn` even if it is not due.

    Returns None if that turn has already run.
    """
    game = find_game(site, name)
    if turn <= game.turn:
        return None
    require_next(game, turn)
    take_mail(site)
    if turn <= find_game(site, name).turn:  # a GM's mail has just run it
        return None
    require_next(find_game(site, name), turn)
    return within_time(site, partial(run_turn, site, game.name))


def roll_back_now(site: Site, name: str, plan: Rollback, note: str, take_mail: TakeMail) -> Game:
    """Carries out a plan from `plan_rollback`, once the GM has confirmed it."""
    take_mail(site)  # so that orders that name no turn are not filed for the undone one
    game = find_game(site, name)
    roll_back(site, game, plan, note)
    return game
