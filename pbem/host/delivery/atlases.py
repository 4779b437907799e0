"""Draws a player's atlas to attach to a mail.

The atlas is drawn just before sending, so it shows the orders that are on file then.
"""

from pbem.host.outgoing.alerts import Topic, clear_alarm, watched
from pbem.host.outgoing.queue import Kind
from pbem.host.outgoing.tries import GivenUp, attempt, forget_tries
from pbem.host.players.atlas_mail import comes_with_reports
from pbem.host.players.atlases import player_atlas
from pbem.host.site.lookup import find_game, find_player
from pbem.host.site.positions import position_of
from pbem.host.site.site import Site
from pbem.mail.compose import Attachment
from pbem.report.atlas.page import atlas_page
from pbem.store.games import Game
from pbem.store.outbox import Outgoing


def _drawn(site: Site, game: Game, handle: str) -> Attachment:
    atlas = player_atlas(site, game, find_player(site, game, handle), position_of(site, game))
    name = f"{game.name}-{handle}-{game.turn}-atlas.html"
    return Attachment(name, "text/html", atlas_page(atlas).encode())


def asked_for(site: Site, mail: Outgoing) -> Attachment:
    """Draws the atlas that a player asked for with #atlas, and returns it as an attachment."""
    topic = Topic("no_atlas", mail.game, mail.player)
    try:
        drawn = attempt(site, topic, lambda: _drawn(site, find_game(site, mail.game), mail.player))
    except GivenUp:
        forget_tries(site, topic)  # the mail's own waits keep the next tries far apart
        raise
    clear_alarm(site, topic)
    return drawn


def for_report(site: Site, mail: Outgoing, game: Game) -> list[Attachment]:
    """Draws the atlas for the latest turn's report, if the player gets atlases with reports."""
    is_latest = mail.kind in (Kind.REPORT, Kind.COPY) and mail.turn == game.turn
    if is_latest and comes_with_reports(site, mail.game, mail.player):
        # If drawing fails, the report goes without the atlas and the GM is told.
        with watched(site, Topic("no_atlas", mail.game, mail.player)):
            return [_drawn(site, game, mail.player)]
    return []
