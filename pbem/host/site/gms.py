"""Who a game's GMs are, and whether one of them also plays in it."""

from collections.abc import Iterable
from contextlib import suppress

from pbem.host.site import memos
from pbem.host.site.masking import passwords_among
from pbem.host.site.site import Site
from pbem.mail.addresses import canonical, is_among, same
from pbem.store.database import DamagedRow
from pbem.store.gms import Gm


def find_gm(site: Site, game: str, address: str) -> Gm | None:
    """Returns the game's GM with this address, or None. That GM may run the game by mail."""
    return next((gm for gm in site.store.gms.of(game) if same(gm.address, address)), None)


def posts_of(site: Site, address: str) -> list[Gm]:
    """Returns a `Gm` record for each game that this address may run by mail."""
    return [gm for gm in site.store.gms.all() if same(gm.address, address)]


def gm_passwords_in(site: Site, lines: Iterable[str], addresses: Iterable[str]) -> set[str]:
    """Searches `lines` for the password of any GM whose email address is in `addresses`.

    Pass only the addresses of the person who wrote the lines. Otherwise a stranger could test many
    guesses at a GM's password in one message.
    """
    with suppress(DamagedRow):
        posts = [gm for address in addresses for gm in posts_of(site, address)]
        return passwords_among(lines, [gm.password_hash for gm in posts])
    return set()


def gm_addresses(site: Site, game: str) -> list[str]:
    """The addresses of the GMs who run this game by mail, plus that of the site's GM."""
    addresses = [gm.address for gm in site.store.gms.of(game)]
    if site.settings.gm and not is_among(site.settings.gm, addresses):
        addresses.append(site.settings.gm)
    return addresses


def seats_played(site: Site, game: str, address: str) -> list[str]:
    """Returns the handles under which the GM at `address` plays in this game."""
    with suppress(DamagedRow):
        # Seats in a finished game still count, because the ending can be undone.
        return [
            player.handle
            for player in site.store.players.of(game)
            if is_among(address, player.addresses)
            # Once declared to the players, a seat counts even if its address changes.
            or memos.PLAYED_BY_GM.get(site.store, player.key) == canonical(address)
        ]
    return []  # a game whose seats cannot be read is set aside, and its GM must hear why


def any_gm_plays(site: Site, game: str) -> bool:
    return any(seats_played(site, game, address) for address in gm_addresses(site, game))


def plays_anywhere(site: Site, address: str) -> bool:
    games = (name for name in site.store.games.names() if not site.store.games.is_over(name))
    return any(seats_played(site, game, address) for game in games)
