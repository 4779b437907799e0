"""Sends the GM's mail to players: an announcement, a private letter or a copy of a report."""

from pbem.host.outgoing.queue import Kind, draft, tell
from pbem.host.outgoing.relaying import for_players
from pbem.host.outgoing.reports import queue_report, require_seated
from pbem.host.site.lookup import find_player, living_players, require_started
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.games import Game, Player


def _readers(site: Site, game: Game) -> list[Player]:
    is_over = game.phase == "over"
    players = site.store.players.of(game.name) if is_over else living_players(site, game)
    return [player for player in players if player.addresses]


def announce(site: Site, game: Game, text: str) -> list[Player]:
    words, readers = for_players(text), _readers(site, game)
    if not words:
        raise Refusal("announcement_empty")
    if not readers:
        raise Refusal("nobody_to_tell", game=game.name)
    mail = draft(site, "announcement", game, text=words)
    with site.transaction():
        for player in readers:
            tell(site, player, mail)
        site.log(f"{game.name}: the GM announced: {words}")
    return readers


def tell_player(site: Site, game: Game, handle: str, text: str) -> Player:
    player, words = find_player(site, game, handle), for_players(text)
    if not words:
        raise Refusal("told_nothing")
    if not player.addresses:
        raise Refusal("bots_get_no_mail")
    with site.transaction():
        tell(site, player, draft(site, "told", game, player=player.handle, text=words))
        site.log(f"{game.name}: the GM wrote to {player.handle}.")
    return player


def resend(site: Site, game: Game, handle: str | None, turn: int | None) -> list[Player]:
    """Mails a turn's report again, to one player or to all. Returns those players."""
    require_started(game)
    entry = position_of(site, game, turn).entry
    readers = [player for player in _readers(site, game) if player.joined <= entry.turn]
    if handle:
        readers = [find_player(site, game, handle)]
        require_seated(readers[0], entry)
    if not any(player.addresses for player in readers):
        raise Refusal("bots_get_no_mail")
    waiting = [mail for mail in site.store.outbox.waiting_for(game.name) if mail.entry == entry.id]
    with site.transaction():
        for player in readers:
            unsent = [mail for mail in waiting if mail.player == player.handle]
            # A report that is still in the outbox is sent now, instead of a second copy.
            for mail in unsent:
                mail.due = site.now
                site.store.outbox.save(mail)
            if {mail.recipient for mail in unsent} != set(player.addresses):
                queue_report(site, player, entry, Kind.COPY)
        whom = ", ".join(player.handle for player in readers)
        site.log(f"{game.name}: the GM resent the report of turn {entry.turn} to {whom}.")
    return readers
