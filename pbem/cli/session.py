"""Opens a site for a command, and prints its progress, warnings, refusals and results."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Lock, Timer
from typing import TYPE_CHECKING

import click

from pbem.core.errors import PbemError

if TYPE_CHECKING:
    from pbem.host.site.site import Site
    from pbem.store.games import Game

PATH = click.Path(path_type=Path)
NOTE = click.option("--note", default="", metavar="TEXT", help="Your reason, for the players.")
YES = click.option("--yes", is_flag=True, help="Do not ask first.")
JSON = click.option("--json", "as_json", is_flag=True, help="For scripts.")
_LARGEST_INPUT = 1_000_000
_SECONDS_BEFORE_PROGRESS = 2
_CLEAR_LINE = "\r\033[K"


@contextmanager
def changing(folder: Path) -> Iterator["Site"]:
    """Opens and locks the site for a command that changes it.

    When the command is done, this sends the waiting mail, refreshes the public pages, and runs the
    GM's shell commands that are due.
    """
    from pbem.host.delivery import send_waiting
    from pbem.host.outgoing.alerts import Topic, watched
    from pbem.host.players.gms import declare_playing_gms
    from pbem.host.site.site import SiteBusy, open_site

    with ExitStack() as stack:
        try:
            site = stack.enter_context(open_site(folder, wait=False))
        except SiteBusy:
            if sys.stderr.isatty():
                click.echo("Waiting for another pbem command to finish...", err=True)
            site = stack.enter_context(open_site(folder))
        stack.enter_context(narrated(site))
        yield site
        with watched(site, Topic("tick_gms")):
            declare_playing_gms(site)
        # A failure to send does not fail the command. Its work is already saved, and the GM must
        # not be led to run it again.
        send_waiting(site)
        _follow_up(site)


def _follow_up(site: "Site") -> None:
    """Updates the public pages, and runs the GM's shell commands that are due.

    It then sends any mail that these two steps have queued.
    """
    commands = site.settings.commands
    if site.settings.publish.folder or commands.after_turn or commands.after_publish:
        from pbem.host.admin.commands import run_owed_commands
        from pbem.host.publishing.refresh import refresh_pages
        from pbem.host.tick import then_sending

        if site.settings.publish.folder:
            then_sending(refresh_pages)(site)
        then_sending(run_owed_commands)(site)


@contextmanager
def narrated(site: "Site") -> Iterator[None]:
    """A context manager that shows a command's progress, and prints its warnings at the end.

    It also turns a Refusal into a PbemError with a message for the GM.
    """
    try:
        with progress_line() as site.show_progress, refusals_worded(site):
            yield
    finally:
        for warning in dict.fromkeys(site.warnings):
            click.echo(warning, err=True)


@contextmanager
def refusals_worded(site: "Site") -> Iterator[None]:
    """A context manager that turns a Refusal into a PbemError, using the site's templates."""
    from pbem.host.site.refusal import Refusal

    try:
        yield
    except Refusal as refusal:
        raise PbemError(refusal.worded(site.templates())) from None


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that prints a progress message, such as "Sending mail".

    Each message replaces the last, and "" clears it. Nothing is printed in the first two seconds.
    """
    if not sys.stderr.isatty():
        yield lambda doing: None
        return
    started, lock = time.monotonic(), Lock()
    latest = shown = ""

    def show(doing: str | None = None) -> None:
        nonlocal latest, shown
        with lock:
            latest = latest if doing is None else doing
            if latest != shown and time.monotonic() - started >= _SECONDS_BEFORE_PROGRESS:
                click.echo(f"{_CLEAR_LINE}{latest}\r", nl=False, err=True)
                shown = latest

    timer = Timer(_SECONDS_BEFORE_PROGRESS, show)
    timer.start()
    try:
        yield show
    finally:
        timer.cancel()
        show("")


@contextmanager
def reading(folder: Path) -> Iterator["Site"]:
    from pbem.host.site.site import open_site

    with open_site(folder, write=False) as site, narrated(site):
        yield site


@contextmanager
def changing_game(folder: Path, name: str) -> Iterator[tuple["Site", "Game"]]:
    from pbem.host.site.lookup import find_game

    with changing(folder) as site:
        yield site, find_game(site, name)


@contextmanager
def reading_game(folder: Path, name: str) -> Iterator[tuple["Site", "Game"]]:
    from pbem.host.site.lookup import find_game

    with reading(folder) as site:
        yield site, find_game(site, name)


def refuse_picture_on_terminal(form: str) -> None:
    if form == "png" and sys.stdout.isatty():
        raise click.UsageError("A picture cannot be shown here. Add `> map.png` to the command.")


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def print_page(site: "Site", name: str, **context: object) -> None:
    page = site.templates().render(f"host/terminal/{name}.txt", **context)
    site.show_progress("")
    click.echo(page.rstrip())


def print_standing(site: "Site", game: "Game") -> None:
    from pbem.host.admin.status import game_status
    from pbem.host.site.locks import orders_are_locked

    locked = orders_are_locked(site, game)
    print_page(site, "standing", status=game_status(site, game), locked=locked)


def typed_text(text: str) -> str:
    """Returns the text, or reads standard input if the text is "-".

    Call it before locking the site, since a person may be slow to type.
    """
    from pbem.core.text import decode

    return decode(sys.stdin.buffer.read(_LARGEST_INPUT)) if text == "-" else text
