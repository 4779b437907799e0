"""Works out a playtest's statistics, for both its tables and its charts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from statistics import fmean, median, median_low, quantiles

from msgspec import Struct

from pbem.loading.rulesets import find_ruleset
from pbem.playtest.run import Record, Side, Trial

_Z = 1.96  # 95% of a normal distribution lies within this many deviations


class WinRate(Struct, frozen=True):
    name: str
    played: int
    wins: float  # sides that win together share one win
    low: float
    high: float

    @property
    def rate(self) -> float:
        return self.wins / self.played


class Spread(Struct, frozen=True):
    low: float  # the quartiles
    middle: float
    high: float


class Incident(Struct, frozen=True):
    name: str
    share_of_games: float
    share_of_turns: float  # of every player's turns
    first_turn: int  # the median, over the games that saw it


class Suspense(Struct, frozen=True):
    """Statistics on how early the winner became clear. Games with no winner are left out."""

    reached_last_turn: float  # the share of them
    halfway_leader_won: float  # leaders who were level share the game
    led_from: float  # the median share of a game that passed before its winner led for good
    winner_holds: dict[str, float]  # the median of each level, at the end


class Summary(Struct, frozen=True, kw_only=True):
    title: str
    trial: Trial
    games: Sequence[Record]
    fair_share: float
    win_rates: dict[str, list[WinRate]]  # by faction, by trait...
    lengths: list[int]  # sorted
    suspense: Suspense | None
    growth: dict[str, list[Spread]]  # by turn, from 0
    incidents: list[Incident]
    built: dict[str, float]  # in a game, on average; the commonest first
    never_built: list[str]


def summarise(trial: Trial, games: Sequence[Record]) -> Summary:
    ruleset = find_ruleset(trial.ruleset)
    built = sum((game.built for game in games), Counter[str]())
    buildable = ruleset.buildable(trial.rules) if ruleset.buildable else ()
    in_teams = len(games[0].sides) < trial.players
    win_rates = {
        "team" if in_teams else "faction": _win_rates(games, lambda _, side: [side.name]),
        "trait": _win_rates(games, lambda _, side: set(side.traits) - {side.name}),
        "temperament": _win_rates(games, lambda _, side: [side.temperament]),
    }
    if ruleset.factions:
        win_rates["seat"] = _win_rates(games, lambda place, _: [f"seat {place}"])
    return Summary(
        title=ruleset.title,
        trial=trial,
        games=games,
        fair_share=1 / len(games[0].sides),
        win_rates={by: rates for by, rates in win_rates.items() if len(rates) > 1},
        lengths=sorted(game.turns for game in games),
        suspense=_suspense(trial, [game for game in games if game.winners]),
        growth=_growth(games),
        incidents=_incidents(games),
        built={name: count / len(games) for name, count in built.most_common()},
        never_built=[name for name in buildable if name not in built],
    )


def wilson_interval(wins: float, played: int) -> tuple[float, float]:
    """Returns the 95% confidence interval of a win rate."""
    # Wilson's formula works even with few games or a rate near 0.
    centre = wins + _Z**2 / 2
    reach = _Z * sqrt(wins * (played - wins) / played + _Z**2 / 4)
    return max(centre - reach, 0) / (played + _Z**2), min((centre + reach) / (played + _Z**2), 1)


def _win_rates(
    games: Sequence[Record], labels: Callable[[int, Side], Iterable[str]]
) -> list[WinRate]:
    shares: defaultdict[str, list[float]] = defaultdict(list)
    for game in games:
        for place, side in enumerate(game.sides, 1):
            for label in labels(place, side):
                shares[label].append(1 / len(game.winners) if side.won else 0)
    rates = [
        WinRate(label, len(won), sum(won), *wilson_interval(sum(won), len(won)))
        for label, won in shares.items()
    ]
    return sorted(rates, key=lambda row: (-row.rate, row.name))


def _suspense(trial: Trial, games: Sequence[Record]) -> Suspense | None:
    if not games:
        return None
    last_turn = getattr(getattr(trial.rules, "settings", None), "last_turn", trial.turns)
    holdings = [levels for game in games for levels in game.winners_levels]
    return Suspense(
        reached_last_turn=fmean(game.turns == last_turn for game in games),
        halfway_leader_won=fmean(_halfway_leader_won(game) for game in games),
        led_from=median(_led_from(game) / max(game.turns, 1) for game in games),
        winner_holds={
            name: median(levels.get(name, 0) for levels in holdings)
            for name in (holdings[0] if holdings else ())
        },
    )


def _halfway_leader_won(game: Record) -> float:
    leaders = game.leaders[game.turns // 2] if game.leaders else []
    return sum(name in game.winners for name in leaders) / max(len(leaders), 1)


def _led_from(game: Record) -> int:
    """Returns the turn from which the winners stayed in the lead until the game ended."""
    winners = set(game.winners)
    behind = [turn for turn, ahead in enumerate(game.leaders) if not winners.issuperset(ahead)]
    return min(max(behind, default=-1) + 1, game.turns)


def for_scripts(summary: Summary) -> dict[str, object]:
    """Returns the playtest's results as the data that `pbem simulate --json` prints."""
    games = [
        {"seed": g.seed, "turns": g.turns, "winners": g.winning_players, "seats": g.seats}
        for g in summary.games
    ]
    return {
        "ruleset": summary.trial.ruleset,
        "games": games,
        "suspense": summary.suspense,
        "win_rates": summary.win_rates,
        "built": summary.built,
    }


def _growth(games: Sequence[Record]) -> dict[str, list[Spread]]:
    values: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        for turn, players in enumerate(game.levels):
            for levels in players:
                for name, level in levels.items():
                    values[name][turn].append(level)
    return {
        name: [_spread(by_turn[turn]) for turn in range(max(by_turn) + 1)]
        for name, by_turn in values.items()
    }


def _spread(values: Sequence[int]) -> Spread:
    if len(values) < 2:
        only = values[0] if values else 0
        return Spread(only, only, only)
    return Spread(*quantiles(values, method="inclusive"))


def _incidents(games: Sequence[Record]) -> list[Incident]:
    player_turns = sum(game.player_turns for game in games) or 1
    incidents = []
    for name in sorted({name for game in games for name in game.incidents}):
        turns = [game.incidents[name] for game in games if name in game.incidents]
        first = median_low(seen[0] for seen in turns)
        times = sum(map(len, turns))
        incidents.append(Incident(name, len(turns) / len(games), times / player_turns, first))
    return incidents
