"""The grace period: after the deadline, a turn waits a little longer for missing orders."""

from datetime import datetime

from pbem.host.orders.roster import awaited_players, without_orders
from pbem.host.outgoing.queue import HOUR, Kind, draft, tell
from pbem.host.site import memos
from pbem.host.site.lookup import settings_of
from pbem.host.site.site import Site
from pbem.store.games import Game


def end_of_grace(site: Site, game: Game) -> datetime | None:
    hours = settings_of(site, game).hosting.grace_hours
    return game.deadline + hours * HOUR if game.deadline else None


def grace_runs(site: Site, game: Game) -> bool:
    """Returns whether the turn is in its grace period. If so, warns each late player once."""
    settings, until = settings_of(site, game), end_of_grace(site, game)
    if not (game.deadline and until):
        return False
    late = without_orders(site, game, awaited_players(site, game))
    if not (late and game.deadline <= site.now < until):
        return False
    if memos.GRACE_GIVEN_AFTER.get(site.store, game.name) != game.deadline:
        facts = {"turn": game.next_turn, "until": settings.schedule.local(until)}
        with site.transaction():
            memos.GRACE_GIVEN_AFTER.set(site.store, game.deadline, game.name)
            # The other players are not mailed, so that they do not learn that a rival is late.
            for player in late:
                tell(site, player, draft(site, Kind.GRACE, game, player=player.handle, **facts))
            names = ", ".join(sorted(player.handle for player in late))
            site.log(
                f"{game.name}: turn {game.next_turn} waits for {names}, "
                f"until {until:%F %R} UTC at most."
            )
    return True
