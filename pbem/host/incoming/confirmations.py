"""Handles a reply that holds a confirmation code, such as for a #join or a new address."""

from pbem.core.errors import PbemError
from pbem.host.incoming.auth import Incoming
from pbem.host.incoming.refusals import in_players_words
from pbem.host.incoming.replays import is_replayed, note_not_replayed
from pbem.host.outgoing.queue import OBSERVERS, draft, send
from pbem.host.players.accounts import add_address
from pbem.host.players.codes import CODE, DAYS_TO_REPLY
from pbem.host.players.observers import observe
from pbem.host.players.signup import find_open_game, join
from pbem.host.site.lookup import SettingsError, find_game, find_player
from pbem.mail.addresses import same
from pbem.mail.message import Message
from pbem.store.database import StoreError
from pbem.store.signups import Confirmation

_MOST_CODES = 20


def take_confirmation(incoming: Incoming, *, has_blocks: bool) -> bool:
    """Looks for a confirmation code in the message, and does what the code confirms.

    Returns True if the message needs no further answer.
    """
    if confirmation := _find_confirmation(incoming):
        _carry_out(incoming, confirmation)
        return not has_blocks
    if has_blocks or not CODE.search(incoming.message.subject):
        return False
    what = "its code is not awaited from that address"
    incoming.log(what)
    note_not_replayed(incoming.site, incoming.received, incoming.message.sender, what)
    incoming.answer(draft(incoming.site, "unconfirmed", days=DAYS_TO_REPLY))
    return True


def codes_in(message: Message) -> list[str]:
    body = (line.text for reading in message.readings for line in reading)
    codes = CODE.findall("\n".join([message.subject, *body]).lower())
    return list(dict.fromkeys(codes))[:_MOST_CODES]


def _find_confirmation(incoming: Incoming) -> Confirmation | None:
    """Finds the pending request whose confirmation code is in the message, or returns None."""
    site, message = incoming.site, incoming.message
    # A reply that came in time still counts when it is fetched again after a restore.
    now = incoming.received.arrived if is_replayed(site, incoming.received) else site.now
    for code in codes_in(message):
        found = site.store.confirmations.get(code, now)
        # Only the address that was sent the code may confirm it. Otherwise a player could put a
        # code in a letter, and the reader's reply would confirm it.
        if found and same(found.address, message.sender):
            return found
    return None


def _carry_out(incoming: Incoming, confirmation: Confirmation) -> None:
    site = incoming.site
    directive, act = ("address", _add_address) if confirmation.player else ("join", _join)
    if confirmation.player == OBSERVERS:
        directive, act = "observe", _observe
    try:
        with site.transaction():
            site.store.confirmations.forget(confirmation.code)
            act(incoming, confirmation)
    except StoreError:
        raise
    except PbemError as error:
        reason = in_players_words(site, error)
        incoming.log(f"#{directive} refused")  # without the reason, which may quote what was typed
        note_not_replayed(
            site, incoming.received, confirmation.address, f"#{directive} was refused"
        )
        mail = draft(site, "refused", directive=directive, reason=reason)
        if isinstance(error, SettingsError):  # the code can be used again, so answers are limited
            incoming.answer(mail)
            return
        site.store.confirmations.forget(confirmation.code)
        # The address has proved itself, so the limits on mail to strangers do not apply.
        send(site, mail, [confirmation.address], thread=incoming.thread)


def _add_address(incoming: Incoming, confirmation: Confirmation) -> None:
    site = incoming.site
    game = find_game(site, confirmation.game)
    player = find_player(site, game, confirmation.player)
    add_address(site, game, player, confirmation.address, incoming.thread)
    incoming.log(f"the address is added to {player.handle} in {game.name}")


def _observe(incoming: Incoming, confirmation: Confirmation) -> None:
    observe(incoming.site, confirmation.game, confirmation.address, incoming.thread)


def _join(incoming: Incoming, confirmation: Confirmation) -> None:
    site, address = incoming.site, confirmation.address
    game = find_open_game(site, confirmation.game, address)
    if place := join(site, game, address, confirmation.wish):
        send(
            site, draft(site, "waiting-list", game, place=place), [address], thread=incoming.thread
        )
