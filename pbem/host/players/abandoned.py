"""Warns a player who has stopped sending orders, and later offers their seat to others."""

from pbem.host.orders.roster import missed_turns, silent_too_long
from pbem.host.outgoing.alerts import Topic, tell_gm, watched
from pbem.host.outgoing.queue import DAY, HOUR, draft, tell, withdraw
from pbem.host.players.seats import is_seated, offer_seat
from pbem.host.site import memos
from pbem.host.site.locks import orders_are_locked
from pbem.host.site.lookup import living_players, settings_of
from pbem.host.site.site import Site
from pbem.store.games import Game, Player

_WARNING = "seat-at-risk"


def offer_abandoned_seats(site: Site) -> None:
    if not site.mail_is_in:  # their orders may be lying in the mailbox
        return
    for game in site.store.games.running():
        if _has_takers(site, game) or memos.SEAT_AT_RISK.by_name(site.store):
            with watched(site, Topic("cannot_offer_seats", game.name)), site.transaction():
                _review_seats(site, game)


def _has_takers(site: Site, game: Game) -> bool:
    waiting = site.store.waiting_lists.of(game.name)
    return any(not is_seated(site, game, address) for address in waiting)


def _review_seats(site: Site, game: Game) -> None:
    is_playing = not (game.paused or orders_are_locked(site, game))
    is_allowed = is_playing and settings_of(site, game).hosting.offer_abandoned_seats
    silent = silent_too_long(site, game) if is_allowed else set()
    for player in living_players(site, game):
        is_on_holiday = player.away_until is not None and site.now < player.away_until
        is_abandoned = player.addresses and player.handle in silent and not is_on_holiday
        if is_abandoned and game.phase == "running" and _has_takers(site, game):
            _warn_or_offer(site, game, player)
        elif memos.SEAT_AT_RISK.get(site.store, player.key):
            _forget_warning(site, player)


def _forget_warning(site: Site, player: Player) -> None:
    memos.SEAT_AT_RISK.forget(site.store, player.key)
    withdraw(site, player.game, lambda mail: (mail.player, mail.kind) == (player.handle, _WARNING))


def _warn_or_offer(site: Site, game: Game, player: Player) -> None:
    warned = memos.SEAT_AT_RISK.get(site.store, player.key)
    if warned is None:
        _warn(site, game, player)
        return
    turn, until = warned
    waiting = site.store.outbox.waiting_for(game.name) if site.settings.smtp.host else []
    if any(
        (mail.player, mail.kind, mail.tries) == (player.handle, _WARNING, 0) for mail in waiting
    ):
        if until - site.now < DAY - HOUR:  # it has not left, and would now give too little time
            _warn(site, game, player)
    elif game.turn >= turn and site.now >= until:
        _forget_warning(site, player)
        offer_seat(site, game, player)
        tell_gm(site, Topic("seat_abandoned", game.name, player.handle))


def _warn(site: Site, game: Game, player: Player) -> None:
    """Warns the player that they may lose the seat unless they send orders."""
    _forget_warning(site, player)
    # The player gets at least a day. A turn that runs early does not shorten this time.
    until = max(game.deadline or site.now, site.now + DAY)
    memos.SEAT_AT_RISK.set(site.store, (game.next_turn, until), player.key)
    mail = draft(
        site,
        _WARNING,
        game,
        player=player.handle,
        missed=missed_turns(site, game)[player.handle],
        until=settings_of(site, game).schedule.local(until),
    )
    tell(site, player, mail)
    site.log(f"{game.name}: {player.handle} is warned that the seat may go to the waiting list.")
