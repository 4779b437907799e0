"""The `pbem simulate` command."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from pbem.cli.rules import RuleChoice, rule_options
from pbem.cli.session import JSON, print_json
from pbem.core.errors import PbemError

_COUNT = click.IntRange(1, 100_000)


@click.command()
@rule_options
@click.option("--games", type=_COUNT, default=10, metavar="N", help="Defaults to 10.")
@click.option("--turns", type=_COUNT, metavar="N", help="Make this the last turn.")
@click.option("--bots", type=int, metavar="N", help="Defaults to the game's usual table.")
@click.option(
    "--seed", type=int, default=1, metavar="N", help="Of the first game; the rest count up."
)
@click.option(
    "--temperaments", default="", metavar="A,B", help="The bots to use. Defaults to the game's."
)
@click.option("--against-random", is_flag=True, help="All sides but one give random orders.")
@click.option(
    "--plot",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE.png",
    help="Draw the figures too. Needs the plot extra.",
)
@JSON
def simulate(
    folder: Path,
    /,
    games: int,
    turns: int | None,
    bots: int | None,
    seed: int,
    temperaments: str,
    against_random: bool,
    plot: Path | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Have bots play test games. Name a GAME to test its house rules."""

    from pbem.playtest.run import MOST_TURNS, Trial, play_games, require_no_crash
    from pbem.playtest.summary import for_scripts, summarise

    if plot:
        _check_plot(plot)
    choice = RuleChoice(folder, **chosen)
    ruleset, rules = choice.load({"last_turn": turns} if turns else None)
    scenario = choice.read_scenario()
    trial = Trial(
        ruleset.name,
        rules,
        players=ruleset.seats.usual if bots is None else bots,
        turns=turns or MOST_TURNS,
        temperaments=temperaments.lower().replace(",", " ").split()
        or ruleset.bot_roles(rules).seated,
        against_random=against_random,
        scenario=scenario.record if scenario else "",
    )
    with click.progressbar(
        play_games(trial, range(seed, seed + games)),
        length=games,
        label="Playing",
        show_pos=True,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as progress:
        records = list(progress)

    if played := [record for record in records if not record.crash]:
        summary = summarise(trial, played)
        if as_json:
            print_json(for_scripts(summary))
        else:
            click.echo(choice.templates(ruleset).render("host/simulation.txt", s=summary), nl=False)
        if plot:
            from pbem.playtest.plots import draw_plots

            _save(plot, draw_plots(summary))
    require_no_crash(records)


def _check_plot(path: Path) -> None:
    """Raises a PbemError if matplotlib is missing, or the plots cannot be saved as `path`.

    This is checked first, since playing the games may take an hour.
    """
    if find_spec("matplotlib") is None:
        raise PbemError("--plot needs matplotlib. Install it with: pip install matplotlib")
    if path.suffix.lower() != ".png":
        raise PbemError(f"The plots are a PNG picture. Call the file {path.stem}.png.")
    if not path.parent.is_dir():
        raise PbemError(f"There is no folder {path.parent} for the plots. Make it first.")


def _save(path: Path, png: bytes) -> None:
    try:
        path.write_bytes(png)
    except OSError as error:
        raise PbemError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None
