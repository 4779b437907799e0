"""Relays press (players' letters to each other and to the gazette) without revealing addresses."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.core.errors import did_you_mean
from pbem.core.text import tidy
from pbem.host.outgoing.press_limit import charge_for_press
from pbem.host.outgoing.queue import send
from pbem.host.outgoing.relaying import MARGIN, ROOM, defuse
from pbem.host.players.quotations import as_mail, with_quotations
from pbem.host.players.to_gm import write_to_gm
from pbem.host.site.atlas_keys import holds_key
from pbem.host.site.gms import gm_passwords_in
from pbem.host.site.lookup import living_players, require_playing, settings_of
from pbem.host.site.masking import masked
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.report.columns import break_line
from pbem.store.articles import Article
from pbem.store.games import Game, Player
from pbem.store.letters import Relayed

_ALL, _TEAM, _GAZETTE, _GM = "all", "team", "gazette", "gm"
_LONGEST_PRESS = 10_000
_LONGEST_ARTICLE = 3_000
_MOST_ARTICLES = 3


class Letter(NamedTuple):
    to: Sequence[str]  # handles, "all" and "team"; or "gazette" or "gm" alone
    lines: Sequence[str]
    anonymous: bool = False
    quotes: frozenset[int] = frozenset()  # the positions of the lines that are quoted


class Sent(NamedTuple):
    text: str  # as its readers will see it
    gazette_turn: int | None = None  # for an article, the turn whose gazette prints it


def send_press(site: Site, game: Game, author: Player, letter: Letter) -> Sent:
    """Mails a player's letter to its readers, or saves it as an article for the next gazette."""
    if sum(map(len, letter.lines)) > 2 * _LONGEST_PRESS:  # before the slower checks
        raise Refusal("press_too_long", most=_LONGEST_PRESS)
    if gm_passwords_in(site, letter.lines, author.addresses):
        raise Refusal("letter_holds_gm_password")
    if holds_key("\n".join(map(tidy, letter.lines))):
        raise Refusal("letter_holds_atlas_link")
    if _GM in letter.to:  # even from a player who is out, who may well have a complaint
        return _send_to_gm(site, game, author, letter)
    if game.phase == "running":
        require_playing(site, game, author)
    if letter.anonymous and not settings_of(site, game).hosting.anonymous_press:
        raise Refusal("no_anonymous_press", game=game.name)
    if letter.quotes:
        lines = with_quotations(site, game, author, letter.lines, letter.quotes)
        letter = letter._replace(lines="\n".join(lines).strip("\n").split("\n"))
        if not any(letter.lines):
            raise Refusal("press_only_quotes")
    if _GAZETTE not in letter.to:
        return _relay(site, game, author, letter)
    if len(letter.to) > 1:
        raise Refusal("gazette_not_alone")
    return _file_article(site, game, author, letter)


def _send_to_gm(site: Site, game: Game, author: Player, letter: Letter) -> Sent:
    """Sends a player's letter to the GMs."""
    if len(letter.to) > 1 or letter.anonymous:
        raise Refusal("gm_not_alone")
    # Quoted lines are removed, since they may come from the player's secret report.
    typed = "\n".join(line for n, line in enumerate(letter.lines) if n not in letter.quotes).strip()
    if not typed:
        raise Refusal("press_only_quotes")
    text = safe_text(masked(typed).split("\n"), _LONGEST_PRESS)
    write_to_gm(site, game, author, text, has_password=True)
    return Sent(text)


def safe_text(lines: Sequence[str], longest: int) -> str:
    """Wraps and indents a letter's text, and disables its directives so it is safe to pass on."""
    if sum(len(line) + 1 for line in lines) > longest + 1:
        raise Refusal("press_too_long", most=longest)
    # `tidy` makes punctuation plain. Curly quote marks could reveal an anonymous writer's phone.
    defused = (defuse(tidy(line)) for line in lines)
    rows = (row for line in defused for row in break_line(line, ROOM, ROOM))
    return "\n".join((MARGIN + row).rstrip() for row in rows)


def _relay(site: Site, game: Game, author: Player, letter: Letter) -> Sent:
    text, readers = safe_text(letter.lines, _LONGEST_PRESS), _readers(site, game, author, letter)
    due = charge_for_press(site, author, len(readers))
    relayed = Relayed(
        game=game.name,
        author="" if letter.anonymous else author.handle,
        addressed_to=list(letter.to),
        readers=[reader.handle for reader in readers],
        text=text,
    )
    site.store.letters.add(relayed)
    for reader in readers:
        mail = as_mail(site, game, relayed, reader.handle)
        send(site, mail, reader.addresses, player=reader, due=due)
    return Sent(text)


def _readers(site: Site, game: Game, author: Player, letter: Letter) -> list[Player]:
    players = {player.handle: player for player in site.store.players.of(game.name)}
    present = list(players.values()) if game.phase == "over" else living_players(site, game)
    # The author of anonymous press gets it too, and so can show a copy like everybody else.
    others = [p for p in present if p.handle != author.handle or letter.anonymous]
    handles: set[str] = set()
    for name in letter.to:
        if name == _ALL:
            handles.update(player.handle for player in others)
        elif name == _TEAM and author.seat.team:
            handles.update(p.handle for p in others if p.seat.team == author.seat.team)
        elif name == _TEAM:
            raise Refusal("no_team")
        elif name in players:
            handles.add(name)
        else:
            raise Refusal("reader_unknown", hint=did_you_mean(name, players))
    return [player for player in players.values() if player.handle in handles]


def _file_article(site: Site, game: Game, author: Player, letter: Letter) -> Sent:
    if game.phase == "over":
        raise Refusal("no_more_gazettes", game=game.name)
    require_playing(site, game, author)
    text, turn, handle = safe_text(letter.lines, _LONGEST_ARTICLE), game.next_turn, author.handle
    if sum(a.author == handle for a in site.store.articles.of(game.name, turn)) >= _MOST_ARTICLES:
        raise Refusal("too_many_articles", most=_MOST_ARTICLES)
    site.store.articles.add(
        Article(game=game.name, turn=turn, author=handle, anonymous=letter.anonymous, text=text)
    )
    return Sent(text, gazette_turn=turn)
