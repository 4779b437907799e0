"""The gazette: one text for every reader, made only of what all may know."""

from msgspec import Struct

from pbem.core.events import seen_by_everyone
from pbem.host.alerts import watched
from pbem.host.envelope import defuse
from pbem.host.games import settings_of
from pbem.host.positions import Position
from pbem.host.post import draft, tell
from pbem.host.site import Site
from pbem.store.games import Game


class Rank(Struct, frozen=True):
    place: int
    name: str
    score: int


def print_gazette(site: Site, game: Game, position: Position) -> None:
    """A turn that leaves nothing to print has no gazette."""
    with watched(site, f"{game.name}: the gazette cannot be printed"), site.transaction():
        players = site.store.players.of(game.name)
        names = {player.handle: defuse(player.seat.name) for player in players}
        templates, pieces = (
            site.templates(game.ruleset),
            site.store.articles.of(game.name, game.turn),
        )
        events = seen_by_everyone(position.snapshot.notices)
        ranked = settings_of(site, game).hosting.rankings
        sections = {
            "news": [defuse(text) for event in events if (text := templates.say(event))],
            "articles": [(names[a.author], a.author, a.text) for a in pieces if not a.anonymous],
            "rumours": [article.text for article in pieces if article.anonymous],
            "rankings": _rankings(names, position.entry.outcome.scores) if ranked else [],
        }
        if any(sections.values()):
            mail = draft(
                site, "gazette", game, turn=game.turn, over=game.phase == "over", **sections
            )
            for player in players:
                tell(site, player, mail, turn=game.turn)


def _rankings(names: dict[str, str], scores: dict[str, int]) -> list[Rank]:
    """Equal scores share a place."""
    ranks: list[Rank] = []
    for handle in sorted(names.keys() & scores, key=lambda handle: (-scores[handle], handle)):
        is_tied = ranks and ranks[-1].score == scores[handle]
        place = ranks[-1].place if is_tied else len(ranks) + 1
        ranks.append(Rank(place, names[handle], scores[handle]))
    return ranks
