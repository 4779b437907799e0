"""Derives passwords and confirmation codes from the site's secret, not at random.

After a restore from backup, a mail may be handled a second time. It must then produce the same
password or code as before.
"""

import hmac
import secrets

from msgspec import json

from pbem.host.site import memos
from pbem.host.site.passwords import hash_password, new_password
from pbem.host.site.site import Site
from pbem.store.games import Player


def origin(site: Site) -> str:
    """Returns the seed for a new password or confirmation code.

    The seed is the identity of the mail being answered. If there is no such mail, the seed is
    random.
    """
    # Use the identity of the message being answered, so a second answer has the same password.
    return site.answering or secrets.token_hex(16)


def derive(site: Site, *facts: object) -> bytes:
    """Returns a 32-byte HMAC of `facts`, keyed with the site's secret (created on first use)."""
    secret = memos.SITE_SECRET.get(site.store)
    if secret is None:
        secret = secrets.token_hex(32)
        memos.SITE_SECRET.set(site.store, secret)
    return hmac.digest(secret.encode(), json.encode(facts), "sha256")


def hash_for(site: Site, player: Player, password: str, source: str) -> str:
    """Hashes a seat's password with a repeatable salt. Pass `origin(site)` as `source`."""
    # The hash must be the same after a restore, because a reset's password is derived from it.
    return hash_password(password, derive(site, "salt", source, player.game, player.handle)[:16])


def give_password(site: Site, player: Player, chosen: str = "") -> str:
    """Sets the seat's password to `chosen`, or to a generated one, and returns the password.

    The caller must save the player.
    """
    source, seat = origin(site), (player.game, player.handle, player.addresses)
    password = chosen or new_password(derive(site, "password", source, *seat))
    player.password_hash = hash_for(site, player, password, source)
    return password
