"""Publishes the replay of a finished game: its atlases, charts and record."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct, structs

from pbem.core.dice import seed_hash
from pbem.host.history.export import Step, export_lines, record_of
from pbem.host.outgoing.reports import scoring_of
from pbem.host.players.atlases import gm_atlas, player_atlas
from pbem.host.publishing.game_pages import listing_of
from pbem.host.publishing.parts import Part, one_file, render_page
from pbem.host.site.gms import gm_addresses
from pbem.host.site.lookup import find_player
from pbem.host.site.masking import MASK, masked
from pbem.host.site.positions import position_of
from pbem.host.site.site import Site
from pbem.loading.rulesets import find_ruleset
from pbem.report.atlas.page import WEB, page
from pbem.report.maps.colours import colours_of_sides
from pbem.report.pages.charts import Chart, chart_of
from pbem.store.games import Game

_MOST_LINES = 12  # in one chart: there are no more colours
_COMMENT = re.compile(r"(?m)(?<=[;#]).*")
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


class Side(Struct, frozen=True, kw_only=True):
    handle: str
    name: str
    score: int
    won: bool
    colour: str  # as on the map


class View(Struct, frozen=True):
    """A link from a game's replay page to the atlas of one player, or of the whole world."""

    handle: str  # empty for the whole world
    name: str
    page: str


def replay_pages(site: Site, game: Game) -> Iterator[Part]:
    ending = site.store.history.milestones(game.name)[-1]
    yield one_file(site, game, "replay.html", ending, partial(_draw_replay, site, game))
    yield one_file(site, game, f"{game.name}-export.json", ending, partial(_export, site, game))
    for view in (views := _views(site, game)):
        yield one_file(site, game, view.page, ending, partial(_draw_view, site, game, view, views))


def _views(site: Site, game: Game) -> list[View]:
    ruleset, views = find_ruleset(game.ruleset), []
    if ruleset.world_picture:
        views.append(View("", site.templates().phrase("atlas", "replay_world"), "world.html"))
    for number, player in enumerate(site.store.players.of(game.name), 1) if ruleset.picture else ():
        views.append(View(player.handle, player.seat.name, f"side-{number}.html"))
    return views


def _draw_view(site: Site, game: Game, view: View, views: Sequence[View]) -> bytes:
    position, say = position_of(site, game), partial(site.templates().phrase, "atlas")
    if view.handle:
        atlas = player_atlas(site, game, find_player(site, game, view.handle), position)
    else:
        atlas = gm_atlas(site, game, position)
    # Each side has one colour throughout the replay. Earlier frames take it from the latest.
    picture = structs.replace(atlas.latest.picture, colours=_colours(site, game))
    atlas = structs.replace(atlas, latest=structs.replace(atlas.latest, picture=picture))
    own_first = sorted(views, key=lambda other: other != view)
    data = {"atlas": atlas, "views": own_first, "back": say("replay_back")}
    title = say("replay_title", game=game.name)
    return page(title, data, WEB / "published" / "replay.js", fetches=True).encode()


def _draw_replay(site: Site, game: Game) -> bytes:
    sides = _sides(site, game)
    return render_page(
        site,
        game,
        "replay",
        listing=listing_of(site, game),
        pages={view.handle: view.page for view in _views(site, game)},
        sides=sides,
        charted=sides[:_MOST_LINES],
        charts=_charts(site, game, [side.handle for side in sides[:_MOST_LINES]]),
        scoring=scoring_of(site, game),
        seed=game.seed.hex(),
        seed_hash=seed_hash(game.seed),
    )


def _sides(site: Site, game: Game) -> list[Side]:
    """The game's players for the replay page: the winners first, then the others by score."""
    outcome, colours = position_of(site, game).entry.outcome, _colours(site, game)
    sides = [
        Side(
            handle=player.handle,
            name=player.seat.name,
            score=outcome.scores.get(player.handle, 0),
            won=player.handle in outcome.winners,
            colour=colours[player.handle],
        )
        for player in site.store.players.of(game.name)
    ]
    return sorted(sides, key=lambda side: (not side.won, -side.score))


def _colours(site: Site, game: Game) -> dict[str, str]:
    position, players = position_of(site, game), site.store.players.of(game.name)
    describe = position.ruleset.world_picture
    picture = describe(position.state) if describe else None
    return colours_of_sides([player.handle for player in players], picture)


def _charts(site: Site, game: Game, handles: Sequence[str]) -> list[Chart]:
    """Line charts of each player's score, and of the ruleset's other figures, turn by turn."""
    figures: dict[str, dict[str, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for turn in range(game.turn + 1):
        position = position_of(site, game, turn)
        tally, scores = position.ruleset.tally, position.entry.outcome.scores
        tallies = tally(position.state, position.snapshot.notices) if tally else {}
        for handle in handles:
            if handle in scores:
                figures["score"][handle][turn] = scores[handle]
            for name, value in tallies[handle].levels.items() if handle in tallies else ():
                figures[name][handle][turn] = value
    return [chart_of(name, by_side) for name, by_side in figures.items()]


def _export(site: Site, game: Game) -> bytes:
    heading, steps = record_of(site, game)
    players = site.store.players.of(game.name)
    addresses = [*gm_addresses(site, game.name), *(a for p in players for a in p.addresses)]
    return b"".join(export_lines(site, heading, (_cleaned(step, addresses) for step in steps)))


def _cleaned(step: Step, addresses: Sequence[str]) -> Step:
    """Copies one step of an exported game, with addresses and passwords masked for publishing."""

    def clean(text: str) -> str:
        return _COMMENT.sub(lambda found: _ADDRESS.sub(MASK, masked(f"#{found[0]}")[1:]), text)

    # The rules never read the addresses in a scenario or the comments in a faction sheet, so the
    # masked step still replays.
    scenario = step.scenario
    for address in addresses:
        scenario = re.sub(f"(?i){re.escape(address)}", MASK, scenario)
    seats = [structs.replace(seat, sheet=clean(seat.sheet)) for seat in step.seats]
    return structs.replace(step, seats=seats, scenario=scenario)
