"""Plays many seeded games between bots, on all CPU cores, and records how each game went."""

import os
import signal
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from pbem.core.dice import Dice, seed_from_number
from pbem.core.errors import PbemError
from pbem.core.ruleset import AnyRuleset, Seat, Tally, Wish
from pbem.loading.rulesets import find_ruleset
from pbem.loading.scenarios import recorded_scenario
from pbem.playtest.match import RANDOM, Match, find_bot, take_seats

MOST_TURNS = 1_000  # a game is stopped here if its rules have not ended it


class Trial(Struct, frozen=True):
    """The settings shared by all the games of a playtest."""

    ruleset: str
    rules: Any
    players: int
    turns: int
    temperaments: Sequence[str]
    # Only one side has a temperament; the others give random orders.
    against_random: bool = False
    scenario: str = ""  # as a game's record keeps it

    def fitted_ruleset(self) -> AnyRuleset:
        if self.scenario:
            return recorded_scenario(self.scenario).fitted(self.rules)
        return find_ruleset(self.ruleset)


class Side(Struct):
    """One side in a simulated game: a team, or a player who is in no team."""

    name: str
    temperament: str
    traits: list[str] = []
    won: bool = False


class Seated(Struct):
    player: str
    faction: str
    temperament: str


class Record(Struct):
    seed: int
    sides: list[Side] = []
    turns: int = 0
    over: bool = False
    knocked_out: int = 0
    player_turns: int = 0
    # For each turn from 0, the levels of each player who is still in.
    levels: list[list[dict[str, int]]] = []
    # For each kind of incident, the turns on which it happened: one entry for each player.
    incidents: dict[str, list[int]] = {}
    built: Counter[str] = field(default_factory=Counter)
    crash: str = ""
    seats: list[Seated] = []
    winning_players: list[str] = []
    leaders: list[list[str]] = []  # for each turn from 0, the sides that were ahead
    winners_levels: list[dict[str, int]] = []  # at the end

    @property
    def winners(self) -> list[str]:
        return [side.name for side in self.sides if side.won]


