"""Tells `--follow` when the next work is due, and which files to watch for changes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pbem.core.errors import PbemError
from pbem.host.orders.early_turns import early_time
from pbem.host.site.settings import SITE_FILE, SiteSettings
from pbem.host.site.site import TEMPLATES_FOLDER, Site
from pbem.host.turns.grace import end_of_grace
from pbem.host.turns.reminders import reminder_time
from pbem.mail.connection import secret_files
from pbem.store.database import DamagedRow

Stamps = dict[Path, tuple[int, int]]


def next_work(site: Site) -> datetime | None:
    """The next future time at which a turn, a reminder or waiting mail falls due, or None."""
    # Overdue work is left to the regular ticks, since the last tick could not do it.
    times = [mail.due for mail in site.store.outbox.waiting() if mail.due > site.now]
    times += [site.may_send_again] if site.may_send_again else []
    # A turn may be due the moment that it opens, if its orders were sent ahead.
    next_second = site.now + timedelta(seconds=1)
    times += [max(time, next_second) for time in _times_of_games(site) if time and time >= site.now]
    return min(times, default=None)


def _times_of_games(site: Site) -> Iterator[datetime | None]:
    for game in site.store.games.running():
        if not game.paused:
            with suppress(PbemError, DamagedRow):  # a broken game has an alarm of its own
                yield game.deadline
                yield from (when(site, game) for when in (reminder_time, end_of_grace, early_time))


def settings_files(folder: Path, settings: SiteSettings) -> Iterator[Path]:
    """The files that a GM may change while pbem runs."""
    yield folder / SITE_FILE
    yield from secret_files([settings.imap, settings.smtp], folder)
    with suppress(OSError):  # a folder was removed as it was being listed
        yield from folder.glob("games/*/game.toml")
        yield from (folder / TEMPLATES_FOLDER).rglob("*")


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """The modification time and size of each file. Missing files are left out."""
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
