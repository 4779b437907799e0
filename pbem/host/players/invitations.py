"""Invites the players of one game to join another, even one that is not open to the public."""

from pbem.host.outgoing.queue import draft, send
from pbem.host.players.adverts import advert_of
from pbem.host.players.codes import DAYS_TO_REPLY, new_code
from pbem.host.site import memos
from pbem.host.site.site import Site
from pbem.mail.addresses import canonical
from pbem.store.games import Game


def invite_players(site: Site, game: Game, old: Game) -> list[str]:
    """Invites the players of the game `old` to join `game`, and returns their addresses."""
    firsts = [player.addresses[0] for player in site.store.players.of(old.name) if player.addresses]
    guests = list({canonical(address): address for address in firsts}.values())
    facts = {"old": old.name, "offer": advert_of(site, game), "days": DAYS_TO_REPLY}
    with site.transaction():
        memos.INVITED.set(site.store, guests, game.name)
        for address in guests:
            code = new_code(site, game, address)
            send(site, draft(site, "invitation", game, code=code, **facts), [address])
        site.log(f"{game.name}: the GM invited the players of {old.name}.")
    return guests
