"""Works out the points and labels for line charts of each side's growth."""

from collections.abc import Mapping, Sequence
from itertools import count

from msgspec import Struct

# The plot's edges, in a picture 360 wide and 210 high.
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 348, 10, 186
_MOST_STEPS = 5

Series = Mapping[int, int]  # a figure by turn


class Tick(Struct, frozen=True):
    at: float
    label: str


class Chart(Struct, frozen=True, kw_only=True):
    name: str
    left: int = _LEFT
    right: int = _RIGHT
    turns: list[Tick]
    levels: list[Tick]
    lines: dict[str, str]  # by handle: the points of a polyline


def chart_of(name: str, by_side: Mapping[str, Series]) -> Chart:
    """Returns a chart with a line for each side. The vertical axis always includes 0."""
    values = [value for series in by_side.values() for value in series.values()]
    last_turn = max(1, *(turn for series in by_side.values() for turn in series))
    levels = _round_steps(min(0, *values), max(1, *values))

    def x(turn: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * turn / last_turn, 1)

    def y(value: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - levels[0]) / (levels[-1] - levels[0]), 1)

    return Chart(
        name=name,
        turns=[
            Tick(x(turn), str(turn)) for turn in _round_steps(0, last_turn) if turn <= last_turn
        ],
        levels=[Tick(y(level), _brief(level)) for level in levels],
        lines={
            side: " ".join(f"{x(turn):g},{y(value):g}" for turn, value in series.items())
            for side, series in by_side.items()
        },
    )


def _round_steps(least: int, most: int) -> Sequence[int]:
    """Returns evenly spaced round numbers for a chart's axis, covering `least` to `most`."""
    sizes = (factor * 10**power for power in count() for factor in (1, 2, 5))
    step = next(size for size in sizes if most - least <= size * _MOST_STEPS)
    return range(least // step * step, most + step, step)


def _brief(number: int) -> str:
    if abs(number) >= 1_000_000:
        return f"{number / 1_000_000:g}M"
    return f"{number / 1_000:g}K" if abs(number) >= 10_000 else f"{number:,}"
