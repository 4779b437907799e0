"""Loads and records positions. A position is a game's state at one point in its history."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from pbem import __version__
from pbem.core.dice import Dice
from pbem.core.events import Notice
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site, wall_clock
from pbem.host.site.snapshots import Position, Snapshot
from pbem.loading.rulesets import find_ruleset
from pbem.store.games import Game
from pbem.store.history import Entry, Kind


def position_of(site: Site, game: Game, turn: int | None = None) -> Position:
    """A started game's position after `turn`, which by default is the latest turn."""
    if turn is not None and not 0 <= turn <= game.turn:
        raise Refusal("no_such_turn", game=game.name, turn=turn, last=game.turn)
    entry_id = site.store.history.latest_id(game.name, game.turn if turn is None else turn)
    return position_at(site, game, entry_id)


def position_at(site: Site, game: Game, entry_id: int) -> Position:
    kept = site.positions.get(game.name)
    if kept is None or kept.entry.id != entry_id:
        entry = site.store.history.get(entry_id)
        kept = site.positions[game.name] = Position(site.store, game.ruleset, entry)
    return kept


def new_position(
    site: Site, game: Game, kind: Kind, state: Struct, notices: Sequence[Notice[Any]]
) -> Position:
    """Makes a new position from a state and its notices, but does not save it.

    Fill in the rest of `position.entry`, and then call `record`.
    """
    ruleset = find_ruleset(game.ruleset)
    entry = Entry(
        game=game.name,
        turn=game.next_turn if kind == "turn" else game.turn,
        kind=kind,
        attempt=game.attempt,
        made=wall_clock(),
        release=__version__,
        rules_version=ruleset.version,
        format=ruleset.format,
        outcome=ruleset.outcome(state),
    )
    position = Position(site.store, game.ruleset, entry)
    position.snapshot = Snapshot(state, notices)
    return position


def amended_position(site: Site, game: Game, kind: Kind, state: Struct) -> Position:
    """Builds an unsaved position for a change made between turns, such as a GM's edit."""
    before = position_of(site, game)
    position = new_position(site, game, kind, state, before.snapshot.notices)
    old, entry = before.entry, position.entry
    entry.deadline, entry.rerun = game.deadline, old.rerun
    entry.notes, entry.repeating = dict(old.notes), old.repeating
    return position


def record(site: Site, position: Position) -> None:
    site.store.history.add(position.entry, msgspec.json.encode(position.snapshot))
    site.positions[position.entry.game] = position


def dice_for(game: Game, turn: int) -> Dice:
    return Dice(game.seed, turn, game.attempt)
