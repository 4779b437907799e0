"""The loop behind `--follow`: it opens the site, runs a tick, waits, and repeats."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.core.errors import PbemError
from pbem.host.follow.memory import free_memory
from pbem.host.follow.process import Process
from pbem.host.follow.waking import Stamps, next_work, settings_files, stamps_of
from pbem.host.outgoing.alerts import Topic, has_alarm
from pbem.host.site.log import append_to_log
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import (
    DATABASE_FILE,
    FOLLOW_LOCK_FILE,
    Site,
    SiteBusy,
    locked,
    open_site,
    wall_clock,
)
from pbem.host.tick import SECONDS_BETWEEN_TICKS, tick
from pbem.mail.watch import InboxWatch
from pbem.store.database import DamagedRow

if TYPE_CHECKING:
    from pbem.report.templates import Templates

_SECONDS_BETWEEN_GLANCES = 1  # at the clock and the files
_SECONDS_BETWEEN_TRIES_OF_THE_LOCK = 0.1
# After each failure of a mail server in a row. Only the next one raises the alarm.
_SECONDS_AFTER_AN_OUTAGE = (1, 10, 60)
_OF_SERVERS = (Topic("cannot_fetch"), Topic("cannot_send"))


def follow(folder: Path, warn: Callable[[str], None]) -> None:
    """Keeps running ticks, with a wait after each one, until the process is stopped.

    Calls `warn` with each new problem.
    """
    process = Process()
    with process.until_stopped():
        with closing(Follower(folder, warn)) as follower, _only_follower(folder):
            append_to_log(folder, ["Following the mailbox."])
            while not process.is_stale():
                with process.at_work():
                    follower.tick()
                follower.wait()
        process.start_afresh()
    append_to_log(folder, ["Stopped following the mailbox."])


def _only_follower(folder: Path) -> ExitStack:
    stack = ExitStack()
    try:
        stack.enter_context(locked(folder, FOLLOW_LOCK_FILE, wait=False))
    except SiteBusy:
        raise Refusal("followed_already", folder=folder.absolute()) from None
    return stack


class Follower:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._folder, self._warn = folder, warn
        with open_site(folder, write=False) as site:
            self._settings = site.settings
        self._watch = InboxWatch(self._settings.imap, folder)
        self._templates: dict[str, Templates] = {}  # kept, as compiling them is most of a tick
        self._files: Stamps = {}
        self._database: Stamps = {}
        self._warned: list[str] = []
        self._outages = 0  # ticks in a row
        self._heeds_mail = False
        self._next_work: datetime | None = None
        # By the monotonic clock, so that a jump of the other one cannot put them off.
        self._next_regular = self._next_tick = time.monotonic()

    def close(self) -> None:
        self._watch.close()

    def tick(self) -> None:
        began, files = time.monotonic(), self._stamp_files()
        is_extra = began < self._next_regular
        if files != self._files:
            self._files, self._templates = files, {}
        try:
            with open_site(self._folder, wait=False) as site:
                if not is_extra:
                    self._next_regular = began + SECONDS_BETWEEN_TICKS
                self._tick(site, is_extra)
            warnings = [*site.warnings, *self._fault_of_watch(site)]
        except SiteBusy:
            self._next_tick = began + _SECONDS_BETWEEN_TRIES_OF_THE_LOCK
            return
        except (PbemError, DamagedRow) as error:  # of pbem.toml or the database
            self._next_tick = began + _SECONDS_AFTER_AN_OUTAGE[-1]
            self._heeds_mail, self._next_work, warnings = False, None, [str(error)]
        self._database = stamps_of([self._folder / DATABASE_FILE])
        for warning in dict.fromkeys(warnings):
            if warning not in self._warned:
                self._warn(warning)
        # An extra tick does not meet every trouble, so it cannot tell that one has ended.
        self._warned = list(dict.fromkeys([*warnings, *(self._warned if is_extra else [])]))
        free_memory()

    def _tick(self, site: Site, is_extra: bool) -> None:
        if site.settings.imap != self._settings.imap:
            self._watch.close()
            self._watch = InboxWatch(site.settings.imap, self._folder)
        self._settings = site.settings
        site.is_extra_tick, site.loaded_templates = is_extra, self._templates
        site.will_retry = self._outages < len(_SECONDS_AFTER_AN_OUTAGE)
        tick(site)
        self._templates = {name: kept for name, kept in self._templates.items() if not kept.faults}
        self._plan(site)

    def _plan(self, site: Site) -> None:
        """Decides when the next tick is due, and whether new mail may start a tick sooner."""
        is_down = site.failed and any(has_alarm(site, topic) for topic in _OF_SERVERS)
        self._next_tick, self._next_work = self._next_regular, next_work(site)
        # While a mail server is failing, new mail starts no tick. Repeated failed logins could get
        # our account banned.
        self._heeds_mail = bool(site.settings.imap.host) and not (is_down or site.had_outage)
        if site.had_outage:
            self._next_tick = time.monotonic() + _SECONDS_AFTER_AN_OUTAGE[self._outages]
            self._outages += 1
        elif not is_down:
            self._outages = 0

    def _fault_of_watch(self, site: Site) -> list[str]:
        """Returns a warning if watching the mailbox has failed since the last call, or []."""
        why, self._watch.fault = self._watch.fault, ""
        # `_heeds_mail` is false if the tick also failed to reach a server. No warning is needed
        # then.
        if not (why and self._heeds_mail):
            return []
        return [site.templates().render("host/terminal/cannot-watch.txt", why=why).strip()]

    def wait(self) -> None:
        while (left := self._next_tick - time.monotonic()) > 0:
            seconds = min(left, _SECONDS_BETWEEN_GLANCES)
            if not self._heeds_mail:
                time.sleep(seconds)
            elif self._watch.wait(seconds):
                return
            if (self._next_work and self._next_work <= wall_clock()) or self._has_changed():
                return

    def _has_changed(self) -> bool:
        """Whether the GM has edited a file, or another command has written to the database."""
        database = stamps_of([self._folder / DATABASE_FILE])
        return database != self._database or self._stamp_files() != self._files

    def _stamp_files(self) -> Stamps:
        return stamps_of(settings_files(self._folder, self._settings))
