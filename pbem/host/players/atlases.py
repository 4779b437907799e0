"""Draws the atlas of a player or of the GM, from the game's history."""

from collections.abc import Callable

from msgspec import json

from pbem.core.atlas import Atlas, Form, Frame, Patch
from pbem.core.events import seen_by_everyone
from pbem.host.orders.on_file import orders_on_file
from pbem.host.outgoing.reports import facts_for, require_seated
from pbem.host.site.lookup import find_game, find_player, parse_filed, require_started
from pbem.host.site.positions import position_of
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.loading.rulesets import parser_for
from pbem.report.atlas.frames import Framer, step_back
from pbem.report.atlas.orders import form_of
from pbem.report.atlas.page import atlas_page
from pbem.report.facts import Facts
from pbem.store.games import Game, Player

# The oldest turns are left out of an atlas once the earlier ones take up this many bytes.
_MOST_HISTORY = 2_000_000


def atlas_file(site: Site, name: str, handle: str | None, turn: int | None) -> bytes:
    """Draws a player's atlas as an HTML page, or the GM's atlas if `handle` is None."""
    game = find_game(site, name)
    player = None if handle is None else find_player(site, game, handle)
    require_started(game)
    position = position_of(site, game, turn)
    atlas = player_atlas(site, game, player, position) if player else gm_atlas(site, game, position)
    return atlas_page(atlas).encode()


def player_atlas(
    site: Site, game: Game, player: Player, position: Position, known: Atlas | None = None
) -> Atlas:
    """Draws the player's atlas as it was at `position`.

    To save time, pass an earlier atlas as `known`, and its turns are reused. Do not pass one from
    before a rollback or an edit.
    """
    require_seated(player, position.entry)
    framer = Framer(site.templates(game.ruleset))

    def frame(at: Position) -> Frame | None:
        return framer.of_view(at.view(player.handle), at.entry.turn)

    latest, earlier = _turns(site, game, position, player.joined, frame, known)
    facts = facts_for(site, game, player, position.entry)
    # Only the atlas of the latest turn lets the player enter orders.
    is_open = facts.wants_orders and game.phase == "running" and facts.turn == game.turn
    view, parser = position.view(player.handle), parser_for(position.ruleset)
    return Atlas(
        game=game.name,
        title=position.ruleset.title,
        player=player.handle,
        name=player.seat.name,
        latest=latest,
        earlier=earlier,
        choices=framer.choices(view, parser) if is_open else None,
        form=_form(site, game, facts) if is_open else None,
    )


def gm_atlas(site: Site, game: Game, position: Position, known: Atlas | None = None) -> Atlas:
    """Draws the GM's atlas of the whole world.

    To save time, pass an earlier atlas as `known`, and its turns are reused. Do not pass one from
    before a rollback or an edit.
    """
    framer = Framer(site.templates(game.ruleset))

    def frame(at: Position) -> Frame | None:
        return framer.of_world(at.state, at.entry.turn, seen_by_everyone(at.snapshot.notices))

    latest, earlier = _turns(site, game, position, 0, frame, known)
    return Atlas(game=game.name, title=position.ruleset.title, latest=latest, earlier=earlier)


def _turns(
    site: Site,
    game: Game,
    position: Position,
    first: int,
    frame: Callable[[Position], Frame | None],
    known: Atlas | None,
) -> tuple[Frame, list[Patch]]:
    """Draws an atlas's turns, from `position` back to turn `first`.

    Returns the newest turn as a whole frame, and each older turn as a patch.
    """
    latest = frame(position)
    if latest is None:
        raise Refusal("no_atlas", game=game.name)
    earlier: list[Patch] = []
    later, size = latest, 0
    for turn in reversed(range(first, position.entry.turn)):
        if known and known.latest.turn == turn:
            return latest, [*earlier, step_back(later, known.latest), *known.earlier]
        before = frame(position_of(site, game, turn))
        if before is None or size > _MOST_HISTORY:
            break
        earlier.append(step_back(later, before))
        later, size = before, size + len(json.encode(earlier[-1]))
    return latest, earlier


def _form(site: Site, game: Game, facts: Facts) -> Form:
    lines = orders_on_file(site, game, facts.player, game.next_turn)
    if lines is None:
        return form_of(facts, None)
    return form_of(facts, [(lines[n], order) for n, order in parse_filed(game, lines).items()])
