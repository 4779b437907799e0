"""Carries out a GM's mailed commands and answers them.

A command that is hard to undo waits until the GM confirms it.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from msgspec import json

from pbem.core.errors import PbemError
from pbem.host.incoming.directive import Table
from pbem.host.incoming.gm.commands import VERBS, Command, Desk
from pbem.host.incoming.gm.reading import BadLine, read_commands
from pbem.host.incoming.gm.sender import GmRequest, require_fresh
from pbem.host.incoming.notes import noted_for_block
from pbem.host.outgoing.alerts import Topic, explain, watched
from pbem.host.outgoing.gm_wording import for_mail
from pbem.host.outgoing.queue import Draft, Kind, draft, send
from pbem.host.outgoing.tries import attempt, forget_tries
from pbem.host.players.seats import other_seats
from pbem.host.site import memos
from pbem.host.site.derived import derive, origin
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.database import StoreError
from pbem.store.gms import HeldCommands

_DAYS_TO_REPLY = 2
_MOST_LINES = 500
_MOST_COMMANDS = 20


class Result(NamedTuple):
    number: int
    line: str  # empty if it is about the whole message
    done: bool
    text: str


def obey(request: GmRequest) -> None:
    """Runs a #gm block's commands or asks the GM to confirm them, and sends the answer."""
    site, incoming, block = request.site, request.incoming, request.block
    desk = Desk(site, request.game.name, request.address, incoming.directives)
    if not incoming.released:  # a block that waited and was sent again must not be done twice
        site.store.throttled.forget_copies(desk.name, block.player, block.fingerprint)
    held: list[Command] = []
    try:
        require_fresh(incoming, block.fingerprint)
        commands = _commands_in(request)
    except Refusal as refusal:
        results = [_failure(desk, refusal)]
    else:
        for earlier in site.store.gms.confirmed():
            if earlier.game == desk.name:  # these may rest on what was confirmed a moment ago
                _carry_out(site, earlier, desk.directives)
        results, held = _do_or_hold(desk, commands)
    done = sum(result.done for result in results)
    incoming.log(f"#gm for {desk.name}: {done} done, {len(results) - done} not, {len(held)} held")
    mail = _answer(desk, results, held, _hold(desk, held, block.fingerprint) if held else "")
    mail = noted_for_block(site, mail, block, incoming.message)
    send(site, mail, [desk.address], thread=incoming.thread)


def _commands_in(request: GmRequest) -> list[Command | BadLine]:
    too_long = Refusal("gm_too_long", lines=_MOST_LINES, commands=_MOST_COMMANDS)
    if len(request.block.lines) > _MOST_LINES:
        raise too_long
    handles = [player.handle for player in request.site.store.players.of(request.game.name)]
    commands = list(read_commands(request.block, handles, request.incoming.senders_gm_passwords))
    if sum(isinstance(each, Command) for each in commands) > _MOST_COMMANDS:
        raise too_long
    return commands


def _do_or_hold(
    desk: Desk, commands: Sequence[Command | BadLine]
) -> tuple[list[Result], list[Command]]:
    """Carries out commands until one needs confirming. Returns (results, held commands)."""
    results: list[Result] = []
    held: list[Command] = []
    has_failed = False
    for command in commands:
        is_grave = command.verb in VERBS and VERBS[command.verb].is_confirmed
        if isinstance(command, BadLine):
            results.append(_failure(desk, command.why, command))
            has_failed |= is_grave
        elif not (held or is_grave) and (command.verb == "status" or not has_failed):
            results.append(_do(desk, command))
        # Only the first held command gets a trial run, as later commands may depend on it.
        elif failure := _check_before_confirming(desk, command, is_tried=is_grave and not held):
            results.append(failure)
            has_failed |= is_grave
        elif has_failed:
            results.append(_failure(desk, Refusal("gm_after_failure"), command))
        else:
            held.append(command)
    return results, held


