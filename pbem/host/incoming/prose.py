"""Forwards a player's mail to the GM when it is ordinary writing with no directive."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from pbem.core.parsing.lines import read_block
from pbem.core.text import tidy
from pbem.host.incoming.auth import Incoming
from pbem.host.incoming.header import Block
from pbem.host.incoming.refusals import seats_of_sender
from pbem.host.outgoing.queue import Kind, draft, send
from pbem.host.outgoing.rate_limits import left_today
from pbem.host.players.press import safe_text
from pbem.host.players.to_gm import letters_to_gm, write_to_gm
from pbem.host.site.atlas_keys import without_keys
from pbem.host.site.gms import any_gm_plays, gm_addresses, posts_of
from pbem.host.site.masking import MASK, masked, passwords_among
from pbem.host.site.refusal import Refusal
from pbem.loading.rulesets import find_ruleset, parser_for
from pbem.mail.addresses import same
from pbem.store.games import Game, Player

_MOST_WORDS = 300
_MOST_TRIES = 600  # each word is tried as the password of each seat, which is slow
_LONGEST = 4_000
_COURTESY = re.compile(r"(?i)(?:\W*(?:many|thanks?|you|thx|cheers|ok|okay|great|got it|yes)\b)+\W*")


def pass_on(incoming: Incoming, quoted: Sequence[Block]) -> bool:
    """Forwards a message that is clearly meant for the GM. Returns True if it was forwarded."""
    site, seat = incoming.site, _seat_meant(incoming)
    game = site.store.games.get(seat.game) if seat else None
    if not (seat and game) or incoming.standing == "doubtful" or incoming.received.spam:
        return False
    others = [a for a in gm_addresses(site, game.name) if not same(a, incoming.message.sender)]
    typed = _typed_lines(incoming)
    lines = _shortened(typed, min(_MOST_WORDS, _MOST_TRIES // len(incoming.seats)))
    if (
        not (others and lines)
        or any(re.match(r"#[^\W\d]", line) for line in lines)  # an attempt at a directive
        or _COURTESY.fullmatch(" ".join(lines))
        or left_today(site, letters_to_gm(seat, has_password=False)) <= 0
        or _answers_press(incoming, quoted)
        or _holds_orders(incoming, game, lines)
    ):
        return False
    with suppress(Refusal), site.transaction():
        passwords = passwords_among(lines, _hashes(incoming)) | {b.password for b in quoted}
        rows = without_keys("\n".join(lines), MASK).split("\n")  # a key may span two lines
        text = safe_text([masked(row, passwords) for row in rows], 2 * _LONGEST)
        mail = draft(
            site,
            Kind.PASSED_ON,
            game,
            text=text,
            is_cut=lines != typed,
            quotes_block=any(block.password for block in quoted),
            quotes_form=any(b.directive == "orders" and not b.password for b in quoted),
            gm_plays=any_gm_plays(site, game.name),
            seats=seats_of_sender(incoming),
        )
        send(site, mail, incoming.registered(seat), player=seat, thread=incoming.thread)
        write_to_gm(site, game, seat, text, has_password=False)
        incoming.log("only prose, which is passed on to the GM")
        return True
    return False


def _seat_meant(incoming: Incoming) -> Player | None:
    """Returns the sender's seat in the game that the message is most likely about, or None."""
    site, subject, seats = incoming.site, incoming.message.subject.lower(), incoming.seats
    answered = site.store.outbox.sent_as(reversed(incoming.thread))
    seats = (
        [seat for seat in seats if answered and seat.game == answered.game]
        or [seat for seat in seats if f"[{seat.game}]" in subject]
        or [seat for seat in seats if not site.store.games.is_over(seat.game)]
        or seats
    )
    # If several games fit, the first will do, provided that they all have the same GMs.
    readers = {frozenset(gm_addresses(site, seat.game)) for seat in seats}
    return seats[0] if len(readers) == 1 else None


def _typed_lines(incoming: Incoming) -> list[str]:
    lines = next(iter(incoming.message.readings), ())
    own = takewhile(lambda line: line.quoted or line.starts not in ("signature", "file"), lines)
    text = "\n".join(tidy(line.text[: 2 * _LONGEST]) for line in own if not line.quoted).strip()
    return text.split("\n") if text else []


def _shortened(lines: Sequence[str], most_words: int) -> list[str]:
    """Keeps the start of the lines: at most `most_words` words and `_LONGEST` characters."""
    kept: list[str] = []
    words = characters = 0
    for line in lines[:_MOST_WORDS]:
        row: list[str] = []
        # Cut only between words, so that no part of a password is left showing.
        for word in line.split():
            words, characters = words + 1, characters + len(word) + 1
            if words > most_words or characters > _LONGEST:
                return [*kept, " ".join(row)] if kept or row else []
            row.append(word)
        kept.append(line)
    return kept


def _answers_press(incoming: Incoming, quoted: Sequence[Block]) -> bool:
    """Whether the message is a reply to press (a letter from another player)."""
    outbox = incoming.site.store.outbox
    answered = outbox.sent_as(incoming.thread[-2:-1])
    is_quoted = any(block.directive == "press" and not block.password for block in quoted)
    return is_quoted or (answered is not None and answered.kind == Kind.PRESS)


def _holds_orders(incoming: Incoming, game: Game, lines: Sequence[str]) -> bool:
    """Whether the message looks like orders with the #orders line missing."""
    orders = len(read_block(parser_for(find_ruleset(game.ruleset)), lines).lines)
    # A GM who plays must never be forwarded even one order of another player.
    if any_gm_plays(incoming.site, game.name):
        return orders > 0
    return 2 * orders >= sum(map(bool, lines))


def _hashes(incoming: Incoming) -> list[str]:
    posts = posts_of(incoming.site, incoming.message.sender)
    return [seat.password_hash for seat in incoming.seats] + [gm.password_hash for gm in posts]
