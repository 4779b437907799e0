"""Lists the mail between the players and the host, to help a GM settle a dispute."""

import re
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct, structs

from pbem.core.text import tidy
from pbem.host.incoming.directive import Table
from pbem.host.incoming.envelope import read_envelope
from pbem.host.site.gms import gm_passwords_in
from pbem.host.site.lookup import find_player
from pbem.host.site.masking import MASK, masked
from pbem.host.site.site import Site
from pbem.mail.message import Message, read_message
from pbem.store.games import Game
from pbem.store.outbox import Outgoing


class Item(Struct, frozen=True, kw_only=True):
    player: str
    turn: int | None  # None for mail that was sent before pbem recorded this
    at: datetime
    state: str  # "received", or how far a message of ours has got
    subject: str
    text: str


def correspondence(
    site: Site, game: Game, handle: str | None, turn: int | None, table: Table
) -> list[Item]:
    """Lists the mail to and from one player or all players, oldest first, with passwords hidden."""
    players = [find_player(site, game, handle)] if handle else site.store.players.of(game.name)
    items = [item for player in players for item in _of_seat(site, game, player.handle, table)]
    return sorted((item for item in items if turn in (None, item.turn)), key=lambda item: item.at)


def _of_seat(site: Site, game: Game, handle: str, table: Table) -> list[Item]:
    items, passwords, turns_by_id = [], set(), {}
    for received, turn in site.store.inbox.of_seat(game.name, handle):
        message = read_message(received.raw, received.arrived, received.size)
        text, found = _typed_for(message, game, handle, table)
        passwords |= found | gm_passwords_in(site, [message.subject, text], [message.sender])
        turns_by_id[message.message_id] = turn
        facts = {"subject": tidy(message.subject), "text": text, "state": "received"}
        items.append(Item(player=handle, turn=turn, at=received.arrived, **facts))
    for mail in _one_copy_of_each(site.store.outbox.to_seat(game.name, handle)):
        answered = turns_by_id.get(mail.thread[-1]) if mail.thread else None
        turn_of_mail = next((n for n in (answered, mail.turn, mail.during) if n is not None), None)
        text = _without_other_seats(mail.kept_text, game)
        facts = {"subject": mail.subject, "text": text, "state": mail.state}
        items.append(Item(player=handle, turn=turn_of_mail, at=mail.sent or mail.due, **facts))
    return [
        structs.replace(
            item,
            subject=masked(item.subject, passwords),
            text=masked(item.text, passwords),
        )
        for item in items
    ]


def _typed_for(message: Message, game: Game, handle: str, table: Table) -> tuple[str, set[str]]:
    """Extracts the part of a message that concerns one seat.

    Returns that text, and all the passwords in the message so that the caller can hide them.
    """
    passwords: set[str] = set()
    best: tuple[int, list[str]] = (-1, [])
    for lines in message.readings:
        # Quoted lines are shown only inside this seat's own blocks.
        shown, own_blocks = {n for n, line in enumerate(lines) if not line.quoted}, 0
        for block in read_envelope([lines], table).blocks:
            passwords.add(block.password)
            if block.directive == "password":
                passwords.update(block.arguments)
            first, after = block.span
            span = range(first, min(max(after, first + 1 + len(block.lines)), len(lines)))
            if (block.game, block.player) == (game.name, handle):
                shown.update(() if block.quoted and block.fault else span)
                if not block.fault:
                    own_blocks += 1
            elif block.password or block.game not in ("", game.name):
                shown.difference_update(span)
        if own_blocks > best[0]:
            best = own_blocks, [tidy(lines[n].text) for n in sorted(shown)]
    return "\n".join(best[1]).strip(), passwords


def _without_other_seats(text: str, game: Game) -> str:
    """Masks each #orders line that names a different game.

    Such a line would reveal the player's handle in that game.
    """
    # An answer may end with an order form for each of the player's games.
    return re.sub(rf"(?m)^( *#orders )(?!{game.name} )\S+ .*", rf"\1{MASK}", text)


def _one_copy_of_each(mails: Iterable[Outgoing]) -> list[Outgoing]:
    """Removes the duplicates that arise when a player has several addresses."""
    # The state is in the key, so a sent copy and a dropped copy are both kept.
    copies = {(m.kind, m.subject, m.text, m.entry, m.due, m.state, *m.thread): m for m in mails}
    return list(copies.values())
