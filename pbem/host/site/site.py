"""Opens a site for one command, with its settings, database, lock, clock and log."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.core.errors import PbemError
from pbem.host.site import memos
from pbem.host.site.files import FILE_MODE
from pbem.host.site.log import LOG_FILE, append_to_log
from pbem.host.site.settings import SITE_FILE, GameSettings, load_site_settings
from pbem.host.site.time_limit import render_in_time
from pbem.mail.settings import TOKEN_FILE
from pbem.store import Store
from pbem.store.schema import format_of, is_current, migrate

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from pbem.host.site.snapshots import Position
    from pbem.report.templates import Templates

DATABASE_FILE = "pbem.db"
TEMPLATES_FOLDER = "templates"
LOCK_FILE = "pbem.lock"
COMMANDS_LOCK_FILE = "commands.lock"
FOLLOW_LOCK_FILE = "follow.lock"
_DATABASE_FILES = tuple(DATABASE_FILE + end for end in ("", "-wal", "-shm", "-journal"))


class SiteBusy(PbemError):
    pass


class _Undo(Exception):
    pass


def wall_clock() -> datetime:
    """The real time now, to compare with the times on mail.

    Schedules use `Site.now` instead.
    """
    return datetime.now(UTC).replace(microsecond=0)


class Site:
    def __init__(self, folder: Path, store: Store, now: datetime) -> None:
        self.folder = folder
        self.settings = load_site_settings(folder)
        self.store = store
        self.now = now  # when the command began, which is before it fetches mail
        self.mail_is_in = False  # whether this command has fetched and handled all there is
        self.awaiting_mail: set[str] = set()  # games that wait for a message that is stuck
        self.answering = ""  # the identity of the message that is being handled
        self.warnings: list[str] = []  # for the terminal
        self.failed = False
        self.is_extra_tick = False  # between the regular ones, which alone repeat slow failures
        self.will_retry = False  # within seconds, so a mail server's outage is no alarm yet
        self.had_outage = False  # that was let pass for that reason
        self.may_send_again: datetime | None = None  # if mail waits for the limit a minute
        self.show_progress: Callable[[str], None] = lambda doing: None
        # What has been loaded, by game or by ruleset. Each is filled by the module that reads it.
        self.game_settings: dict[str, GameSettings] = {}
        self.positions: dict[str, Position] = {}
        self.loaded_templates: dict[str, Templates] = {}
        self.put_off: list[Callable[[], None]] = []  # jobs for the end of the tick
        self.lock: BaseFileLock | None = None
        self._unwritten: list[str] = []

    def log(self, line: str) -> None:
        self._unwritten.append(line)
        self._write_log()

    def _write_log(self) -> None:
        if not self.store.db.in_transaction:
            append_to_log(self.folder, self._unwritten)
            self._unwritten.clear()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits database changes and log lines together, or discards both. Calls may nest."""
        logged = len(self._unwritten)
        try:
            with self.store.db.transaction():
                yield
        except BaseException:
            del self._unwritten[logged:]
            self.positions.clear()  # the number of an entry that was undone will be used again
            raise
        self._write_log()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """A context manager for a transaction that is always rolled back, to try something out."""
        with suppress(_Undo), self.transaction():
            yield
            raise _Undo

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """A context manager that releases the site's lock, so that other commands can run.

        They may change a game, so load the game again afterwards.
        """
        if self.lock:
            self.lock.release()
        try:
            yield
        finally:
            if self.lock:
                self.lock.acquire()
            self.positions.clear()

    @contextmanager
    def busy(self, doing: str) -> Iterator[None]:
        """A context manager that shows a progress line during a long step, then erases it."""
        self.show_progress(doing)
        try:
            yield
        finally:
            self.show_progress("")

    def templates(self, ruleset: str = "") -> "Templates":
        from pbem.loading.rulesets import find_ruleset
        from pbem.report.templates import Templates

        if ruleset not in self.loaded_templates:
            found = find_ruleset(ruleset) if ruleset else None
            in_time = partial(render_in_time, self.settings.limits.seconds_a_task)
            folder = self.folder / TEMPLATES_FOLDER
            self.loaded_templates[ruleset] = Templates(found, folder, in_time)
        return self.loaded_templates[ruleset]


@contextmanager
def open_site(
    folder: Path, *, write: bool = True, wait: bool = True, now: datetime | None = None
) -> Iterator[Site]:
    """Opens a site, and takes its lock if `write` is true.

    With `wait=False`, a busy site raises SiteBusy.
    """
    _check_is_site(folder)
    with ExitStack() as stack:
        lock = stack.enter_context(locked(folder, LOCK_FILE, wait=wait)) if write else None
        store = Store(folder / DATABASE_FILE)
        stack.enter_context(closing(store.db))
        if format_of(store.db) < 1:  # treating it as new would hide the loss of every game
            raise PbemError(
                f"{store.db.path} is empty, or is not pbem's. Restore a backup; or, to start with "
                "no games, delete it and run `pbem init`."
            )
        if not is_current(store.db):
            with ExitStack() if write else locked(folder, LOCK_FILE, wait=wait):
                migrate(store.db)
        site = Site(folder, store, now or wall_clock())
        site.lock = lock
        yield site


def is_site_file(path: Path) -> bool:
    """Whether the path is reserved for one of a site's own files, such as its log or database."""
    locks = (LOCK_FILE, COMMANDS_LOCK_FILE, FOLLOW_LOCK_FILE)
    names = (SITE_FILE, LOG_FILE, TOKEN_FILE, *locks, *_DATABASE_FILES)
    return path.name in names and path.with_name(SITE_FILE).exists()


def _check_is_site(folder: Path) -> None:
    missing = [name for name in (SITE_FILE, DATABASE_FILE) if not (folder / name).is_file()]
    if len(missing) == 1:
        raise PbemError(f"{folder / missing[0]} is missing. Restore it, or run `pbem init` there.")
    if missing:
        raise PbemError(
            f"There is no site in {folder.absolute()}. Make one with `pbem init`, or say where "
            "yours is with `pbem --site DIR` or $PBEM_SITE."
        )


@contextmanager
def locked(folder: Path, name: str, *, wait: bool) -> Iterator["BaseFileLock"]:
    from filelock import FileLock, Timeout

    lock = FileLock(folder / name, mode=FILE_MODE)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise SiteBusy(f"Another pbem command is at work in {folder}. Try again.") from None
    except OSError as error:
        raise PbemError(f"Cannot lock {folder}: {error.strerror}. Run pbem as its owner.") from None
    try:
        yield lock
    finally:
        lock.release()


def founded(site: Site) -> datetime:
    """Returns when the site was created, storing the current time if none is stored yet.

    Mail from before then is ignored.
    """
    moment = memos.FOUNDED.get(site.store) or wall_clock()
    memos.FOUNDED.set(site.store, moment)
    return moment
