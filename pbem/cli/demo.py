"""The `pbem demo` command."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from pbem.core.errors import PbemError


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option("--ruleset", default="eggplant", show_default=True, metavar="R", help="The rules.")
@click.option(
    "--turns", type=click.IntRange(0, 1_000), default=15, metavar="N", help="Defaults to 15."
)
def demo(folder: Path | None, ruleset: str, turns: int) -> None:
    """Watch bots play a game by mail, then take a turn yourself."""
    if not (find_spec("pymap") and find_spec("aiosmtpd")):
        raise PbemError("The demo needs its mail servers. Install pbem with the [demo] extra.")
    from pbem.demo.show import run_demo

    run_demo(folder, ruleset, turns, _program(), lambda text: click.echo(text, nl=False))


def _program() -> str:
    """Returns what the user must type to start pbem: "pbem", or else its full path."""
    started, on_path = Path(sys.argv[0]), shutil.which("pbem")
    if started.stem != "pbem" or (on_path and Path(on_path).resolve() == started.resolve()):
        return "pbem"
    return str(started.absolute())
