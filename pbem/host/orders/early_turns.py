"""Decides when a turn may run before its deadline.

Players are not told of an early turn in advance, as that would show who has filed orders.
"""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from pbem.core.text import tidy
from pbem.host.orders.roster import all_have_filed
from pbem.host.site.lookup import living_players, settings_of
from pbem.host.site.site import Site
from pbem.store.games import Game
from pbem.store.intents import Intent

_WAIT = re.compile(
    r"(?:[-*•·_]|[0-9]{1,4}[.)])* ?(?:please,? )?wait(?: (?:for|until|till) (?:the )?deadline)?"
    r"(?:,? please)?[*_.!]* ?(?:;.*)?",
    re.IGNORECASE,
)
_LONGEST_WAIT = 200


def take_out_wait(lines: Sequence[str]) -> tuple[list[str], bool]:
    """Replaces each WAIT line with a comment. Returns the lines, and whether any was a WAIT."""
    # A comment keeps the other lines' numbers the same.
    kept = [";" if _WAIT.fullmatch(tidy(line[:_LONGEST_WAIT])) else line for line in lines]
    return kept, kept != list(lines)


def note_block(
    site: Site, intent: Intent, written: datetime, *, waits: bool, replaces: bool, is_bad: bool
) -> None:
    """Records whether a player's new orders say WAIT, and whether they have bad lines."""
    # A WAIT lasts until a newer #orders block without WAIT. An #amend does not cancel it.
    if waits:
        intent.waits = max(written, intent.waits or written)
    elif replaces and intent.waits and intent.waits <= written:
        intent.waits = None
    intent.has_bad_lines, intent.changed = is_bad, site.now
    site.store.intents.save(intent)


def may_run_early(site: Site, game: Game) -> bool:
    moment = early_time(site, game)
    return moment is not None and site.now >= moment


def early_time(site: Site, game: Game) -> datetime | None:
    """The time at which the turn can run ahead of its deadline, or None if it cannot."""
    if not (game.opened and game.deadline):
        return None
    store, turn, hosting = site.store, game.next_turn, settings_of(site, game).hosting
    # The orders of a turn that was undone were sent for its first attempt.
    if not hosting.early_turns or store.history.was_undone(game.name, turn):
        return None
    if not all_have_filed(site, game):
        return None
    people = [player for player in living_players(site, game) if player.addresses]
    sent = store.intents.of(game.name, turn)
    intents = [sent[player.handle] for player in people if player.handle in sent]
    if any(intent.waits or intent.has_bad_lines for intent in intents):
        return None
    latest = max([game.opened, *(intent.changed for intent in intents if intent.changed)])
    return latest + timedelta(minutes=hosting.early_minutes)
