"""Putting off a deadline that falls in a player's holiday."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from pbem.host.outgoing.queue import DAY, HOUR
from pbem.host.site import memos
from pbem.host.site.locks import orders_are_locked
from pbem.host.site.lookup import living_players, settings_of
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.host.turns.deadline import move_deadline
from pbem.store.games import Game, Player


def delay_left(site: Site, game: Game, player: Player) -> timedelta:
    allowed = settings_of(site, game).hosting.away_days * DAY
    return max(allowed - player.hours_put_off * HOUR, timedelta(0))


def put_off_for(site: Site, game: Game, player: Player, told: Iterable[Player]) -> bool:
    """Postpones a deadline that falls in the player's holiday, and returns whether it did."""
    old, back = game.deadline, player.away_until
    if game.paused or old is None or back is None or old >= back:
        return False
    if player.away_from and old < player.away_from:
        return False
    # This is None if the delay would take the player past the game's `away_days`.
    deadline = _first_deadline_back(site, game, player, old, back)
    if deadline is None:
        return False
    _charge(site, game, player, old, (deadline - old) / HOUR)
    site.log(f"{game.name}: the deadline is put off until {deadline:%F %R} UTC.")
    move_deadline(site, game, deadline, told)
    return True


def _charge(site: Site, game: Game, player: Player, was_due: datetime, hours: float) -> None:
    player.hours_put_off += hours
    site.store.players.save(player)
    earlier = memos.DELAYED_FOR.get(site.store, player.key)
    if earlier and earlier.turn == game.next_turn:
        was_due, hours = earlier.was_due, earlier.hours + hours
    memos.DELAYED_FOR.set(site.store, memos.Delay(game.next_turn, was_due, hours), player.key)


def _refund(site: Site, game: Game, player: Player) -> bool:
    """Gives a player back the hours of holiday delay that the turn did not use.

    Returns whether there were any.
    """
    delay = memos.DELAYED_FOR.get(site.store, player.key)
    if not (delay and delay.turn == game.turn):
        return False
    memos.DELAYED_FOR.forget(site.store, player.key)
    # If a turn was delayed by 48 hours but ran after only 10, then 38 are unused.
    unused = delay.hours - max((site.now - delay.was_due) / HOUR, 0)
    if unused <= 0:
        return False
    player.hours_put_off = max(player.hours_put_off - unused, 0)
    site.store.players.save(player)
    return True


def _first_deadline_back(
    site: Site, game: Game, player: Player, deadline: datetime, back: datetime
) -> datetime | None:
    schedule, left = settings_of(site, game).schedule, delay_left(site, game, player)
    latest = deadline + left + min(left, HOUR)  # a day on which clocks go back is an hour longer
    while deadline < back and deadline <= latest:
        deadline = schedule.deadline_following(deadline)
    return deadline if back <= deadline <= latest else None


def keep_holidays(site: Site, game: Game) -> None:
    """Postpones the deadline if it now falls in a player's holiday, and tells the players."""
    if any(_awaits_delay(game, player) for player in site.store.players.of(game.name)):
        with site.transaction():
            living = living_players(site, game)
            _put_off_for_each(site, game, living, told=living)


def keep_holidays_after_turn(site: Site, game: Game, position: Position) -> None:
    """Puts off the next turn's deadline if it falls in a player's holiday."""
    # Nobody is mailed here, since the reports will give the new deadline.
    out = position.entry.outcome.out
    living = [player for player in site.store.players.of(game.name) if player.handle not in out]
    if settings_of(site, game).hosting.early_turns:
        for player in living:  # a holiday that the last turn waited for passes to this one
            if _refund(site, game, player) and not orders_are_locked(site, game):
                put_off_for(site, game, player, told=[])
    _put_off_for_each(site, game, living, told=[])


def _put_off_for_each(site: Site, game: Game, players: list[Player], told: list[Player]) -> None:
    # In order of their first days, as one delay may put the deadline in the next holiday.
    for player in sorted(players, key=lambda player: player.away_from or site.now):
        if _awaits_delay(game, player) and not orders_are_locked(site, game):
            put_off_for(site, game, player, told)


def _awaits_delay(game: Game, player: Player) -> bool:
    """Whether the player will be on holiday at the deadline.

    A holiday counts only if it starts after this turn opened.
    """
    if not (player.away_from and game.opened and game.deadline):
        return False
    return game.opened < player.away_from and player.is_away(game.deadline)
