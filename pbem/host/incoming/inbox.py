"""Fetches incoming mail, and stores each message in the database before it is parsed."""

from contextlib import suppress
from functools import partial
from typing import BinaryIO

from msgspec import structs

from pbem.core.errors import PbemError
from pbem.host.incoming import throttled
from pbem.host.incoming.look_ahead import LookAhead
from pbem.host.incoming.pruning import prune
from pbem.host.incoming.replays import is_replayed, report_not_replayed
from pbem.host.outgoing.alerts import Topic, watched
from pbem.host.outgoing.tries import TookTooLong, within_time
from pbem.host.site import memos
from pbem.host.site.site import Site, founded, wall_clock
from pbem.mail.limits import LARGEST_MESSAGE, head_of
from pbem.store.database import DamagedRow


def take_mail(site: Site, about_to_run: str = "") -> None:
    """Fetches new mail, answers all waiting mail, and erases old mail.

    If a game's turn is about to run early, name that game in `about_to_run`. Any of its orders that
    were delayed by wrong passwords are then checked at once.
    """
    complete = not site.settings.imap.host
    with watched(site, Topic("cannot_fetch")):
        if not complete:
            _fetch(site)
            complete = True
    answer_waiting(site, about_to_run)
    site.mail_is_in = complete
    if complete:
        with watched(site, Topic("cannot_prune")):
            report_not_replayed(site)
            prune(site)


def answer_waiting(site: Site, about_to_run: str = "") -> None:
    with watched(site, Topic("cannot_check_throttled", detail="in order")):
        throttled.check_repaired(site)
        throttled.check_in_order(site)  # first, so that new mail does not jump the queue
    look_ahead = LookAhead(site)
    while message := site.store.inbox.next_waiting():
        from pbem.host.incoming.intake import take_in  # slow to import, and most ticks find no mail
        from pbem.host.players.new_game import start_full_games

        site.show_progress(f"Answering mail: message {message.id}")
        look_ahead.advance()
        with suppress(TookTooLong):  # its try is counted, so it is set aside in the end
            within_time(site, partial(take_in, site, message))
        if is_replayed(site, message):  # the next may hold orders for a game that this one filled
            start_full_games(site)
    confirmed = {held.game for held in site.store.gms.confirmed()}
    with watched(site, Topic("cannot_check_throttled")):
        for game in sorted({game for game, _, _ in site.store.throttled.count_by_lane()}):
            if game == about_to_run or game in confirmed or _is_due(site, game):
                throttled.check_before_turn(site, game)
        throttled.report_waiting(site)
    if confirmed:
        from pbem.host.incoming.intake import take_confirmed  # slow to import

        take_confirmed(site)
    site.show_progress("")


def _is_due(site: Site, name: str) -> bool:
    from pbem.host.turns.due import is_due

    with suppress(PbemError, DamagedRow):  # then its turn cannot run, and the GM is told of that
        game = site.store.games.get(name)
        return game is not None and game.phase == "running" and is_due(site, game)
    return False


def _fetch(site: Site) -> None:
    from pbem.host.outgoing.missed_mail import note_missed
    from pbem.mail.fetch import fetch

    imap, cursors = site.settings.imap, memos.imap_cursors(site.settings)
    site.show_progress("Fetching mail")
    folders = {}
    for batch in fetch(imap, site.folder, cursors.by_name(site.store), founded(site)):
        with site.transaction():
            for message in batch.messages:
                site.store.inbox.add(
                    _identity(message.raw), message.raw, message.arrived, message.size, message.spam
                )
            cursors.set(site.store, batch.cursor, batch.folder)
        folders[batch.folder] = structs.replace(batch, messages=[])
    note_missed(site, folders.values())


def read_raw(source: BinaryIO) -> tuple[bytes, int]:
    """Returns (message, count of bytes read). An oversized message is cut to its headers."""
    raw = source.read(LARGEST_MESSAGE + 1)
    size = len(raw)
    if not raw.strip():
        raise PbemError("That is empty. Give one whole message, with its headers.")
    if size > LARGEST_MESSAGE:
        raw = head_of(raw)
    return raw, size


def receive(site: Site, raw: bytes, size: int) -> bool:
    """Stores and answers one message as if it had been fetched. Returns whether it was new."""
    inbox, identity = site.store.inbox, _identity(raw)
    is_new = inbox.add(identity, raw, wall_clock(), size) or inbox.take_back(identity)
    answer_waiting(site)
    return is_new


def _identity(raw: bytes) -> str:
    from pbem.mail.message import identity

    return identity(raw)
