"""Verifies a game by replaying its record from the seed, and reports the first mismatch.

The record may come from a stranger, so it is not trusted.
Bots are never run, as their orders are in the record.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from pbem.core.dice import Dice, seed_hash
from pbem.core.errors import PbemError
from pbem.core.events import Notice
from pbem.core.ruleset import AnyRuleset, Seat
from pbem.core.text import tidy
from pbem.host.history.edit import state_from
from pbem.host.history.export import Heading, Step, hash_of_orders, hash_of_winners
from pbem.host.history.json_tree import changed, differences, shown, tree_of
from pbem.host.history.versions import is_older, require_real_version
from pbem.host.players.seats import joining_dice
from pbem.host.site.snapshots import Snapshot, upgraded_snapshot
from pbem.host.site.time_limit import OutOfTime, run_with_time_limit
from pbem.loading.rulesets import find_ruleset, load_rules, parser_for
from pbem.loading.scenarios import recorded_scenario

AnySnapshot = Snapshot[Any, Notice[Any]]

SECONDS_A_STEP = 20
_BYTES_A_SECOND = 50_000  # a step gets one more second for this much snapshot
_LONGEST_REASON = 300
_NAMES = {
    "setup": "Turn {} (the new world)",
    "turn": "Turn {}",
    "edit": "The edit after turn {}",
    "join": "The joining after turn {}",
    "end": "The ending after turn {}",
}


@dataclass
class Verdict:
    """The result of a successful `pbem verify`: the replay matched the game's record."""

    heading: Heading
    over: bool = False
    checked: int = 0
    unchecked: dict[tuple[str, int], list[int]] = field(default_factory=dict)  # release, version
    edits: list[int] = field(default_factory=list)
    undone: list[int] = field(default_factory=list)
    reopened: list[int] = field(default_factory=list)
    corrections: list[tuple[int, str]] = field(default_factory=list)  # with whose orders
    revived: list[int] = field(default_factory=list)  # endings that were undone
    winners: tuple[str, ...] = ()
    ended_by_hand: bool = False  # by the GM or a vote, so that the rules did not name the winners
    departures: list[str] | None = None  # from the shipped tables; None if they cannot be read
    older_release: str = ""  # the pbem that began the game, if it is older than this one
    scenario: str = ""  # the title of the one that made the world
    is_shipped: bool = True  # whether the ruleset is one of pbem's own


class _Stage(NamedTuple):
    """The game as it was after one step of the replay."""

    step: Step
    handles: list[str]
    is_checked: bool


def verify(
    heading: Heading, steps: Iterable[Step], show_progress: Callable[[str], None]
) -> Verdict:
    """Replays every step of a game's record. Raises a PbemError at the first mismatch."""
    if seed_hash(bytes.fromhex(heading.seed)) != heading.seed_hash:
        raise PbemError("The seed does not match its hash, so the dice are not those promised.")
    replay = _Replay(find_ruleset(heading.ruleset), heading)
    for step in steps:
        show_progress(f"Replaying turn {step.turn} of {heading.turn}")
        name = _NAMES[step.kind].format(step.turn)
        if step.undone:
            name += ", since rolled back,"
        seconds = SECONDS_A_STEP + len(step.snapshot) // _BYTES_A_SECOND
        try:
            run_with_time_limit(seconds, partial(replay.take, step), cpu_only=True)
        except OutOfTime:
            raise PbemError(
                f"{name} was given up after {seconds} seconds, far longer than a world of its size "
                "takes to replay. The record may be forged; get a fresh export."
            ) from None
        except Exception as error:  # a forged state may break a ruleset in any way
            why = str(error)
            if not isinstance(error, PbemError):
                why = f"it cannot be replayed ({type(error).__name__}: {error})"
            reason = tidy(why[:_LONGEST_REASON]).rstrip(".")
            raise PbemError(f"{name} differs: {reason}. Trust nothing from there on.") from None
    standing = [stage.step for stage in replay.stages if not stage.step.undone]
    if not standing or standing[-1].turn != heading.turn:
        raise PbemError(f"The record does not end with turn {heading.turn}. Export it again.")
    last = standing[-1]
    replay.verdict.over, replay.verdict.winners = last.outcome.over, last.outcome.winners
    replay.verdict.ended_by_hand = last.kind == "end"
    return replay.verdict


