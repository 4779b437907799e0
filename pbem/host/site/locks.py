"""Tracks whether a turn's orders are locked after a rollback.

They are locked because the players have seen the results.
"""

from pbem.host.site.site import Site
from pbem.store.games import Game
from pbem.store.history import Entry


def locked_turn(site: Site, game: Game, turn: int) -> Entry | None:
    """If the turn was rolled back and its orders are locked, returns its history entry."""
    undone = site.store.history.last_undone(game.name, turn)
    return undone if undone and not undone.reopened else None


def orders_are_locked(site: Site, game: Game) -> bool:
    return locked_turn(site, game, game.next_turn) is not None


def attempt_at(site: Site, game: Game, turn: int) -> int:
    """Returns how many times the GM has reopened this turn for new orders after a rollback."""
    undone = site.store.history.last_undone(game.name, turn)
    if undone is None:
        return 0
    # Each attempt gets different dice, since the players have seen the last one's results.
    return undone.attempt + 1 if undone.reopened else undone.attempt
