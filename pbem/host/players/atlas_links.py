"""Makes each player's private link to their published atlas, and mails them the link."""

from hashlib import sha256

from pbem.host.outgoing.queue import draft, tell, withdraw
from pbem.host.outgoing.rate_limits import answer_player
from pbem.host.site import memos
from pbem.host.site.atlas_keys import new_secret
from pbem.host.site.derived import derive
from pbem.host.site.lookup import settings_of
from pbem.host.site.site import Site
from pbem.loading.rulesets import find_ruleset
from pbem.store.games import Game, Player

PAGE = "atlas/index.html"
_KIND = "atlas-link"


def linked_players(site: Site, game: Game) -> list[Player]:
    """Lists the players who get a private link to their atlas on the web."""
    # A finished game needs no links, since its public replay shows every atlas.
    is_linked = (
        site.settings.publish.url
        and game.phase == "running"
        and settings_of(site, game).hosting.publish
        and find_ruleset(game.ruleset).picture
    )
    return [p for p in site.store.players.of(game.name) if p.addresses] if is_linked else []


def secret_of(site: Site, game: Game, player: Player) -> str:
    """The secret part of the link to the player's atlas."""
    # So the link changes whenever the seat's password or addresses change.
    seat = game.seed, player.handle, player.password_hash, player.addresses
    return new_secret(derive(site, "atlas", *seat))


def _link(site: Site, game: Game, player: Player) -> str:
    return f"{site.settings.publish.url.rstrip('/')}/{PAGE}#{secret_of(site, game, player)}"


def _digest(link: str) -> str:
    return sha256(link.encode()).hexdigest()


def mail_new_links(site: Site, game: Game) -> None:
    """Mails each player their current atlas link, unless it has already been sent.

    Call this after the atlases have been written.
    """
    for player in linked_players(site, game):
        link = _link(site, game, player)
        if memos.LINK_SENT.get(site.store, player.key) != _digest(link):
            with site.transaction():
                _withdraw_link(site, player)
                tell(site, player, draft(site, _KIND, game, player=player.handle, link=link))
                memos.LINK_SENT.set(site.store, _digest(link), player.key)


def _withdraw_link(site: Site, player: Player) -> None:
    withdraw(site, player.game, lambda mail: (mail.kind, mail.player) == (_KIND, player.handle))


def mail_link_again(site: Site, game: Game, player: Player) -> None:
    """Mails a player their current atlas link again, if it has been sent before."""
    if player.handle not in [linked.handle for linked in linked_players(site, game)]:
        return
    link = _link(site, game, player)
    if memos.LINK_SENT.get(site.store, player.key) == _digest(link):
        _withdraw_link(site, player)
        mail = draft(site, _KIND, game, player=player.handle, link=link)
        # A new thread, so that the player does not forward the link along with other mail.
        answer_player(site, player, mail, player.addresses)
