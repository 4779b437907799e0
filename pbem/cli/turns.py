"""Commands that take orders and run turns."""

from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from pbem.cli.session import PATH, changing, narrated, print_page, reading

YEARS = range(2000, 2200)


def _utc_time(context: click.Context, option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        if moment.year in YEARS:
            return moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0).astimezone(UTC)
    raise click.BadParameter("write a time such as 2030-01-31T18:00:00Z.")


@click.command()
@click.option("--now", callback=_utc_time, metavar="ISO8601", help="Schedule as if at this time.")
@click.option("--follow", is_flag=True, help="Stay, and tick when mail or a deadline comes.")
@click.pass_obj
def tick(folder: Path, now: datetime | None, follow: bool) -> None:
    """Do the cron job: answer mail, run due turns and send reports."""
    from pbem.host import tick as job

    if follow and now:
        raise click.UsageError("Give --follow or --now, not both.")
    if follow:
        from pbem.host.follow import follower

        follower.follow(folder, partial(click.echo, err=True))
        return
    failed = False
    with closing(job.opened_for_cron(folder, now)) as sites:
        for site in sites:
            with narrated(site):
                job.tick(site)
            failed |= site.failed
    if failed:
        raise SystemExit(1)


@click.command()
@click.argument("game")
@click.option("--turn", type=click.IntRange(1), metavar="N", help="Only if turn N is still to run.")
@click.option("--dry-run", is_flag=True, help="Show the GM's report of it, and change nothing.")
@click.pass_obj
def run(folder: Path, game: str, turn: int | None, dry_run: bool) -> None:
    """Resolve the next turn now."""
    from pbem.host.admin.status import game_status
    from pbem.host.admin.turns import require_next, run_now, see_turn, turn_meant
    from pbem.host.incoming.inbox import take_mail
    from pbem.host.site.lookup import find_game
    from pbem.host.site.site import open_site

    if dry_run:
        from pbem.host.turns import dry_run as trial

        with open_site(folder) as site, narrated(site):
            found = find_game(site, game)
            require_next(found, turn or found.next_turn)
            print_page(site, "dry-run", report=trial.dry_run(site, found))
        return
    with reading(folder) as site:
        seen = see_turn(site, game)
    with changing(folder) as site:
        turn = turn or turn_meant(site, seen)
        if after := run_now(site, game, turn, partial(take_mail, about_to_run=seen.game)):
            status = game_status(site, after)
            print_page(site, "turn", status=status, offline=not site.settings.smtp.host)
        else:
            print_page(site, "ran-already", game=seen.game, turn=turn)


@click.command()
@click.argument("file", metavar="FILE|-", type=click.File("rb"))
@click.pass_obj
def receive(folder: Path, file: BinaryIO) -> None:
    """Handle one raw email from a file, as if it had arrived in the mailbox."""
    from pbem.host.incoming import inbox

    raw, size = inbox.read_raw(file)  # before the lock: a pipe may be slow
    with changing(folder) as site:
        if not inbox.receive(site, raw, size):
            click.echo("That message has been taken before.")


def _orders_file_arguments(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the arguments GAME PLAYER FILE to a command."""
    # Click needs them added last to first.
    command = click.argument("file", type=PATH)(command)
    command = click.argument("player")(command)
    command = click.argument("game")(command)
    return click.pass_obj(command)


@click.command()
@_orders_file_arguments
def submit(folder: Path, game: str, player: str, file: Path) -> None:
    """File a player's orders from a text file."""
    from pbem.host.incoming.orders_file import submit_file

    with changing(folder) as site:
        receipt, page = submit_file(site, game, player, file, "orders")
        click.echo(page.text.rstrip())
    if receipt.result != "filed":
        raise SystemExit(1)


@click.command()
@_orders_file_arguments
def check(folder: Path, game: str, player: str, file: Path) -> None:
    """Check the orders in a text file without submitting them."""
    from pbem.host.incoming.orders_file import submit_file

    with reading(folder) as site:
        receipt, page = submit_file(site, game, player, file, "check")
        click.echo(page.text.rstrip())
    if receipt.mistake_count:
        raise SystemExit(1)