class _Replay:
    def __init__(self, ruleset: AnyRuleset, heading: Heading) -> None:
        self.ruleset = ruleset
        self.seed = bytes.fromhex(heading.seed)
        self.verdict = Verdict(heading, is_shipped=ruleset.package == "pbem")
        self.stages: list[_Stage] = []  # the steps that lead to the latest
        self._attempts: dict[int, int] = {}
        self._rules: Any = None  # the tables after the latest setup or edit that stands
        self._latest: tuple[Step, AnySnapshot] | None = None

    def take(self, step: Step) -> None:
        base = self._base_of(step)
        handles = [*(base.handles if base else ()), *(seat.handle for seat in step.seats)]
        if base is None and len(handles) > self.ruleset.seats.most:
            raise PbemError(f"it has more than the game's {self.ruleset.seats.most} seats")
        require_real_version(self.ruleset, step)
        self._count(step)
        is_checked = self._check(step, base)
        if is_checked:
            if step.kind == "turn":
                self.verdict.checked += 1
        else:
            turns = self.verdict.unchecked.setdefault((step.release, step.rules_version), [])
            if not turns or turns[-1] != step.turn:
                turns.append(step.turn)
        if step.orders_hash != hash_of_orders(step.orders):
            raise PbemError("its orders were altered after the export was made")
        if step.winners_hash not in (
            None,
            hash_of_winners(self.verdict.heading.game, step.outcome),
        ):
            raise PbemError("its winners or the game's name were altered after the export was made")
        _require_own_players(step, handles)
        self._note_departures(step)
        self.stages.append(_Stage(step, handles, is_checked))

    def _base_of(self, step: Step) -> _Stage | None:
        """Returns the game as it was just before `step`, or None for the first setup.

        If `step` comes after a rollback, the steps that the rollback undid are skipped.
        """
        after = step.turn - 1 if step.kind == "turn" else step.turn
        # Discard any rolled-back steps that lie beyond that point.
        while self.stages and self.stages[-1].step.undone:
            last = self.stages[-1].step
            if last.turn <= after and not last.outcome.over:
                break
            self.stages.pop()
        if step.kind == "setup" and not (self.stages or step.turn or step.undone):
            return None
        last_step = self.stages[-1].step if self.stages else None
        if step.kind == "setup" or not last_step or last_step.turn != after:
            raise PbemError("it does not follow the step before it, so one is missing or doubled")
        if last_step.outcome.over or (last_step.undone and not step.undone):
            raise PbemError("it follows a step that ended the game or was rolled back")
        return self.stages[-1]

    def _count(self, step: Step) -> None:
        """Adds any edit, rollback, correction or reopening in this step to the verdict."""
        if step.undone and step.outcome.over:
            self.verdict.revived.append(step.turn)
        if step.kind == "edit":
            self.verdict.edits.append(step.turn)
        if step.kind != "turn":
            return
        last = self._attempts.get(step.turn)
        # An attempt out of sequence would mean that the GM secretly rerolled the turn.
        if step.attempt not in ((0,) if last is None else (last, last + 1)):
            raise PbemError(f"it has the dice of attempt {step.attempt}, which is out of order")
        self._attempts[step.turn] = step.attempt
        if step.undone:
            self.verdict.undone.append(step.turn)
        self.verdict.corrections += [(step.turn, player) for player in step.corrected]
        if step.attempt > (last or 0):
            self.verdict.reopened.append(step.turn)

    def _check(self, step: Step, base: _Stage | None) -> bool:
        """Replays the step, and raises an error if the result differs from the record.

        Returns False if the step cannot be checked, because its rules or format are different.
        """
        ruleset = self.ruleset
        oldest = ruleset.format if step.kind == "edit" else 1  # an edit needs its own format
        is_readable = oldest <= step.snapshot_format <= ruleset.format
        if not is_readable or step.rules_version > ruleset.version:
            return False
        if step.rules_version == ruleset.version:
            self._latest = step, self._checked(step, base)
            return True
        with suppress(Exception):  # older rules may rightly have led elsewhere
            self._latest = step, self._checked(step, base)
            return True
        return False

    def _note_departures(self, step: Step) -> None:
        """Notes in the verdict how the game's rule tables differ from the standard tables."""
        is_readable = step.snapshot_format <= self.ruleset.format
        if step.kind not in ("setup", "edit") or step.undone or not is_readable:
            return
        try:
            rules = self._recorded(step).state.rules
        except msgspec.DecodeError:  # only a step that was left unchecked can fail here
            return
        if step.kind == "setup":
            self.verdict.departures = _departures(load_rules(self.ruleset), rules, "shipped:")
            self.verdict.older_release = step.release if is_older(step.release) else ""
        elif self.verdict.departures is not None:
            # An edit adds only the values that it changed.
            was = f"until an edit after turn {step.turn}:"
            self.verdict.departures += _departures(self._rules, rules, was)
        self._rules = rules

    def _recorded(self, step: Step) -> AnySnapshot:
        return upgraded_snapshot(self.ruleset, bytes(step.snapshot), step.snapshot_format)

    def _checked(self, step: Step, base: _Stage | None) -> AnySnapshot:
        recorded = self._recorded(step)
        if base is None:
            state = self._setup_of(step)(recorded.state.rules, step.seats, Dice(self.seed, 0, 0))
            replayed: AnySnapshot = Snapshot(state, [])
        else:
            replayed = self._replayed(step, base)
        outcome = self.ruleset.outcome(replayed.state)
        if step.kind == "end":
            outcome = structs.replace(outcome, over=True, winners=step.outcome.winners)
        elif step.kind == "edit" and outcome.over:
            raise PbemError("it ends the game, which no edit can")
        if msgspec.json.encode(replayed) != msgspec.json.encode(recorded):
            replayed = self._with_events_as_recorded(replayed, recorded)
            _compare(recorded, replayed)
            recorded = replayed  # they differ only in the order of keys
        _compare({"outcome": step.outcome}, {"outcome": outcome})
        return recorded

    def _setup_of(self, step: Step) -> Callable[[Any, Sequence[Seat], Dice], Any]:
        if not step.scenario:
            return self.ruleset.setup
        scenario = recorded_scenario(step.scenario)
        scenario.require_ruleset(self.ruleset.name)
        self.verdict.scenario = tidy(scenario.content.title) or "with no title"
        return scenario.setup

    def _with_events_as_recorded(self, replayed: AnySnapshot, recorded: AnySnapshot) -> AnySnapshot:
        """Converts the replayed events to the older form, if the record uses that form."""
        # Release 1.0.0 recorded events in an older form.
        as_released = self.ruleset.as_first_released
        if not as_released or any(as_released(n.event) != n.event for n in recorded.notices):
            return replayed
        told = [Notice(n.seen_by, e) for n in replayed.notices if (e := as_released(n.event))]
        return Snapshot(replayed.state, told)

    def _replayed(self, step: Step, base: _Stage) -> AnySnapshot:
        latest, join = self._latest, self.ruleset.join
        before = latest[1] if latest and latest[0] is base.step else self._recorded(base.step)
        state = before.state
        # A state that was not replayed is taken on trust, and may claim a map of any size.
        is_trusted = not base.is_checked
        if is_trusted and self.ruleset.faults and (faults := self.ruleset.faults(state)):
            raise PbemError(f"the world before it is unsound: {faults[0]}")
        if step.seats and not (step.kind == "join" and join):
            raise PbemError("it seats a player, which it cannot")
        if step.kind == "turn":
            living = [handle for handle in base.handles if handle not in base.step.outcome.out]
            dice = Dice(self.seed, step.turn, step.attempt)
            return Snapshot(*self.ruleset.resolve(state, self._orders(step, living), dice))
        if step.kind == "edit":
            state = state_from(self.ruleset, changed(tree_of(state), step.changes))
        elif join:
            for seat in step.seats:
                state = join(state, seat, joining_dice(self.seed, step.turn, seat))
        return Snapshot(state, before.notices)

    def _orders(self, step: Step, living: Sequence[str]) -> dict[str, list[Any]]:
        if odd := step.orders.keys() ^ set(living):
            raise PbemError(f"its orders are not those of its players (see {min(odd)})")
        parse = parser_for(self.ruleset).parse
        return {handle: [parse(line) for line in step.orders[handle]] for handle in living}