def _do(desk: Desk, command: Command) -> Result:
    verb = VERBS[command.verb]
    try:
        _require_allowed(desk, command)
        with desk.site.transaction():
            text = verb.act(desk, command)
    except StoreError:
        raise
    except PbemError as error:
        return _failure(desk, error, command)
    return Result(command.number, command.line, True, for_mail(text, desk.name).text)


def _require_allowed(desk: Desk, command: Command) -> None:
    if VERBS[command.verb].is_barred_to_players and desk.plays:
        raise Refusal("gm_plays")


def _check_before_confirming(desk: Desk, command: Command, *, is_tried: bool) -> Result | None:
    """Checks a command before asking the GM to confirm it. Returns None if it should work."""
    verb = VERBS[command.verb]
    try:
        _require_allowed(desk, command)
        if is_tried:
            # Whatever the trial run changes is undone.
            with desk.site.trial():
                (verb.check or verb.act)(desk, command)
    except StoreError:
        raise
    except PbemError as error:
        return _failure(desk, error, command)
    return None


def _failure(desk: Desk, error: PbemError, command: Command | BadLine | None = None) -> Result:
    text = for_mail(explain(desk.site, error), desk.name).text
    return (
        Result(command.number, command.line, False, text) if command else Result(0, "", False, text)
    )


def _answer(
    desk: Desk, results: Sequence[Result], held: Sequence[Command] = (), code: str = ""
) -> Draft:
    site, game = desk.site, desk.game
    taken = []
    for given in (command.arguments for command in held if command.arguments.email):
        with suppress(Refusal):
            taken += other_seats(site, game, given.email, given.player)
    return draft(
        site,
        Kind.GM_ANSWER,
        game,
        results=results,
        held=held,
        code=code,
        days=_DAYS_TO_REPLY,
        turn=game.turn,
        over=game.phase == "over",
        other_seats=taken,
    )


def _stamp(desk: Desk) -> str:
    """Returns a string that changes with each turn, edit, rollback or restore from backup."""
    store, game = desk.site.store, desk.game
    entries, restored = store.history.count(game.name), memos.RESTORED.get(store)
    return f"{game.phase} {game.turn} {game.attempt} {entries} {restored}"


def _hold(desk: Desk, commands: Sequence[Command], fingerprint: str) -> str:
    site = desk.site
    code = f"confirm{derive(site, 'gm', origin(site), desk.name, fingerprint)[:6].hex()}"
    held = HeldCommands(
        code=code,
        game=desk.name,
        address=desk.address,
        commands=json.encode(commands).decode(),
        stamp=_stamp(desk),
        expires=site.now + timedelta(days=_DAYS_TO_REPLY),
    )
    site.store.gms.hold(held)
    return code


def refuse_reply(desk: Desk, refusal: Refusal, thread: Sequence[str]) -> None:
    send(desk.site, _answer(desk, [_failure(desk, refusal)]), [desk.address], thread=thread)


def carry_out_confirmed(site: Site, directives: Table) -> None:
    """Carries out the commands that GMs have confirmed.

    Call this after all waiting mail is handled, so that "run" sees everybody's orders.
    """
    for held in site.store.gms.confirmed():
        topic = Topic("gm_commands_failed", held.game)
        with watched(site, topic):
            try:
                attempt(site, topic, partial(_carry_out, site, held, directives))
            finally:  # only a process that was killed tries again
                site.store.gms.forget(held)
                forget_tries(site, topic)


def _carry_out(site: Site, held: HeldCommands, directives: Table) -> None:
    """Carries out confirmed commands until one fails, and mails the GM the results."""
    desk = Desk(site, held.game, held.address, directives)
    with site.transaction():
        site.store.gms.forget(held)
        if held.stamp != _stamp(desk):  # the game has changed since the commands were sent
            refuse_reply(desk, Refusal("gm_stale"), held.thread)
            return
        site.log(f"{held.game}: {held.address} confirmed commands by mail.")
        results: list[Result] = []
        for command in json.decode(held.commands, type=list[Command]):
            if all(result.done for result in results):
                results.append(_do(desk, command))
            else:
                results.append(_failure(desk, Refusal("gm_after_failure"), command))
        send(site, _answer(desk, results), [held.address], thread=held.thread)
