"""A clock that was wrong and has come back must leave nothing waiting for a far-off day."""

from datetime import datetime, timedelta

from pbem.host.alerts import warn_gm
from pbem.host.games import living_players, local_deadline, settings_of
from pbem.host.mailbox import FOUNDED
from pbem.host.post import draft, tell
from pbem.host.site import Site, wall_clock
from pbem.store.games import Game

_LAST_TICK = "last tick"
_TOLERANCE = timedelta(minutes=15)


def last_tick(site: Site) -> datetime | None:
    return site.store.memos.get(_LAST_TICK, datetime)


def check_clock(site: Site) -> None:
    store, ahead = site.store, site.now + _TOLERANCE
    stranded = [game for game in store.games.running() if game.opened and game.opened > ahead]
    latest = max([last_tick(site) or site.now, *(game.opened or site.now for game in stranded)])
    with site.transaction():
        store.memos.set(_LAST_TICK, site.now)
        if latest <= ahead:
            return
        now = wall_clock()
        store.outbox.clamp_times(site.now)
        store.history.clamp_times(now)
        store.filings.clamp_times(now)
        store.memos.set(FOUNDED, min(store.memos.get(FOUNDED, datetime) or now, now))
        for game in stranded:
            game.opened = site.now
            game.deadline = settings_of(site, game).schedule.deadline_after(site.now)
            store.games.save(game)
            _tell_players(site, game)
        text = f"It read {latest:%Y-%m-%d %H:%M} UTC, and now reads {site.now:%Y-%m-%d %H:%M}."
        if stranded:
            names = ", ".join(game.name for game in stranded)
            text += f" These games have a new deadline, a full period from now: {names}."
        warn_gm(site, "The clock has jumped back", f"{text} Check the machine's time.")


def _tell_players(site: Site, game: Game) -> None:
    if deadline := local_deadline(site, game):
        mail = draft(site, "new-deadline", game, turn=game.next_turn, deadline=deadline)
        for player in living_players(site, game):
            tell(site, player, mail)
