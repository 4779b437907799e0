"""The bulletin, which observers get after each turn: the gazette and the public map."""

from collections.abc import Sequence

from msgspec import structs

from pbem.host.outgoing.alerts import Topic, watched
from pbem.host.outgoing.queue import OBSERVERS, Kind, addressed, draft
from pbem.host.outgoing.relaying import defuse
from pbem.host.site import memos
from pbem.host.site.lookup import find_player, settings_of
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.host.turns.gazette import gazette_of, last_gazette
from pbem.store.games import Game


def observers_of(site: Site, game: Game) -> list[str]:
    """The addresses of the game's observers."""
    addresses = memos.OBSERVERS.get(site.store, game.name) or []
    # If the GM has lowered the limit on observers, the newest observers are left out.
    return addresses[: settings_of(site, game).hosting.observers] if addresses else []


def tell_observers(site: Site, game: Game, position: Position) -> None:
    if observers := observers_of(site, game):
        with watched(site, Topic("cannot_tell_observers", game.name)), site.transaction():
            queue_bulletin(site, game, position, observers)


def queue_bulletin(site: Site, game: Game, position: Position, readers: Sequence[str]) -> None:
    """Queues one mail for each address in `readers`, with the turn's public news and map."""
    entry = position.entry
    gazette = last_gazette(site, game) if entry.kind == "end" else gazette_of(site, game, position)
    # The gazette of a game that is over does not ask its reader for articles.
    facts = structs.asdict(gazette) | {"over": True}
    bulletin = draft(
        site,
        Kind.BULLETIN,
        game,
        turn=entry.turn,
        rerun=entry.rerun,
        over=entry.outcome.over,
        winners=[defuse(find_player(site, game, h).seat.name) for h in entry.outcome.winners],
        has_news=not gazette.is_empty,
    )
    news = "" if gazette.is_empty else "\n" + draft(site, Kind.GAZETTE, game, **facts).text
    # The map is drawn later, when the mail is sent.
    for address in readers:
        mail = addressed(site, Kind.BULLETIN, address)
        mail.game, mail.player, mail.entry, mail.turn = game.name, OBSERVERS, entry.id, entry.turn
        mail.subject, mail.text = bulletin.subject, bulletin.text + news
        site.store.outbox.save(mail)
