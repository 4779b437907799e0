"""Tells a sender why their message was refused. A stranger is never told who the players are."""

import re
from collections.abc import Sequence

from msgspec import json

from pbem.core.errors import PbemError
from pbem.host.incoming.auth import Incoming, OpenRequest, Request, authenticate
from pbem.host.incoming.directive import Denial
from pbem.host.incoming.gm.sender import gm_account
from pbem.host.incoming.guesses import is_throttled
from pbem.host.incoming.header import Block
from pbem.host.incoming.replays import note_not_replayed
from pbem.host.outgoing.alerts import Topic, tell_gm
from pbem.host.outgoing.queue import draft
from pbem.host.outgoing.rate_limits import Allowance, send_sparingly
from pbem.host.outgoing.unproved import send_unasked
from pbem.host.site.gms import posts_of
from pbem.host.site.lookup import SettingsError
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.store.games import Player
from pbem.store.throttled import DAMAGED, ThrottledBlock

_WARNINGS_A_DAY = 3
# From a line's first mark to its last, as what was typed may hold more of them.
_QUOTED = re.compile(r"(?<![\w:])(?<!such as )(?<!a line )'.*'(?!\w)")
_BRACKETED = re.compile(r"\(.*\)")
_DENIALS: dict[Denial, str] = {
    "seat": "no such game or player, or too many guesses from other addresses",
    "password": "wrong password",
    "sender": "not a registered address",
    "unverified": "no DKIM or DMARC pass from the server in verified_by",
}


def in_players_words(site: Site, error: PbemError) -> str:
    """The text that explains an error to a player. Details of a settings error go to the GM."""
    if isinstance(error, SettingsError):
        tell_gm(site, Topic("settings_refuse_mail"), str(error), a_day=1)
        error = Refusal("settings_broken")
    return error.worded(site.templates()) if isinstance(error, Refusal) else str(error)


def refuse(request: OpenRequest, error: PbemError) -> None:
    """Tells the sender that their directive was refused, and why, and logs the refusal."""
    incoming, name = request.incoming, request.block.directive
    whose = _whose(request.player if isinstance(request, Request) else None)
    reason = in_players_words(request.site, error)
    if isinstance(request, Request):
        _note_if_replayed(incoming, f"#{name}{whose} was refused")
    else:
        reason = _without_typed_words(reason)
    why = "" if incoming.directives[name].refusals_are_secret else f": {reason.rstrip('.')}"
    incoming.log(f"#{name}{whose} refused{why}")
    request.answer("refused", directive=name, reason=reason)


def _without_typed_words(reason: str) -> str:
    """Removes the sender's own words from the text of a refusal."""
    # With a forged From address, a sender could have us mail their words to a stranger.
    return _BRACKETED.sub("(...)", _QUOTED.sub("'...'", reason))


def _note_if_replayed(incoming: Incoming, what: str) -> None:
    note_not_replayed(incoming.site, incoming.received, incoming.message.sender, what)


def deny(incoming: Incoming, block: Block, denial: Denial) -> None:
    """Tells the sender that a block's seat, password or address is wrong.

    If the denial is "throttled" or "damaged", the block is stored to be tried later instead.
    """
    site = incoming.site
    if denial == "damaged":
        wait_for_repair(incoming, block, site.store.games.damage_of(block.game))
        return
    player = site.store.players.get(block.game, block.player) or gm_account(incoming, block)
    if player and denial == "throttled":
        _put_off(incoming, block, player)
        return
    what = f"#{block.directive}{_whose(player)} denied: {_DENIALS[denial]}"
    incoming.log(what)
    _note_if_replayed(incoming, what)
    is_owner = player is not None and bool(incoming.registered(player))
    cause = denial if is_owner else "seat"  # only the seat's owner is told the exact cause
    seats = seats_of_sender(incoming)
    # Past the hour's limit, an answer would tell a guesser at once that the guess was wrong.
    if is_owner or not (player and incoming.released and is_throttled(site, incoming.lane(player))):
        incoming.answer(draft(site, "denied", directive=block.directive, cause=cause, seats=seats))
    if player and not is_owner and denial != "seat":
        _warn_owner(incoming, block, player, denial)


def _warn_owner(incoming: Incoming, block: Block, player: Player, denial: Denial) -> None:
    """Warns a player that somebody else tried to use their seat."""
    site = incoming.site
    if denial == "password" and not incoming.may_mail_another_player():
        return
    facts = {"directive": block.directive, "sender": incoming.message.sender, "cause": denial}
    game = site.store.games.get(player.game)
    warning = draft(site, "warning", game, player=player.handle, **facts)
    if denial == "password":
        send_unasked(site, player, warning)
    else:
        # A separate limit, so that a flood of guesses cannot block this graver warning: somebody
        # knows the right password.
        allowance = Allowance(f"warning:{player.key}", _WARNINGS_A_DAY)
        send_sparingly(site, warning, player.addresses, allowance, player=player)