def _require_own_players(step: Step, handles: Sequence[str]) -> None:
    """Checks that a step names only the game's own players, and that only turns have orders."""
    if step.orders and step.kind != "turn":
        raise PbemError("it has orders, though it is not a turn")
    # The replay itself does not check these names.
    named = {*step.bots, *step.corrected, *(step.outcome.winners if step.kind == "end" else ())}
    if strangers := named - set(handles):
        raise PbemError(f"it names {min(strangers)}, who has no seat in the game")


def _departures(old: Any, new: Any, was: str) -> list[str]:
    """Compares two sets of rule tables, and returns a line of text for each value that differs."""
    old, new = tree_of(old), tree_of(new)
    lines = []
    for change in differences(old, new):
        path = change.path
        now = "left out" if change.removes else shown(new, path)
        before = shown(old, path)
        if change.removes and before.startswith("{"):
            before = "present"
        # For example: "PATH is 30 (shipped: 40)".
        lines.append(f"{'.'.join(path)} is {now} ({was} {before})")
    return [tidy(line[:_LONGEST_REASON]) for line in lines]


def _compare(recorded: object, replayed: object) -> None:
    old, new = tree_of(recorded), tree_of(replayed)
    if first := next(differences(old, new), None):
        path = first.path
        raise PbemError(
            f"{'.'.join(path)} is {shown(old, path)} in the record, and {shown(new, path)} in the "
            "replay"
        )
