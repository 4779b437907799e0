"""Checks that a #gm block comes from one of the game's GMs, and is not automatic or stale."""

from dataclasses import dataclass
from datetime import timedelta

from msgspec import structs

from pbem.core.ruleset import Seat
from pbem.host.incoming.auth import Incoming, OpenRequest, is_verified
from pbem.host.incoming.directive import Denial, Sender
from pbem.host.incoming.header import Block, read_game, read_password, words_of
from pbem.host.incoming.replays import is_replayed, note_not_replayed
from pbem.host.site import memos
from pbem.host.site.gms import find_gm
from pbem.host.site.refusal import Refusal
from pbem.store.games import Game, Player

# Stands for the handle. No seat can have it, as handles are in lower case.
_AS_HANDLE = "GM"
_OLDEST = timedelta(days=3)  # less than the time for which a restore is remembered


@dataclass
class GmRequest(OpenRequest):
    """A #gm block that came from a GM's address, with that GM's correct password."""

    game: Game
    address: str


def gm_account(incoming: Incoming, block: Block) -> Player | None:
    """If the sender is this game's GM, returns a dummy Player for them. Otherwise None."""
    gm = block.player == _AS_HANDLE and find_gm(incoming.site, block.game, incoming.message.sender)
    if not gm:
        return None
    # With a stand-in, a GM's wrong passwords are counted just like a player's.
    return Player(
        game=gm.game,
        handle=_AS_HANDLE,
        seat=Seat(_AS_HANDLE, _AS_HANDLE),
        addresses=[gm.address],
        password_hash=gm.password_hash,
    )


def is_genuine(incoming: Incoming) -> bool:
    """Whether a GM's mail seems to come from the address that it claims."""
    # Stricter than for players, whose mail needs only `is_verified`: DMARC must not fail either.
    return is_verified(incoming) and not incoming.message.verdict.failed


def require_fresh(incoming: Incoming, fingerprint: str) -> None:
    """Refuses a GM's message if it is automatic, too old, or may have been obeyed already."""
    site, message, received = incoming.site, incoming.message, incoming.received
    if message.kind != "human":
        raise Refusal("gm_automatic")
    # Any message written before a restore from a backup may have been obeyed already.
    restored = memos.RESTORED.get(site.store)
    mark = f"gm:{message.message_id or message.written}:{fingerprint}"
    if (
        is_replayed(site, received)
        or (restored and message.written <= restored)
        or message.written < received.arrived - _OLDEST
        or site.store.inbox.has_seen(mark)
    ):
        note_not_replayed(site, received, message.sender, "a GM's commands are never done again")
        raise Refusal("gm_replayed", days=_OLDEST.days)
    # Remember the message, so that a repeat of it is refused.
    site.store.inbox.remember([mark])


def _read_login(block: Block, text: str) -> tuple[Block, str]:
    block, words = read_game(block, words_of(text))
    return read_password(structs.replace(block, player=_AS_HANDLE), words)


def _admit(incoming: Incoming, block: Block) -> GmRequest | Denial:
    """Checks a #gm block's sender and password. Returns the request, or why it is denied."""
    account, game = gm_account(incoming, block), incoming.site.store.games.get(block.game)
    # A stranger's password is never checked, so guessing teaches them nothing.
    if not (account and game):
        return "seat"
    if not is_genuine(incoming):
        return "unverified"
    denial = incoming.check_password(account, block.password)
    return denial or GmRequest(incoming, block, game, account.addresses[0])


GM = Sender(has_password=True, read_login=_read_login, admit=_admit)
