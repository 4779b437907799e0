"""Commands that change a game's schedule and seats, mail its players, and end it."""

import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import click

from pbem.cli.session import (
    NOTE,
    YES,
    changing_game,
    print_page,
    print_standing,
    reading,
    reading_game,
    typed_text,
)
from pbem.cli.turns import YEARS


def confirm_second_seat(folder: Path, game: str, email: str, handle: str = "") -> None:
    """Warns the GM if `email` already has a seat in this game, other than `handle`.

    At a terminal, it also asks the GM to confirm.
    """
    from pbem.host.players.seats import other_seats

    with reading_game(folder, game) as (site, found):
        held = other_seats(site, found, email, handle)
    # The seat's report is mailed at once, so a mistake would show its secrets to a rival.
    if held:
        fact = f"{email} plays {', '.join(held)} already, and will see the secrets of both seats."
        if sys.stdin.isatty():
            click.confirm(f"{fact} Go on?", abort=True)
        else:
            click.echo(fact, err=True)


def _local_time(
    context: click.Context, option: click.Parameter, text: str | None
) -> datetime | None:
    if text is None:
        return None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text.strip())
        if moment.year in YEARS and ":" in text:
            return moment
    raise click.BadParameter('write a day and a time, such as "2030-01-31 18:00".')


@click.command("deadline")
@click.argument("game")
@click.argument("time", nargs=-1, required=True, metavar="TIME")
@NOTE
@click.pass_obj
def set_deadline(folder: Path, game: str, time: tuple[str, ...], note: str) -> None:
    """Move the deadline to a time such as "Friday 6pm"."""
    from pbem.host.incoming.moments import read_deadline
    from pbem.host.turns import deadline

    with changing_game(folder, game) as (site, found):
        deadline.set_deadline(site, found, read_deadline(site, found, " ".join(time)), note)
        print_standing(site, found)


@click.command()
@click.argument("game")
@click.option("--hours", type=float, metavar="N", help="By this long; else by one period.")
@click.option("--until", callback=_local_time, metavar="TIME", help="In the game's time zone.")
@NOTE
@click.pass_obj
def extend(folder: Path, game: str, hours: float | None, until: datetime | None, note: str) -> None:
    """Postpone the deadline."""
    from pbem.host.turns import deadline

    if hours is not None and (until or not hours > 0):
        raise click.UsageError("Give either --until, or --hours with a number above 0.")
    with changing_game(folder, game) as (site, found):
        deadline.extend(site, found, hours, until, note)
        print_standing(site, found)


@click.command()
@click.argument("game")
@NOTE
@click.pass_obj
def pause(folder: Path, game: str, note: str) -> None:
    """Stop a game's schedule. Orders are still taken."""
    from pbem.host.turns import deadline

    with changing_game(folder, game) as (site, found):
        deadline.pause(site, found, note)
        print_standing(site, found)


@click.command()
@click.argument("game")
@click.option("--reopen", is_flag=True, help="After a rollback: unlock the orders, with new dice.")
@click.pass_obj
def resume(folder: Path, game: str, reopen: bool) -> None:
    """Start a paused game's schedule again."""
    from pbem.host.turns import deadline

    with changing_game(folder, game) as (site, found):
        deadline.resume(site, found, reopen=reopen)
        print_standing(site, found)


@click.command()
@click.argument("game")
@click.argument("player", required=False)
@click.option("--turn", type=int, metavar="N", help="Else the latest.")
@click.pass_obj
def resend(folder: Path, game: str, player: str | None, turn: int | None) -> None:
    """Mail a report again, to one player or to all."""
    from pbem.host.players import announcements

    with changing_game(folder, game) as (site, found):
        readers = announcements.resend(site, found, player, turn)
        print_page(site, "mailed", readers=readers, offline=not site.settings.smtp.host)


@click.command()
@click.argument("game")
@click.argument("text", metavar="TEXT|-")
@click.pass_obj
def announce(folder: Path, game: str, text: str) -> None:
    """Mail your own words to a game's players."""
    from pbem.host.players import announcements

    text = typed_text(text)
    with changing_game(folder, game) as (site, found):
        readers = announcements.announce(site, found, text)
        print_page(site, "mailed", readers=readers, offline=not site.settings.smtp.host)


@click.command()
@click.argument("game")
@click.argument("player")
@click.argument("email", default="", required=False)
@click.option("--bot", is_flag=True, help="In place of EMAIL: a bot plays the seat.")
@click.option("--password", default="", metavar="P", help="Else one is made up and mailed.")
@click.pass_obj
def replace(folder: Path, game: str, player: str, email: str, bot: bool, password: str) -> None:
    """Give a seat to a new address, or to a bot."""
    from pbem.host.players.seats import replace_player
    from pbem.host.site.lookup import find_player

    if bot == bool(email) or (bot and password):
        raise click.UsageError("Give either the new player's EMAIL, or --bot alone.")
    if email:
        confirm_second_seat(folder, game, email, player)
    with changing_game(folder, game) as (site, found):
        seated = find_player(site, found, player)
        secret = replace_player(site, found, seated, email, password)
        if bot:
            click.echo(f"A bot plays {seated.seat.name} in {found.name}.")
        else:
            print_page(site, "add", player=seated, password="" if password else secret)
        if found.phase == "over":
            click.echo("All who are left have voted to end the game.")
            print_standing(site, found)


@click.command()
@click.argument("game")
@click.option("--winner", multiple=True, metavar="PLAYER", help="Else nobody wins. May repeat.")
@NOTE
@YES
@click.pass_obj
def end(folder: Path, game: str, winner: tuple[str, ...], note: str, yes: bool) -> None:
    """End a game now, and mail the final reports."""
    from pbem.host.admin.turns import running_game
    from pbem.host.turns.ending import end_by_gm

    with reading(folder) as site:
        running_game(site, game)  # refuses before the question is asked
    if sys.stdin.isatty() and not yes:
        click.confirm(f"Every player will be sent the dice's seed. End {game}?", abort=True)
    with changing_game(folder, game) as (site, found):
        end_by_gm(site, found, winner, note)
        print_standing(site, found)
