"""The gazette: a turn's public news, which is the same for every reader."""

from msgspec import Struct, structs

from pbem.core.events import seen_by_everyone
from pbem.host.outgoing.alerts import Topic, watched
from pbem.host.outgoing.queue import Kind, draft, tell
from pbem.host.outgoing.relaying import defuse
from pbem.host.outgoing.reports import scoring_of
from pbem.host.site.lookup import settings_of
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.store.games import Game


class Rank(Struct, frozen=True):
    place: int
    name: str
    score: int


class Gazette(Struct, frozen=True, kw_only=True):
    turn: int | None  # None for the last edition of a game that ended between turns
    over: bool
    news: list[str] = []
    articles: list[tuple[str, str, str]]  # the author's name and handle, and the text
    rumours: list[str]
    rankings: list[Rank] = []
    scoring: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.news or self.articles or self.rumours or self.rankings)


def gazette_of(site: Site, game: Game, position: Position) -> Gazette:
    entry, templates = position.entry, site.templates(game.ruleset)
    events = seen_by_everyone(position.snapshot.notices)
    ranked = settings_of(site, game).hosting.rankings
    return structs.replace(
        _pieces(site, game, entry.turn, over=entry.outcome.over),
        news=[defuse(text) for event in events if (text := templates.say(event))],
        rankings=_rankings(_names(site, game), entry.outcome.scores) if ranked else [],
        scoring=scoring_of(site, game),
    )


def last_gazette(site: Site, game: Game) -> Gazette:
    """The final gazette of a game that was ended between turns."""
    # It holds the articles that were waiting for the next turn's gazette.
    return structs.replace(_pieces(site, game, game.next_turn, over=True), turn=None)


def print_gazette(site: Site, game: Game, position: Position) -> None:
    with watched(site, Topic("cannot_print_gazette", game.name)), site.transaction():
        _mail(site, game, gazette_of(site, game, position), game.turn)


def print_last_gazette(site: Site, game: Game) -> None:
    with watched(site, Topic("cannot_print_gazette", game.name)), site.transaction():
        _mail(site, game, last_gazette(site, game), game.next_turn)


def _mail(site: Site, game: Game, gazette: Gazette, turn: int) -> None:
    if not gazette.is_empty:
        mail = draft(site, Kind.GAZETTE, game, **structs.asdict(gazette))
        for player in site.store.players.of(game.name):
            tell(site, player, mail, turn=turn)


def _names(site: Site, game: Game) -> dict[str, str]:
    return {player.handle: defuse(player.seat.name) for player in site.store.players.of(game.name)}


def _pieces(site: Site, game: Game, turn: int, *, over: bool) -> Gazette:
    """Builds a gazette that holds only the players' articles and rumours, and no news."""
    pieces, names = site.store.articles.of(game.name, turn, or_later=over), _names(site, game)
    return Gazette(
        turn=turn,
        over=over,
        articles=[(names[a.author], a.author, a.text) for a in pieces if not a.anonymous],
        rumours=[article.text for article in pieces if article.anonymous],
    )


def _rankings(names: dict[str, str], scores: dict[str, int]) -> list[Rank]:
    """The players by score, highest first. Equal scores share a place."""
    ranks: list[Rank] = []
    for handle in sorted(names.keys() & scores, key=lambda handle: (-scores[handle], handle)):
        is_tied = ranks and ranks[-1].score == scores[handle]
        place = ranks[-1].place if is_tied else len(ranks) + 1
        ranks.append(Rank(place, names[handle], scores[handle]))
    return ranks
