"""Appoints and removes GMs who run a game by mail, and tells players if a GM plays too."""

import secrets

from pbem.host.outgoing.queue import draft, send, tell
from pbem.host.site import memos
from pbem.host.site.addresses import checked_address, players_address
from pbem.host.site.gms import find_gm, gm_addresses, seats_played
from pbem.host.site.passwords import hash_with_sieve, is_password, new_password, password_as_read
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.addresses import canonical
from pbem.store.games import Game
from pbem.store.gms import Gm


def appoint_gm(site: Site, game: Game, email: str, password: str = "") -> str:
    """Lets an address run the game by mail, and returns the GM's password."""
    address = players_address(site, email)
    players = site.store.players.of(game.name)
    if any(is_password(password_as_read(password), player.password_hash) for player in players):
        raise Refusal("gm_password_is_a_players")
    password = password or new_password(secrets.token_bytes(16))
    gm = Gm(game=game.name, address=address, password_hash=hash_with_sieve(password))
    with site.transaction():
        # Appointing a GM again replaces their password and cancels their unconfirmed commands.
        if old := find_gm(site, game.name, address):
            site.store.gms.remove(old)
        site.store.gms.save(gm)
        # The password is never mailed.
        send(site, draft(site, "gm-welcome", game), [address])
        site.log(f"{game.name}: {address} may run the game by mail.")
    return password


def remove_gm(site: Site, game: Game, email: str) -> None:
    gm = find_gm(site, game.name, checked_address(email))
    if not gm:
        others = [each.address for each in site.store.gms.of(game.name)]
        raise Refusal("not_a_gm", game=game.name, address=email, others=others)
    with site.transaction():
        site.store.gms.remove(gm)
        site.log(f"{game.name}: {gm.address} may no longer run the game by mail.")


def declare_playing_gms(site: Site) -> None:
    """In each unfinished game, tells the players if a GM is also playing."""
    store = site.store
    for game in (game for game in store.games.all() if game.phase != "over"):
        addresses = gm_addresses(site, game.name)
        played = {seat: each for each in addresses for seat in seats_played(site, game.name, each)}
        if not played:
            continue
        with site.transaction():
            for seat, address in played.items():
                memos.PLAYED_BY_GM.set(store, canonical(address), f"{game.name}:{seat}")
            for player in store.players.of(game.name):
                told = memos.TOLD_GM_PLAYS.get(store, player.key) or []
                # A player is told again only if a GM takes another seat.
                if player.addresses and played.keys() - {*told, player.handle}:
                    tell(site, player, draft(site, "gm-plays", game, seats=list(played)))
                    memos.TOLD_GM_PLAYS.set(store, list(played), player.key)
