"""Commands that change, export and verify a game's history."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.cli.session import (
    NOTE,
    PATH,
    YES,
    changing,
    changing_game,
    print_page,
    print_standing,
    progress_line,
    reading_game,
    refusals_worded,
    typed_text,
)
from pbem.core.errors import PbemError

if TYPE_CHECKING:
    from pbem.host.history.edit import Edit


@click.command()
@click.argument("game")
@NOTE
@YES
@click.pass_obj
def rollback(folder: Path, game: str, note: str, yes: bool) -> None:
    """Undo the last turn, keep its orders and pause the game."""
    from pbem.host.admin.turns import roll_back_now
    from pbem.host.history.rollback import plan_rollback
    from pbem.host.incoming.inbox import take_mail
    from pbem.host.site.lookup import settings_of

    with reading_game(folder, game) as (site, found):
        plan = plan_rollback(site, found)
        published = plan.revealed_seed and settings_of(site, found).hosting.publish
        print_page(site, "rollback", game=found.name, plan=plan, published=published)
    if not yes:
        try:
            click.confirm("Roll back?", abort=True)
        except click.Abort:
            raise PbemError("Nothing was undone. Answer y, or add --yes.") from None
    with changing(folder) as site:
        print_standing(site, roll_back_now(site, game, plan, note, take_mail))


@click.command()
@click.argument("game")
@click.argument("part", default="", required=False)
@click.option("--show", is_flag=True, help="Only print the state, or PART of it.")
@click.option("--set", "settings", multiple=True, metavar="PATH=VALUE", help="May repeat.")
@click.option("--file", type=PATH, metavar="FILE", help="Text from --show, as you have changed it.")
@NOTE
@click.pass_obj
def edit(
    folder: Path,
    game: str,
    part: str,
    show: bool,
    settings: tuple[str, ...],
    file: Path | None,
    note: str,
) -> None:
    """Change a game's state by hand.

    The state opens in your editor. Give a PART, such as factions.ermor, to open only that part.
    Your edit is checked before it is saved, and the players are told that you made one.
    """
    from pbem.host.admin.editing import EditChecker, state_as_text
    from pbem.host.history.edit import take_edit
    from pbem.loading.toml_files import read_text

    if len([way for way in (show or part, settings, file) if way]) > 1:
        raise click.UsageError("Give --set or --file alone, with no PART and no --show.")
    with reading_game(folder, game) as (site, found):
        if show:
            click.echo(state_as_text(site, found, part), nl=False)
            return
        checker = EditChecker(site, found, note)
        if settings:
            checked = checker.check_settings(settings)
        elif file:
            checked = checker.check_text(read_text(file))
        else:
            path = folder / "games" / found.name / "edit.json"
            check = refusals_worded(site)(checker.check_text)
            checked = _in_editor(path, state_as_text(site, found, part), check)
    if checked is None:
        click.echo("That changes nothing.")
        return
    with changing_game(folder, game) as (site, found):
        take_edit(site, found, checked, note)
        click.echo("\n".join([*checked.summary, "The edit is recorded, and the players are told."]))


def _in_editor(path: Path, text: str, check: Callable[[str], "Edit | None"]) -> "Edit | None":
    """Lets the GM edit the text until it passes `check`, and returns what `check` returns.

    If the GM gives up, the edited text is left at `path`.
    """
    from pbem.host.site.files import write_private
    from pbem.loading.toml_files import read_text

    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise PbemError("There is no terminal for an editor. Use --set, or --show and --file.")
    write_private(path, text.encode())
    while True:
        click.edit(filename=str(path))
        try:
            checked = check(read_text(path))
        except PbemError as error:
            if not sys.stdin.isatty():
                raise PbemError(f"{error}\nYour text is in {path}, for --file.") from None
            if not click.confirm(f"{error}\nEdit it again?", default=True):
                raise PbemError(
                    f"Nothing was changed. Your text is in {path}, for --file."
                ) from None
        else:
            path.unlink()
            return checked


@click.command()
@click.argument("game")
@click.argument("name")
@click.option("--player", required=True, metavar="P", help="The faction that it strikes.")
@click.option("--turn", type=click.IntRange(0, 1_000_000), metavar="N", help="Else the next turn.")
@click.option("--text", default="", metavar="TEXT|-", help="Your words, in place of its story.")
@click.pass_obj
def event(folder: Path, game: str, name: str, player: str, turn: int | None, text: str) -> None:
    """Make one of the game's random events happen to a faction that you choose."""
    from pbem.host.history.edit_events import aim_event

    text = typed_text(text)
    with changing_game(folder, game) as (site, found):
        turn = aim_event(site, found, name, player, turn, text)
        click.echo(f"The event is recorded. It stays secret until it strikes, in turn {turn}.")


@click.command()
@click.argument("game")
@click.argument("file", type=PATH)
@click.pass_obj
def export(folder: Path, game: str, file: Path) -> None:
    """Write a game's whole record, without addresses or passwords."""
    from pbem.host.history.export import write_export

    with reading_game(folder, game) as (site, found):
        write_export(site, found, file)
        print_page(site, "export", game=found, path=file)


@click.command()
@click.argument("source", metavar="GAME|FILE")
@click.pass_obj
def verify(folder: Path, source: str) -> None:
    """Replay a game or an export, to see if any turn differs."""
    from pbem.host.history import verify as replay
    from pbem.host.history.export import read_export, record_of
    from pbem.report.templates import Templates

    path = Path(source)
    if path.is_file():
        with progress_line() as show:
            verdict = replay.verify(*read_export(path), show)
        page = Templates().render("host/terminal/verify.txt", v=verdict, export=shlex.quote(source))
        click.echo(page.rstrip())
    elif "." in source or path.name != source:
        raise PbemError(f"There is no file {source}. Name an export, or a game of this site.")
    else:
        with reading_game(folder, source) as (site, game):
            verdict = replay.verify(*record_of(site, game), site.show_progress)
            print_page(site, "verify", v=verdict, export="")