def play_games(trial: Trial, seeds: range) -> Iterator[Record]:
    """Plays a game for each seed, on all cores, and yields the records in the seeds' order."""
    ruleset = trial.fitted_ruleset()
    # A bad bot or number of seats is refused once here, and not by every worker.
    for temperament in trial.temperaments:
        find_bot(ruleset, temperament)
    if trial.against_random:
        find_bot(ruleset, RANDOM)
    deal_seats(ruleset, trial, seeds[0])

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, len(seeds))
    if workers == 1:
        yield from (play_game(trial, seed) for seed in seeds)
        return
    # Ctrl-C ends the workers without a traceback from each.
    quietly = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(workers, initializer=quietly)
    try:
        yield from pool.map(partial(play_game, trial), seeds)
    except BrokenExecutor:
        raise PbemError("A game was killed, perhaps for memory. Try a smaller world.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def require_no_crash(records: Sequence[Record]) -> None:
    if broken := [record for record in records if record.crash]:
        raise PbemError(
            f"{len(broken)} of {len(records)} games broke, the first on turn {broken[0].turns} "
            f"with --seed {broken[0].seed}: {broken[0].crash}. Check any tables that you changed, "
            "or send this to the ruleset's author."
        )


def _factions(ruleset: AnyRuleset, trial: Trial) -> Sequence[str]:
    if ruleset.factions_for_bots:
        return ruleset.factions_for_bots(trial.rules, trial.temperaments)
    return ruleset.factions(trial.rules) if ruleset.factions else ()


def deal_seats(ruleset: AnyRuleset, trial: Trial, seed: int) -> list[Seat]:
    """Assigns factions to the seats of one simulated game."""
    factions = _factions(ruleset, trial)
    # Rotate with the seed, so that each faction gets to play from every seat.
    round_number, shift = divmod(seed - 1, len(factions) or 1)
    order = Dice(seed_from_number(round_number))("factions").shuffled(factions)
    wishes = [Wish(faction=name) for name in order[shift:] + order[:shift]]
    return take_seats(ruleset, trial.rules, (wishes + [Wish()] * trial.players)[: trial.players])


def deal_temperaments(
    ruleset: AnyRuleset, trial: Trial, seed: int, sides: Sequence[str]
) -> dict[str, str]:
    """Assigns a kind of bot to each side in one simulated game."""
    # Rotate with the seed, so that each faction gets played by every kind of bot.
    shift = (seed - 1) // (len(_factions(ruleset, trial)) or 1)
    chosen = trial.temperaments
    if trial.against_random:
        laps, place = divmod(shift, len(sides))
        return dict.fromkeys(sides, RANDOM) | {sides[place]: chosen[laps % len(chosen)]}
    return {side: chosen[(place + shift) % len(chosen)] for place, side in enumerate(sides)}


def play_game(trial: Trial, seed: int) -> Record:
    record = Record(seed)
    try:
        _play(trial.fitted_ruleset(), trial, record)
    except PbemError:
        raise
    except Exception as error:  # a crash is recorded, and the other games go on
        place = traceback.extract_tb(error.__traceback__)[-1]
        record.crash = f"{error!r} in {Path(place.filename).name}, line {place.lineno}"
    return record


def _play(ruleset: AnyRuleset, trial: Trial, record: Record) -> None:
    seats = deal_seats(ruleset, trial, record.seed)
    names = {seat.handle: seat.team or seat.handle for seat in seats}
    dealt = deal_temperaments(ruleset, trial, record.seed, list(dict.fromkeys(names.values())))
    sides = {name: Side(name, temperament) for name, temperament in dealt.items()}
    record.sides = list(sides.values())
    side_of = {player: sides[name] for player, name in names.items()}

    temperaments = [side.temperament for side in side_of.values()]
    record.seats = [Seated(s.handle, s.name, side_of[s.handle].temperament) for s in seats]
    match = Match(ruleset, trial.rules, record.seed, seats, temperaments)
    _observe(match, match.players, side_of, record)
    while not match.outcome.over and match.turn < trial.turns:
        playing = match.players
        record.turns += 1
        record.player_turns += len(playing)
        match.play_turn()
        _observe(match, playing, side_of, record)

    record.over, record.knocked_out = match.outcome.over, len(match.outcome.out)
    record.winning_players = list(match.outcome.winners)
    for winner in match.outcome.winners:
        side_of[winner].won = True


def _observe(match: Match, players: Sequence[str], sides: dict[str, Side], record: Record) -> None:
    """Adds the statistics of the turn just played to `record` and `sides`.

    `players` lists everyone who was in the game when the turn began.
    """
    tallies = match.ruleset.tally(match.state, match.notices) if match.ruleset.tally else {}
    record.levels.append([tallies[p].levels for p in match.players if p in tallies])
    record.leaders.append(_leaders(match, tallies, sides))
    record.winners_levels = [tallies[p].levels for p in match.outcome.winners if p in tallies]
    for player in filter(tallies.__contains__, players):
        tally, side = tallies[player], sides[player]
        side.traits += [trait for trait in tally.traits if trait not in side.traits]
        record.built.update(tally.built)
        for incident in dict.fromkeys(tally.incidents):
            record.incidents.setdefault(incident, []).append(match.turn)


def _leaders(match: Match, tallies: dict[str, Tally], sides: dict[str, Side]) -> list[str]:
    """Returns the name of the side that is leading, or several names if they are tied."""
    # A side is ranked by its best player's standing. A ruleset with no standings uses the side's
    # total score.
    ranks: dict[str, tuple[tuple[int, ...], int]] = {}
    for player in match.players:
        standing = tallies[player].standing if player in tallies else ()
        score = 0 if standing else match.outcome.scores.get(player, 0)
        best, total = ranks.get(sides[player].name, ((), 0))
        ranks[sides[player].name] = max(best, standing), total + score
    top = max(ranks.values(), default=None)
    return [name for name, rank in ranks.items() if rank == top]
