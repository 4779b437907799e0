"""Deletes a game. The game must be over, or not yet started."""

from contextlib import suppress

from pbem.host.outgoing.queue import draft, send
from pbem.host.site import memos
from pbem.host.site.refusal import Refusal
from pbem.host.site.settings import game_file
from pbem.host.site.site import Site
from pbem.store.deletion import delete_rows_of
from pbem.store.games import Game


def require_deletable(site: Site, game: Game) -> None:
    if game.phase == "running":
        raise Refusal("delete_while_running", game=game.name)
    if (
        site.settings.smtp.host
        and game.phase == "over"
        and site.store.outbox.waiting_for(game.name)
    ):
        raise Refusal("delete_before_mail", game=game.name)


def delete_game(site: Site, game: Game) -> None:
    """Deletes the game and its game.toml. If it had not started, tells those who signed up."""
    require_deletable(site, game)
    with site.transaction():
        hopefuls = _addresses_signed_up(site, game) if game.phase == "forming" else []
        delete_rows_of(site.store.db, game.name)
        memos.forget_game(site.store, game.name)
        send(site, draft(site, "called-off", name=game.name), hopefuls)
        site.log(f"{game.name}: the GM deleted the game.")
    site.positions.pop(game.name, None)
    site.game_settings.pop(game.name, None)
    path = game_file(site.folder, game.name)
    path.unlink(missing_ok=True)
    with suppress(OSError):  # the GM's own files stay
        path.parent.rmdir()


def _addresses_signed_up(site: Site, game: Game) -> list[str]:
    """Returns the addresses of a game's players, observers and waiting list."""
    store = site.store
    # A player is left out if their welcome mail was never sent.
    untold = {m.recipient for m in store.outbox.unsent_for(game.name) if m.kind == "welcome"}
    addresses = [
        *(address for player in store.players.of(game.name) for address in player.addresses),
        *store.waiting_lists.of(game.name),
        *(memos.OBSERVERS.get(store, game.name) or []),
    ]
    return [address for address in dict.fromkeys(addresses) if address not in untold]
