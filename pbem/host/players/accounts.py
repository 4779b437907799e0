"""A seat's password and addresses."""

from collections.abc import Sequence

from pbem.host.outgoing.queue import draft, readdress
from pbem.host.outgoing.rate_limits import Allowance, answer_player, send_sparingly
from pbem.host.outgoing.unproved import send_unasked
from pbem.host.players.codes import DAYS_TO_REPLY, new_code
from pbem.host.site import memos
from pbem.host.site.derived import derive, hash_for, origin
from pbem.host.site.passwords import is_password, new_password, require_strong
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.addresses import same
from pbem.store.games import Game, Player

RESETS_A_DAY = 3
_MOST_ADDRESSES = 3
_NEW_ADDRESSES_A_DAY = 5


def change_password(
    site: Site, game: Game, player: Player, password: str, thread: Sequence[str] = ()
) -> None:
    password_hash = hash_for(site, player, password, origin(site))
    mailboxes = (address.partition("@")[0] for address in player.addresses)
    require_strong(password, [game.name, game.ruleset, player.handle, *mailboxes])
    _set_password(site, player, password_hash)
    _tell_every_address(site, game, player, "password-changed", thread)


def _set_password(site: Site, player: Player, password_hash: str) -> None:
    """Sets a new password, and cancels any pending request for a reset or a new address."""
    # The pending requests may have come from somebody who stole the old password.
    player.password_hash, player.reset_hash = password_hash, ""
    site.store.players.save(player)
    site.store.confirmations.forget_seat(player.game, player.handle)


def _pending_reset(site: Site, player: Player, *, by_owner: bool) -> str:
    """Starts a password reset, unless one is already pending. Returns the password to mail.

    It returns "" if there is nothing to mail. The old password works until the new one is first
    used.
    """

    def password_from(source: str) -> str:
        # The hash is an ingredient, so a reset is never revived once the seat's password changes.
        return new_password(derive(site, "reset", source, player.key, player.password_hash))

    # Anybody may ask for a reset, so asking twice gives the same new password.
    if player.reset_hash:
        pending = password_from(memos.RESET_ORIGIN.get(site.store, player.key) or "")
        if is_password(pending, player.reset_hash):
            return pending
        # The pending password can no longer be derived. Only the seat's owner may replace it.
        if not by_owner:
            return ""
    source = origin(site)
    password = password_from(source)
    memos.RESET_ORIGIN.set(site.store, source, player.key)
    player.reset_hash = hash_for(site, player, password, source)
    site.store.players.save(player)
    return password


def reset_password(
    site: Site, game: Game, player: Player, *, by_owner: bool, thread: Sequence[str] = ()
) -> bool:
    """Mails a new password to the seat's player, and returns whether a mail was queued.

    `by_owner` is True if that player asked for the reset.
    """
    # The daily limit stops only the mail, not the reset. That way, a request that is handled again
    # after a restore gives the same password.
    password = _pending_reset(site, player, by_owner=by_owner) if player.addresses else ""
    if not password:
        return False
    mail = draft(site, "reset", game, player=player.handle, password=password)
    if not by_owner:
        return send_unasked(site, player, mail)
    allowance = Allowance(f"reset:{player.key}:own", RESETS_A_DAY)
    return send_sparingly(site, mail, player.addresses, allowance, player=player, thread=thread)


def adopt_reset(site: Site, player: Player, password: str) -> bool:
    """If the player has used the password from a reset, makes it their only password.

    Returns whether it did.
    """
    if not is_password(password, player.reset_hash):
        return False
    _set_password(site, player, player.reset_hash)
    return True


def ask_to_add_address(site: Site, game: Game, player: Player, address: str) -> None:
    """Mails a confirmation code to a new address. The address is added when its owner replies."""
    _require_room(site, player, address)
    with site.transaction():
        code = new_code(site, game, address, player=player.handle)
        mail = draft(
            site, "confirm-address", game, player=player.handle, code=code, days=DAYS_TO_REPLY
        )
        allowance = Allowance(f"address:{player.key}", _NEW_ADDRESSES_A_DAY)
        if not send_sparingly(site, mail, [address], allowance):
            raise Refusal("too_many_new_addresses")


def add_address(
    site: Site, game: Game, player: Player, address: str, thread: Sequence[str] = ()
) -> None:
    """Adds an address whose owner has replied with the confirmation code."""
    _require_room(site, player, address)
    player.addresses.append(address)
    site.store.players.save(player)
    _tell_every_address(site, game, player, "addresses", thread)


def _require_room(site: Site, player: Player, address: str) -> None:
    if address.casefold() in (known.casefold() for known in player.addresses):
        raise Refusal("address_known", address=address)
    if address.casefold() == site.settings.address.casefold():
        raise Refusal("address_is_sites", address=address)
    if len(player.addresses) >= _MOST_ADDRESSES:
        raise Refusal("too_many_addresses", most=_MOST_ADDRESSES)


def remove_address(
    site: Site, game: Game, player: Player, address: str, thread: Sequence[str] = ()
) -> str:
    """Removes an address from a seat. Returns the address, spelt as the player registered it."""
    alike = [known for known in player.addresses if same(known, address)]
    if not alike:
        raise Refusal("address_unknown", addresses=player.addresses)
    if len(player.addresses) == 1:
        raise Refusal("only_address")
    removed = next((known for known in alike if known.casefold() == address.casefold()), alike[0])
    player.addresses.remove(removed)
    player.reset_hash = ""  # that mailbox has a copy of the reset password
    site.store.players.save(player)
    readdress(site, player)
    _tell_every_address(site, game, player, "addresses", thread, removed)
    return removed


def _tell_every_address(
    site: Site, game: Game, player: Player, kind: str, thread: Sequence[str], *former: str
) -> None:
    """Tells all of a seat's addresses about a change to the account, in case a thief made it."""
    mail = draft(site, kind, game, player=player.handle, addresses=player.addresses)
    answer_player(site, player, mail, [*player.addresses, *former], thread)
