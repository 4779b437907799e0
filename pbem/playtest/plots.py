"""Draws a playtest's statistics as one page of charts. Needs pbem's optional `plot` extra."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from io import BytesIO
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pbem.playtest.summary import Spread, Summary, WinRate

_COLUMNS = 3
_INK, _WARNING, _GREY = "#0072b2", "#d55e00", "#777777"  # safe for the colour-blind

# What draws a plot, and how many named rows it needs room for.
_Panel = tuple[Callable[[Axes], None], int]


def draw_plots(summary: Summary) -> bytes:
    panels = _panels(summary)
    rows = [panels[start : start + _COLUMNS] for start in range(0, len(panels), _COLUMNS)]
    if built := _built(summary):
        rows.append(built)
    heights = [max(2.8, 0.9 + 0.19 * max(names for _, names in row)) for row in rows]
    figure = Figure(figsize=(4.6 * _COLUMNS, sum(heights) + 0.5), layout="constrained")
    figure.suptitle(
        f"{summary.title}: {len(summary.games)} games of {summary.trial.players} bots", size=16
    )
    grid = figure.add_gridspec(len(rows), _COLUMNS, height_ratios=heights, hspace=0.06)
    for row, row_panels in enumerate(rows):
        for column, (draw, _) in enumerate(row_panels):
            axes = figure.add_subplot(grid[row, column])
            axes.spines[["top", "right"]].set_visible(False)
            draw(axes)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=100)
    return png.getvalue()


def _panels(summary: Summary) -> list[_Panel]:
    panels: list[_Panel] = [
        (partial(_win_rates, by, rates, summary.fair_share), len(rates))
        for by, rates in summary.win_rates.items()
    ]
    panels.append((partial(_lengths, summary.lengths), 0))
    if summary.incidents:
        shares = {row.name: 100 * row.share_of_games for row in summary.incidents}
        panels.append((partial(_bars, "Share of games with", shares, "{:.0f}%", 100), len(shares)))
    panels += [(partial(_growth, name, spreads), 0) for name, spreads in summary.growth.items()]
    return panels


def _built(summary: Summary) -> list[_Panel]:
    """Returns bar charts of how often each item was built, on average per game."""
    built = [*summary.built.items(), *((name, 0) for name in summary.never_built)]
    most = max(summary.built.values(), default=1)
    size = max(ceil(len(built) / _COLUMNS), 10)
    parts = [dict(built[start : start + size]) for start in range(0, len(built), size)]
    return [
        (partial(_bars, "" if place else "Built in a game", part, "{:,.2f}", most), len(part))
        for place, part in enumerate(parts)
    ]


def _win_rates(by: str, rates: Sequence[WinRate], fair_share: float, axes: Axes) -> None:
    axes.set_title(f"Wins by {by}")
    axes.axvline(fair_share, color=_GREY, linestyle="--", linewidth=1)
    for place, row in enumerate(rates):
        colour = _INK if row.low <= fair_share <= row.high else _WARNING
        axes.plot([row.low, row.high], [place, place], color=colour)
        axes.plot(row.rate, place, "o", color=colour, clip_on=False)
    _name_rows(axes, [row.name for row in rates])
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_xlabel("95% intervals; dashed: a fair share", color=_GREY)


def _lengths(lengths: Sequence[int], axes: Axes) -> None:
    counts = Counter(lengths)
    axes.bar(list(counts), list(counts.values()), color=_INK)
    axes.set(title="Length of a game", xlabel="turns", ylabel="games", xlim=(0, lengths[-1] + 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))


def _growth(name: str, spreads: Sequence[Spread], axes: Axes) -> None:
    turns = range(len(spreads))
    low, high = [s.low for s in spreads], [s.high for s in spreads]
    axes.fill_between(turns, low, high, color=_INK, alpha=0.2, linewidth=0)
    axes.plot(turns, [spread.middle for spread in spreads], color=_INK)
    axes.set(title=f"A player's {name.replace('_', ' ')}")
    axes.set_xlabel("by turn: median and quartiles", color=_GREY)
    axes.set_ylim(bottom=min(0, *low))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")


def _bars(title: str, values: Mapping[str, float], form: str, most: float, axes: Axes) -> None:
    axes.set_title(title)
    bars = axes.barh(range(len(values)), list(values.values()), color=_INK)
    labels = [form.format(value) if value else "never" for value in values.values()]
    for label in axes.bar_label(bars, labels, padding=3, size=9):
        label.set_color(_WARNING if label.get_text() == "never" else _GREY)
    _name_rows(axes, list(values))
    axes.set_xlim(0, 1.15 * most)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    # parse_math is off, or matplotlib would take a dollar sign in a name for a formula.
    labels = [name.replace("_", " ") for name in names]
    axes.set_yticks(range(len(names)), labels, size=9, parse_math=False)
    axes.set_ylim(max(len(names), 4) - 0.4, -0.6)