def _put_off(incoming: Incoming, block: Block, player: Player) -> None:
    """Stores a block to be checked later, because its seat has had too many wrong passwords."""
    site = incoming.site
    _keep(incoming, block, incoming.lane(player).sender, player.password_hash)
    incoming.log(f"#{block.directive}{_whose(player)} waits, after too many wrong passwords")
    if incoming.registered(player):
        facts = {"directive": block.directive, "replying": incoming.standing == "replying"}
        game = site.store.games.get(player.game)
        incoming.answer(draft(site, "throttled", game, player=player.handle, **facts))


def wait_for_repair(incoming: Incoming, block: Block, damage: str) -> None:
    """Stores a block for later because its game is damaged, and tells the sender."""
    _keep(incoming, block, DAMAGED)
    if not (incoming.released and incoming.released.lane == DAMAGED):
        incoming.log(f"#{block.directive} for {block.game} waits, as {damage.rstrip('.')}")
        facts = {"name": block.game, "directive": block.directive}
        incoming.answer(draft(incoming.site, "waits-for-mending", **facts))


def _keep(incoming: Incoming, block: Block, lane: str, password_hash: str = "") -> None:
    waiting = ThrottledBlock(
        message=incoming.received.id,
        game=block.game,
        player=block.player,
        lane=lane,
        directive=block.directive,
        fingerprint=block.fingerprint,
        password_hash=password_hash,
        block=json.encode(block).decode(),
    )
    incoming.site.store.throttled.add(waiting)


def explain_not_obeyed(incoming: Incoming, block: Block) -> None:
    """Tells the GM and the player that we ignored a block because its mail looked automatic."""
    site, sender, sign = incoming.site, incoming.message.sender, incoming.message.robot_sign
    topic = Topic("not_obeyed", block.game, block.player)
    tell_gm(site, topic, sender=sender, directive=block.directive)
    if player := site.store.players.get(block.game, block.player):
        facts = {"player": player.handle, "sender": sender, "directive": block.directive}
        mail = draft(site, "not-obeyed", site.store.games.get(player.game), sign=sign, **facts)
        allowance = Allowance(f"not obeyed:{player.key}", _WARNINGS_A_DAY)
        # Not sent as a reply, since replying to automatic mail may start a loop.
        send_sparingly(site, mail, player.addresses, allowance, player=player)


def explain_faults(incoming: Incoming, blocks: Sequence[Block]) -> None:
    """Sends one answer about all the directives that could not be read."""
    incoming.log(f"not understood ({', '.join(b.fault.code for b in blocks if b.fault)})")
    faults = _faults(incoming, blocks, meant=True)
    context = {"faults": faults, "seats": seats_of_sender(incoming), "repeated": False}
    request = authenticate(incoming, blocks[0])
    if isinstance(request, OpenRequest):
        request.answer("unclear", **context)
    else:
        incoming.answer(draft(incoming.site, "unclear", **context))


def explain_no_block(incoming: Incoming, quoted: Sequence[Block]) -> None:
    has_seen = incoming.site.store.inbox.has_seen
    repeated = any(not block.fault and has_seen(block.fingerprint) for block in quoted)
    faults = [] if repeated else _faults(incoming, quoted[:1], meant=False)
    context = {"faults": faults, "seats": seats_of_sender(incoming), "repeated": repeated}
    runs = [gm.game for gm in posts_of(incoming.site, incoming.message.sender)]
    incoming.answer(draft(incoming.site, "unclear", gm_of=runs, **context))


def _whose(player: Player | None) -> str:
    """The phrase " for HANDLE in GAME" for the log, or "" if the player is unknown."""
    # An unknown handle is never logged, as it may be a password typed in the wrong place.
    return f" for {player.handle} in {player.game}" if player else ""


def _faults(incoming: Incoming, blocks: Sequence[Block], *, meant: bool) -> list[dict[str, object]]:
    return [
        {
            "code": block.fault.code,
            "word": block.fault.word,
            "directive": block.directive,
            "quoted": block.quoted,
            "meant": meant,
            "usage": incoming.directives[block.directive].usage,
        }
        for block in blocks
        if block.fault
    ]


def seats_of_sender(incoming: Incoming) -> list[dict[str, object]]:
    """The sender's own seats, leaving out finished games and damaged games."""
    damage_of = incoming.site.store.games.damage_of
    seats = [player for player in incoming.seats if not damage_of(player.game)]
    games = [(incoming.site.store.games.get(player.game), player) for player in seats]
    return [
        {"game": game.name, "player": player.handle, "turn": game.next_turn}
        for game, player in games
        if game and game.phase != "over"
    ]
