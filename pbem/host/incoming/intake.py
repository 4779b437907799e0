"""Handles one stored message, in a single transaction."""

import time
from collections.abc import Callable
from contextlib import suppress

from msgspec import json

from pbem.core.errors import PbemError
from pbem.core.parsing.statements import MOST_LINES
from pbem.host.incoming import refusals
from pbem.host.incoming.auth import Incoming, OpenRequest, Request, authenticate
from pbem.host.incoming.bounces import take_bounce
from pbem.host.incoming.confirmations import take_confirmation
from pbem.host.incoming.directives import DIRECTIVES
from pbem.host.incoming.envelope import Envelope, read_envelope
from pbem.host.incoming.gm.confirming import take_gm_reply
from pbem.host.incoming.gm.obeying import carry_out_confirmed
from pbem.host.incoming.header import Block
from pbem.host.incoming.prose import pass_on
from pbem.host.incoming.pruning import mark_handled
from pbem.host.outgoing.alerts import Topic, explain, tell_gm, warn_gm
from pbem.host.outgoing.queue import draft
from pbem.host.outgoing.tries import MOST_TRIES
from pbem.host.players.accounts import adopt_reset
from pbem.host.site.files import write_private
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.limits import head_of
from pbem.mail.message import read_message
from pbem.store.database import DamagedRow, StoreError
from pbem.store.inbox import Received
from pbem.store.throttled import ThrottledBlock

# For all the blocks of one message. Each alone has a limit of its own.
_MOST_LINES = 2 * MOST_LINES
_MOST_CHARACTERS = 500_000
_MOST_SECONDS = 10  # of CPU time, as even a short block may be slow to answer
_UNPROVED = ("seat", "password", "throttled", "damaged")


def _report_bounce(incoming: Incoming, envelope: Envelope) -> bool:
    if incoming.message.kind != "bounce":
        return False
    take_bounce(incoming)
    _report_ignored_blocks(incoming, envelope)
    return True


def _ignore_automatic(incoming: Incoming, envelope: Envelope) -> bool:
    message, own_address = incoming.message, incoming.site.settings.address
    if message.kind == "human" and message.sender.casefold() not in ("", own_address.casefold()):
        return False
    if message.robot_sign == "subject" and _is_typed_by_a_player(incoming, envelope):
        return _obey_blocks(incoming, envelope)
    incoming.log("automatic, or from our own address or none; not answered")
    _report_ignored_blocks(incoming, envelope)
    return True


def _is_typed_by_a_player(incoming: Incoming, envelope: Envelope) -> bool:
    """Whether the message seems to be typed by a player, rather than an automatic reply."""
    has_seen = incoming.site.store.inbox.has_seen
    typed = (block for block in envelope.blocks if not (block.quoted or block.fault))
    fresh = (block for block in typed if not has_seen(block.fingerprint))
    # A wrong password here counts towards the limit on guesses.
    results = (authenticate(incoming, block) for block in fresh)
    # A throttled block counts too, as its password will be checked later.
    return any(isinstance(result, Request) or result == "throttled" for result in results)


def _report_ignored_blocks(incoming: Incoming, envelope: Envelope) -> None:
    for block in _fresh_blocks(incoming, envelope):
        if block.password and authenticate(incoming, block) not in _UNPROVED:
            refusals.explain_not_obeyed(incoming, block)


def _refuse_past_limits(incoming: Incoming, envelope: Envelope) -> bool:
    if refusal := incoming.message.refusal:
        incoming.log(refusal.rstrip("."))
        incoming.answer(draft(incoming.site, "unread", reason=refusal))
    return bool(refusal)


def _take_gm_reply(incoming: Incoming, envelope: Envelope) -> bool:
    return take_gm_reply(incoming, has_blocks=any(not block.quoted for block in envelope.blocks))


def _take_confirmation(incoming: Incoming, envelope: Envelope) -> bool:
    blocks = _blocks_to_answer(incoming, envelope)
    if any(block.directive == "join" for block in blocks):  # they have changed their mind
        return False
    return take_confirmation(incoming, has_blocks=bool(blocks))


def _obey_blocks(incoming: Incoming, envelope: Envelope) -> bool:
    blocks = _blocks_to_answer(incoming, envelope)
    sound, faulty = [b for b in blocks if not b.fault], [b for b in blocks if b.fault]
    sizes = [len(line) for block in sound for line in block.lines if line]
    if len(sound) > 1 and (len(sizes) > _MOST_LINES or sum(sizes) > _MOST_CHARACTERS):
        limit = f"{_MOST_LINES:,} lines and {_MOST_CHARACTERS:,} characters"
        sound, faulty = [], [sound[0].faulted("too-long", limit)]
    started = time.process_time()
    for count, block in enumerate(sound):
        if count and time.process_time() - started > _MOST_SECONDS:
            faulty.insert(0, block.faulted("too-slow", str(count)))
            break
        _obey(incoming, block)
    if faulty:
        refusals.explain_faults(incoming, faulty)
    return bool(blocks)


def _pass_on_prose(incoming: Incoming, envelope: Envelope) -> bool:
    with suppress(DamagedRow), incoming.site.transaction():
        return pass_on(incoming, envelope.blocks)
    return False  # the game cannot be read, so its player gets the usual help


