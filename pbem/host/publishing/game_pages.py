"""Draws the public pages of each published game, and the front page that lists the games."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from urllib.parse import quote

from msgspec import Struct, structs

from pbem.core.dice import seed_hash
from pbem.core.errors import PbemError
from pbem.host.outgoing.relaying import as_typed
from pbem.host.players.adverts import Advert, advert_of
from pbem.host.publishing.parts import Part, one_file, render_page
from pbem.host.site.lookup import game_rules, local_deadline, settings_of
from pbem.host.site.positions import position_at, position_of
from pbem.host.site.site import Site
from pbem.host.turns.gazette import Gazette, gazette_of
from pbem.loading.rulesets import find_ruleset
from pbem.store.database import DamagedRow
from pbem.store.games import Game
from pbem.store.history import Milestone


class Listing(Struct, frozen=True, kw_only=True):
    """The facts about a game that the public pages show."""

    game: str
    title: str
    phase: str
    turn: int
    deadline: datetime | None  # None also while it is paused
    winners: list[str]
    advert: Advert | None  # None once it is over, or while its rules cannot be read
    join_link: str  # empty unless it is open
    observe_link: str


def front_page(site: Site, games: Sequence[Game]) -> Part:
    def draw() -> bytes:
        return render_page(site, None, "index", games=[listing_of(site, game) for game in games])

    return one_file(site, None, "index.html", [listing_facts(site, game) for game in games], draw)


def listing_facts(site: Site, game: Game) -> object:
    """Returns a summary of the game that is quick to compute.

    When the summary changes, the site's front page and the game's home page are redrawn.
    """
    seats = [(player.handle, player.vacant) for player in site.store.players.of(game.name)]
    return game, settings_of(site, game), seats, site.store.history.milestones(game.name)[-1:]


def listing_of(site: Site, game: Game) -> Listing:
    advert, winners = None, []
    if game.phase == "over":
        names = {player.handle: player.seat.name for player in site.store.players.of(game.name)}
        winners = [names[handle] for handle in position_of(site, game).entry.outcome.winners]
    else:
        with suppress(PbemError, DamagedRow):  # it has its own alarm, and must hide no other game
            advert = advert_of(site, game)
    hosting = settings_of(site, game).hosting
    return Listing(
        game=game.name,
        title=find_ruleset(game.ruleset).title,
        phase=game.phase,
        turn=game.turn,
        deadline=local_deadline(site, game),
        winners=winners,
        advert=advert,
        join_link=_mail_link(site, "join", game) if advert and hosting.open else "",
        observe_link=_mail_link(site, "observe", game) if advert and hosting.observers else "",
    )


def _mail_link(site: Site, directive: str, game: Game) -> str:
    """A mailto: link that starts a mail such as "#join GAME", or "" if the site has no address."""
    address = quote(site.settings.address, safe="@")
    subject, body = quote(f"{directive} {game.name}"), quote(f"#{directive} {game.name}\r\n")
    return f"mailto:{address}?subject={subject}&body={body}" if address else ""


def game_pages(site: Site, game: Game) -> Iterator[Part]:
    entries = site.store.history.milestones(game.name)
    settings = settings_of(site, game)
    yield one_file(
        site, game, "index.html", listing_facts(site, game), partial(_draw_home, site, game)
    )
    if _has_rule_book(site, game):
        # Before the start the rules follow game.toml. After it, only an edit can change them.
        facts = [entry for entry in entries if entry.kind in ("setup", "edit")] or settings
        yield one_file(site, game, "rules.html", facts, partial(_draw_rules, site, game))
    for entry in {entry.turn: entry for entry in entries}.values():
        page = f"turn-{entry.turn}"
        draw = partial(_draw_turn, site, game, entry)
        yield one_file(site, game, f"{page}.html", (entry, settings.hosting.rankings), draw)
        if find_ruleset(game.ruleset).public_view:
            yield one_file(site, game, f"{page}.png", entry, partial(_draw_map, site, game, entry))


def _has_rule_book(site: Site, game: Game) -> bool:
    return site.templates(game.ruleset).has(f"{game.ruleset}/rules.md")


def _draw_home(site: Site, game: Game) -> bytes:
    entries, players = site.store.history.milestones(game.name), site.store.players.of(game.name)
    out = position_of(site, game).entry.outcome.out if entries else ()
    return render_page(
        site,
        game,
        "game",
        listing=listing_of(site, game),
        has_rule_book=_has_rule_book(site, game),
        sides=[(p.seat.name, p.seat.team, p.handle in out) for p in players] if entries else [],
        seed_hash=seed_hash(game.seed) if entries else "",
        news=_news_of(site, game, entries[-1]) if entries else None,
    )


def _draw_rules(site: Site, game: Game) -> bytes:
    from pbem.loading.rule_books import rule_book
    from pbem.report.pages.markdown import markdown_as_html

    ruleset, rules = game_rules(site, game.name)
    book = markdown_as_html(rule_book(ruleset, rules, site.templates(game.ruleset)))
    return render_page(site, game, "rules", book=book)


class News(Struct, frozen=True):
    """The public news of one turn: its gazette and the title of its map."""

    turn: int
    gazette: Gazette
    map_title: str  # empty if the ruleset draws no public map


def _news_of(site: Site, game: Game, entry: Milestone) -> News:
    position = position_at(site, game, entry.id)
    gazette, view = gazette_of(site, game, position), position.public_view()
    gazette = structs.replace(
        gazette,
        articles=[(name, handle, as_typed(text)) for name, handle, text in gazette.articles],
        rumours=[as_typed(text) for text in gazette.rumours],
    )
    return News(entry.turn, gazette, view.picture.title if view and view.picture else "")


def _draw_turn(site: Site, game: Game, entry: Milestone) -> bytes:
    return render_page(site, game, "turn", news=_news_of(site, game, entry))


def _draw_map(site: Site, game: Game, entry: Milestone) -> bytes:
    from pbem.report.maps.png import draw_png

    view = position_at(site, game, entry.id).public_view()
    return draw_png(view.picture) if view and view.picture else b""
