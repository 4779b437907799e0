"""Commands that appoint a GM, write to one player, and inspect or correct a player's turn."""

from pathlib import Path

import click

from pbem.cli.session import (
    PATH,
    changing_game,
    print_page,
    print_standing,
    reading_game,
    typed_text,
)


@click.command()
@click.argument("game")
@click.argument("email")
@click.option("--password", default="", metavar="P", help="Else one is made up and printed.")
@click.option("--remove", is_flag=True, help="The address may no longer do so.")
@click.pass_obj
def gm(folder: Path, game: str, email: str, password: str, remove: bool) -> None:
    """Appoint a GM who can run a game by mail."""
    from pbem.host.players.gms import appoint_gm, remove_gm

    if remove and password:
        raise click.UsageError("Give either --password or --remove.")
    with changing_game(folder, game) as (site, found):
        if remove:
            remove_gm(site, found, email)
            click.echo(f"{email} may no longer run {found.name} by mail.")
        else:
            secret = appoint_gm(site, found, email, password)
            made_up = "" if password else secret
            print_page(site, "gm", game=found.name, email=email, password=made_up)


@click.command()
@click.argument("game")
@click.argument("player")
@click.argument("text", metavar="TEXT|-")
@click.pass_obj
def tell(folder: Path, game: str, player: str, text: str) -> None:
    """Mail your own words to one player."""
    from pbem.host.players.announcements import tell_player

    text = typed_text(text)
    with changing_game(folder, game) as (site, found):
        reader = tell_player(site, found, player, text)
        print_page(site, "mailed", readers=[reader], offline=not site.settings.smtp.host)


@click.command()
@click.argument("game")
@click.argument("player", required=False)
@click.option("--turn", type=click.IntRange(0), metavar="N", help="Else every turn.")
@click.pass_obj
def mail(folder: Path, game: str, player: str | None, turn: int | None) -> None:
    """Show the players' mail: what they sent, their receipts, and their press."""
    from pbem.host.incoming.correspondence import correspondence
    from pbem.host.incoming.directives import DIRECTIVES

    with reading_game(folder, game) as (site, found):
        print_page(site, "mail", items=correspondence(site, found, player, turn, DIRECTIVES))


@click.command()
@click.argument("game")
@click.argument("player")
@click.argument("file", type=PATH)
@click.option("--note", required=True, metavar="TEXT", help="Your reason, for the players.")
@click.pass_obj
def correct(folder: Path, game: str, player: str, file: Path, note: str) -> None:
    """After a rollback, replace one player's locked orders."""
    from pbem.host.incoming.orders_file import correct_from_file

    with changing_game(folder, game) as (site, found):
        print_page(site, "corrected", orders=correct_from_file(site, found, player, file, note))
        print_standing(site, found)