def _offer_help(incoming: Incoming, envelope: Envelope) -> bool:
    incoming.log("nothing in it to obey")
    refusals.explain_no_block(incoming, envelope.blocks)
    return True


# Tried in order, until one returns True to say that it has dealt with the message.
STEPS: tuple[Callable[[Incoming, Envelope], bool], ...] = (
    _report_bounce,
    _ignore_automatic,
    _refuse_past_limits,
    _take_gm_reply,
    _take_confirmation,
    _obey_blocks,
    _pass_on_prose,
    _offer_help,
)


def _fresh_blocks(incoming: Incoming, envelope: Envelope) -> list[Block]:
    """Lists the message's blocks, except those that merely quote an earlier message."""
    has_seen = incoming.site.store.inbox.has_seen
    return [
        block for block in envelope.blocks if not (block.quoted and has_seen(block.fingerprint))
    ]


def _blocks_to_answer(incoming: Incoming, envelope: Envelope) -> list[Block]:
    """Lists the message's blocks that need an answer."""
    return [
        block
        for block in _fresh_blocks(incoming, envelope)
        # A quoted order form needs an answer only if its password has been filled in.
        if not (block.quoted and block.fault)
        # A wrong password here counts towards the limit on guesses.
        or isinstance(authenticate(incoming, block), OpenRequest)
    ]


def _obey(incoming: Incoming, block: Block) -> None:
    request = authenticate(incoming, block)
    if not isinstance(request, OpenRequest):
        refusals.deny(incoming, block, request)
        return
    if isinstance(request, Request):
        _note_login(request)
    try:
        with incoming.site.transaction():
            incoming.directives[block.directive].handler(request)
    except StoreError:
        raise
    except DamagedRow as damage:
        if isinstance(request, Request):
            refusals.wait_for_repair(incoming, block, str(damage))
        else:
            tell_gm(incoming.site, Topic("damage_refuses_mail"), str(damage), a_day=1)
            refusals.refuse(request, Refusal("record_damaged"))
    except PbemError as error:
        refusals.refuse(request, error)


def _note_login(request: Request) -> None:
    incoming, game, player, block = request.incoming, request.game, request.player, request.block
    turn = max(block.turn or 0, game.next_turn)
    request.site.store.inbox.note_seat(incoming.received, game.name, player.handle, turn)
    if not incoming.released:  # a player may send again what waits, and it must not be done twice
        request.site.store.throttled.forget_copies(game.name, player.handle, block.fingerprint)
    if adopt_reset(request.site, player, block.password):
        incoming.log(f"the password of {player.handle} in {game.name} is changed")


def take_in(site: Site, received: Received) -> None:
    """Finds the blocks in a stored message, obeys them and queues the answers."""

    def read(incoming: Incoming) -> None:
        envelope = read_envelope(incoming.message.readings, DIRECTIVES)
        for step in STEPS:
            if step(incoming, envelope):
                break
        site.store.inbox.remember(envelope.fingerprints)

    _handle(site, received, read)


def take_confirmed(site: Site) -> None:
    carry_out_confirmed(site, DIRECTIVES)


def take_throttled(site: Site, blocks: list[ThrottledBlock]) -> None:
    """Handles blocks that were delayed earlier. They must all come from one message."""

    def obey(incoming: Incoming) -> None:
        for waiting in blocks:
            incoming.released = waiting
            site.store.throttled.remove(waiting)
            _obey(incoming, json.decode(waiting.block, type=Block))

    if received := site.store.inbox.get(blocks[0].message):
        _handle(site, received, obey)
    else:
        site.store.throttled.forget_message(blocks[0].message)


def _handle(site: Site, received: Received, work: Callable[[Incoming], None]) -> None:
    """Calls `work` on a stored message, in one transaction."""
    inbox = site.store.inbox
    if received.tries >= MOST_TRIES:
        _set_aside(site, received, f"pbem was stopped {MOST_TRIES} times while reading it.")
        _apologise(site, received)
        return
    inbox.count_try(received)  # committed first, in case the message kills the process
    site.answering = received.identity
    try:
        with site.transaction():
            message = read_message(received.raw, received.arrived, received.size)
            work(Incoming(site, received, message, DIRECTIVES))
            inbox.forget_try(received)
            mark_handled(site, received)
    except StoreError:
        with suppress(StoreError):
            inbox.forget_try(received)
        raise
    except Exception as error:
        # Set the message aside, so that it cannot hold up other mail.
        _set_aside(site, received, explain(site, error, may_hold_secrets=True))
        _apologise(site, received)
    finally:
        site.answering = ""


def _apologise(site: Site, received: Received) -> None:
    """Tells a player that their message could not be handled and has been set aside."""
    with suppress(Exception), site.transaction():  # the same fault may well strike again
        # Read only the headers, since the body may have caused the trouble.
        message = read_message(head_of(received.raw), received.arrived)
        incoming = Incoming(site, received, message, DIRECTIVES)
        if message.kind == "human" and incoming.seats:
            incoming.answer(draft(site, "unread", reason=""))


def _set_aside(site: Site, received: Received, why: str) -> None:
    path = site.folder / "set-aside" / f"{received.id}.eml"
    write_private(path, received.raw)
    with site.transaction():
        site.store.inbox.settle(received, "set aside")
        site.store.throttled.forget_message(received.id)
        warn_gm(site, Topic("set_aside"), why=why, path=path)
