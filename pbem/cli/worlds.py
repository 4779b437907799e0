"""Commands that show a game's starting world, or write it out to be edited."""

from pathlib import Path

import click

from pbem.cli.session import PATH, print_page, reading_game, refuse_picture_on_terminal


@click.command()
@click.argument("game")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "html", "json", "png"], case_sensitive=False),
    default="text",
    show_default=True,
)
@click.pass_obj
def preview(folder: Path, game: str, form: str) -> None:
    """Show the world that `start` would make, and warn of poor starting positions."""
    from pbem.host.admin.preview import preview

    refuse_picture_on_terminal(form)
    with reading_game(folder, game) as (site, found):
        drawn = preview(site, found, form)
        site.show_progress("")
        click.echo(drawn, nl=False)


@click.command()
@click.argument("game")
@click.argument("file", type=PATH)
@click.pass_obj
def scenario(folder: Path, game: str, file: Path) -> None:
    """Write a game's starting world to FILE.toml, or to FILE.tmx for Tiled."""
    from pbem.host.admin.preview import write_scenario

    with reading_game(folder, game) as (site, found):
        print_page(site, "scenario", files=write_scenario(site, found, file))
