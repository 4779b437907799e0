"""Cleans up text that one person wrote, so that it is safe to mail to another."""

import re
from itertools import pairwise

from pbem.core.text import split_lines, tidy
from pbem.host.site.atlas_keys import without_keys
from pbem.host.site.masking import MASK
from pbem.host.site.refusal import Refusal
from pbem.report.columns import WIDTH

# Starts each of a player's lines, so that none can pass for an order or for the host's words.
MARGIN = "| "
ROOM = WIDTH - len(MARGIN)
_LONGEST = 20_000


def defuse(text: str) -> str:
    """Disables directives such as #resign, so that a reply quoting the text cannot trigger them."""
    return re.sub("[#＃﹟](?![0-9])", "♯", text)


def as_typed(text: str) -> str:
    """Removes the margin and the line wrapping that were added to a letter for mailing."""
    rows = [row.removeprefix(MARGIN.rstrip()).removeprefix(" ") for row in text.split("\n")]
    typed = rows[0]
    for before, row in pairwise(rows):
        was_wrapped = row and len(f"{before} {row.partition(' ')[0]}") > ROOM
        typed += f" {row}" if was_wrapped else f"\n{row}"
    return typed


def for_players(text: str) -> str:
    """Prepares the GM's text for mailing to players, or refuses it if it is too long."""
    if len(text) > _LONGEST:
        raise Refusal("too_long_for_players", most=f"{_LONGEST:,}")
    tidied = "\n".join(map(tidy, split_lines(text))) if text else ""
    return defuse(without_keys(tidied, MASK)).strip()
