"""Adjusts deadlines when the machine's clock jumps backwards, or is put right again."""

from datetime import datetime, timedelta

from pbem.host.outgoing.alerts import Topic, warn_gm
from pbem.host.site import memos
from pbem.host.site.lookup import settings_of
from pbem.host.site.site import Site, founded, wall_clock
from pbem.host.turns.deadline import move_period
from pbem.store.games import Game

_TOLERANCE = timedelta(minutes=15)


def last_tick(site: Site) -> datetime | None:
    return memos.LAST_TICK.get(site.store)


def check_clock(site: Site) -> None:
    ahead, games = site.now + _TOLERANCE, site.store.games.running()
    stranded = [game for game in games if game.opened and game.opened > ahead]
    latest = max([last_tick(site) or site.now, *(game.opened or site.now for game in stranded)])
    with site.transaction():
        memos.LAST_TICK.set(site.store, site.now)
        if latest > ahead:
            _go_back(site, latest, stranded)
            return
        earlier = memos.BEFORE_CLOCK_JUMP.by_name(site.store)
        for game in games:
            if game.name in earlier:
                _restore_period(site, game, earlier[game.name])


def _go_back(site: Site, latest: datetime, stranded: list[Game]) -> None:
    store, now = site.store, wall_clock()
    store.outbox.clamp_times(site.now)
    store.history.clamp_times(now)
    store.filings.clamp_times(now)
    memos.FOUNDED.set(store, min(founded(site), now))
    for game in stranded:
        period = memos.Period(game.turn, game.opened, game.deadline)
        memos.BEFORE_CLOCK_JUMP.set(store, period, game.name)
        move_period(site, game, site.now, settings_of(site, game).schedule.deadline_after(site.now))
    names = [game.name for game in stranded]
    warn_gm(
        site, Topic("clock_jumped"), before=f"{latest:%F %R}", now=f"{site.now:%F %R}", games=names
    )


def _restore_period(site: Site, game: Game, period: memos.Period) -> None:
    """Restores a game's original deadline, once a clock that jumped backwards is right again."""
    if game.turn == period.turn and period.opened and period.deadline:
        if site.now + _TOLERANCE < period.opened:
            return
        move_period(
            site, game, period.opened, max(period.deadline, game.deadline or period.deadline)
        )
        site.log(f"{game.name}: the clock is as it was, and so is the deadline.")
    memos.BEFORE_CLOCK_JUMP.forget(site.store, game.name)
