"""Lets the GM change a state by hand, and records the changes for `verify` to replay."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct

from pbem.core.dice import Dice
from pbem.core.errors import PbemError
from pbem.core.ruleset import AnyRuleset
from pbem.host.history.edit_syntax import no_such_key
from pbem.host.history.json_tree import Tree, changed, differences, shown, tree_of, value_at
from pbem.host.outgoing.queue import Kind, draft, tell
from pbem.host.outgoing.relaying import for_players
from pbem.host.outgoing.reports import draw_report, queue_report
from pbem.host.site.lookup import find_game, living_players
from pbem.host.site.positions import amended_position, position_of, record
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.site.snapshots import Position
from pbem.loading.toml_files import in_plain_words
from pbem.store.games import Game
from pbem.store.history import Change

_MOST_LISTED = 20


class Edit(Struct, frozen=True):
    """A GM's change to a game's state, checked and ready to be recorded."""

    base: int  # the id of the history entry whose state is changed
    state: Any
    changes: list[Change]
    summary: list[str]  # a line for each change


def state_from(ruleset: AnyRuleset, tree: Tree) -> Any:
    return msgspec.json.decode(msgspec.json.encode(tree), type=ruleset.state_type)


def check_edit(site: Site, game: Game, before: Position, wanted: Sequence[Change]) -> Edit | None:
    """Checks the GM's changes, and returns them as an `Edit`, or None if they change nothing."""
    with site.busy("Checking the edit"):
        return _checked(site, game, before, wanted)


def _checked(site: Site, game: Game, before: Position, wanted: Sequence[Change]) -> Edit | None:
    _require_latest(site, game, before.entry.id)
    old = tree_of(before.state)
    try:
        written = changed(old, wanted)
    except (LookupError, TypeError, ValueError):
        raise Refusal("edits_overlap") from None
    _check_types(before.ruleset, old, written)
    if written["turn"] != game.turn:
        turn = shown(written, ["turn"])
        raise Refusal("edit_of_other_turn", game=game.name, turn=game.turn, written=turn)
    new = tree_of(state_from(before.ruleset, written))
    for ignored in differences(written, new):
        if ignored.removes:
            *path, key = ignored.path
            raise no_such_key(path, key, list(value_at(new, path)))
    if not (changes := list(differences(old, new))):
        return None
    summary = [f"{'.'.join(c.path)}: {shown(old, c.path)} -> {shown(new, c.path)}" for c in changes]
    ruleset = before.ruleset
    with _crashes_refused(ruleset):
        state = state_from(ruleset, changed(old, changes))
        if faults := ruleset.faults(state) if ruleset.faults else []:
            raise PbemError("\n  ".join(["The edit leaves the game unsound:", *_shortened(faults)]))
        if ruleset.after_edit:
            # What follows is recorded as further changes, so a replay never has to work it out.
            changes += differences(new, tree_of(ruleset.after_edit(before.state, state)))
            state = state_from(ruleset, changed(old, changes))
        _require_playable(site, game, before, state)
    return Edit(before.entry.id, state, changes, _shortened(summary))


def _require_latest(site: Site, game: Game, base: int) -> None:
    if position_of(site, find_game(site, game.name)).entry.id != base:
        raise Refusal("edit_is_stale", game=game.name)


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return lines if more <= 0 else [*lines[:_MOST_LISTED], f"...and {more:,} more."]


def _type_fault(ruleset: AnyRuleset, tree: Tree) -> str:
    try:
        state_from(ruleset, tree)
    except msgspec.ValidationError as error:
        return in_plain_words(str(error).partition(" - at `")[0])
    return ""


def _check_types(ruleset: AnyRuleset, old: Tree, written: Tree) -> None:
    """Raises a PbemError if an edited value has the wrong type, naming the first such value."""
    if not _type_fault(ruleset, written):
        return
    # msgspec's errors do not give the value's full path, so search the changes for it.
    changes = list(differences(old, written))

    def fault_up_to(last: int) -> str:
        return _type_fault(ruleset, changed(old, changes[: last + 1]))

    # A binary search for the first change that brings a fault.
    first = bisect_left(range(len(changes) - 1), True, key=lambda last: bool(fault_up_to(last)))
    fault, path = fault_up_to(first), changes[first].path
    raise PbemError(
        f"{'.'.join(path)} cannot be {shown(written, path)}: {fault[:1].lower()}{fault[1:]}."
    )


def _require_playable(site: Site, game: Game, before: Position, state: Any) -> None:
    """Raises an error if the game cannot continue from the edited `state`."""
    ruleset = before.ruleset
    after = amended_position(site, game, "edit", state)
    outcome = after.entry.outcome
    if outcome.over or not before.entry.outcome.scores.keys() >= outcome.scores.keys():
        raise Refusal("edit_ends_or_seats")
    living = [p for p in site.store.players.of(game.name) if p.handle not in outcome.out]
    # Drawing the reports and playing a trial turn catch mistakes that `ruleset.faults` misses.
    for player in living:
        _ = draw_report(site, game, player, after).text
    ruleset.resolve(state, {player.handle: [] for player in living}, Dice(b"trial"))


@contextmanager
def _crashes_refused(ruleset: AnyRuleset) -> Iterator[None]:
    try:
        yield
    except PbemError:
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise Refusal("edit_breaks_ruleset", title=ruleset.title, error=cause) from None


def take_edit(site: Site, game: Game, edit: Edit, note: str = "") -> None:
    """Records the GM's edit, and tells the players that the game was edited."""
    _require_latest(site, game, edit.base)
    before = position_of(site, game)
    with site.transaction():
        were_living = {player.handle for player in living_players(site, game)}
        after = amended_position(site, game, "edit", edit.state)
        entry, words = after.entry, for_players(note)
        entry.changes = edit.changes
        readers = [
            player
            for player in site.store.players.of(game.name)
            if player.addresses
            and (player.handle in were_living or player.handle not in entry.outcome.out)
        ]
        affected = {p.handle for p in readers if after.view(p.handle) != before.view(p.handle)}
        mark = site.templates().render("host/edit-note.txt").strip()
        for handle in sorted(affected):
            entry.notes[handle] = list(dict.fromkeys([mark, *entry.notes.get(handle, ())]))
        record(site, after)
        for player in readers:
            facts = {"turn": game.turn, "note": words, "affected": player.handle in affected}
            tell(site, player, draft(site, "edited", game, **facts), turn=game.turn)
            if player.handle in affected:
                queue_report(site, player, entry, Kind.COPY)
        site.log(f"{game.name}: the GM edited the game after turn {game.turn}. {note}")
        for line in edit.summary:
            site.log(f"{game.name}: edit: {line}")
