"""The benchmarks still run, at a toy size. No time is judged here."""

import re
from dataclasses import replace

from click.testing import CliRunner

from benchmarks import beside
from benchmarks.bench import Bench, Cost, Sizes
from benchmarks.rows import ROWS, whole_tick
from pbem.cli import main

TOY = Sizes(
    usual=2,
    large=3,
    middle_turn=4,
    late_turn=5,
    atlas_turn=4,
    atlas_units=1,
    turns_of_growth=1,
    mails=6,
    drops=3,
    idle_games=2,
    old_messages=3,
    order_lines=20,
    elements=100,
    simulated_games=1,
    simulated_turns=2,
)


def in_this_process(*arguments, python=None):
    """Starting fifty processes would take most of a minute."""
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return Cost(1, 1, 1)


def test_every_row_does_its_work_on_a_world_of_the_size_asked_for(dovecot, tmp_path, monkeypatch):
    for module in ("bench", "rows"):
        monkeypatch.setattr(f"benchmarks.{module}.timed", in_this_process)
    bench = Bench(tmp_path, dovecot, TOY, repeats=1)

    results = {name: "\n".join(row(bench)) for name, row in ROWS.items()}

    assert all(re.search(r"\d (s|ms|MB) ", result) for result in results.values()), results
    assert re.search(r"3 factions, 300 regions .* 75 armies and characters", results["text"])


def test_beside_another_commit_each_side_gets_its_own_copy_of_the_world(
    dovecot, tmp_path, monkeypatch
):
    """The checkout stands in for the earlier commit, with nothing installed."""
    sites = []

    def noting(*arguments, python):
        sites.append((python, (arguments[1] / "original").exists()))
        in_this_process(*arguments)
        return Cost(4, 2, 1) if python == "earlier" else Cost(1, 1, 1)

    monkeypatch.setattr("benchmarks.bench.timed", noting)
    current = Bench(tmp_path / "scratch", dovecot, TOY, repeats=2, python="current")
    earlier = replace(current, python="earlier", originals=tmp_path / "kept")
    pair = beside.Pair(earlier, current, beside.CHECKOUT)
    world = pair.world(TOY.usual)
    (earlier.originals / world.name / "original").touch()

    line = pair.compare("tick", lambda bench: whole_tick(bench, world))

    assert sites == [("earlier", True), ("current", False)] * 2
    assert "x0.250 by the clock, x0.500 by CPU" in line
