"""Plays the next turn as a test, without saving anything."""

from pbem.host.outgoing.reports import draw_gm_report
from pbem.host.site.lookup import require_running
from pbem.host.site.site import Site
from pbem.host.turns.run import play_turn
from pbem.store.games import Game


def dry_run(site: Site, game: Game) -> str:
    """Plays the next turn without saving it, and returns the GM's report of that turn."""
    require_running(game)
    # Nothing is kept, not even an alert about a broken bot.
    with site.trial():
        position = play_turn(site, game)
        position.entry.rerun = False
        return draw_gm_report(site, game, position).summary
