"""Checks the quoted text in a player's letter.

A player may quote the letters that they received, and the latest gazette. They may not quote other
mail, since it may hold secrets.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from pbem.core.text import tidy
from pbem.host.outgoing.queue import Draft, draft
from pbem.host.outgoing.relaying import defuse
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.mail.lines import attribution_length
from pbem.store.games import Game, Player
from pbem.store.letters import Relayed

_MOST_LETTERS = 50
_MOST_ATTRIBUTION_LINES = 3
_LONGEST_EXCERPT = 60


def as_mail(site: Site, game: Game, letter: Relayed, reader: str) -> Draft:
    author = site.store.players.get(game.name, letter.author)
    return draft(
        site,
        "press",
        game,
        player=reader,
        author=letter.author,
        name=defuse(author.seat.name) if author else "",
        to=letter.addressed_to,
        text=letter.text,
    )


def with_quotations(
    site: Site, game: Game, author: Player, lines: Sequence[str], quotes: Collection[int]
) -> Iterator[str]:
    """Yields a letter's lines, with "> " before those whose indexes are in `quotes`.

    The author may quote only the latest gazette and letters that they recently received. Any other
    quotation raises a Refusal.
    """
    letters = site.store.letters.read_by(game.name, author.handle, _MOST_LETTERS)
    articles = site.store.articles.of(game.name, game.turn)  # those of the latest gazette
    texts = [letter.text for letter in letters] + [article.text for article in articles]
    received = "".join(map(_words, texts))

    @cache
    def whole_mails() -> str:
        return "".join(_words(as_mail(site, game, each, author.handle).text) for each in letters)

    attributions = _attributions(lines, quotes)
    for n, line in enumerate(lines):
        if n not in quotes:
            yield line
        elif n in attributions or not (words := _words(line)).strip():
            continue
        elif words in received and "#" not in line:
            yield f"> {line.lstrip('| ')}"
        # The host's own words around the quoted press are dropped. Anything else is refused.
        elif words not in whole_mails():
            excerpt = defuse(tidy(line)[:_LONGEST_EXCERPT].partition("#")[0] or "#...")
            raise Refusal("press_quotes_other_mail", number=n + 1, text=excerpt)


def _words(text: str) -> str:
    """The text's words joined by single spaces, so that wrapping and margins make no difference."""
    return " " + " ".join(re.findall(r"[^\W_]+", tidy(text).casefold())) + " "


def _attributions(lines: Sequence[str], quotes: Collection[int]) -> set[int]:
    """The indexes of the lines that introduce a quotation, such as "On Monday, X wrote:"."""
    found: set[int] = set()
    for start in (n for n in quotes if n - 1 not in quotes):
        for end in range(start + 1, min(start + _MOST_ATTRIBUTION_LINES, len(lines)) + 1):
            rows = [line.strip() for line in lines[start:end]]
            if attribution_length(rows, marks_follow=False) == len(rows):
                found.update(range(start, end))
                break
    return found
