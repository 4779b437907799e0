"""Runs jobs that may hang or crash pbem.

Each job has a time limit and gets only a few tries.
"""

import faulthandler
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from pbem.host.outgoing.alerts import Topic, raise_alarm
from pbem.host.site import memos
from pbem.host.site.refusal import Refusal
from pbem.host.site.site import Site
from pbem.host.site.time_limit import OutOfTime, run_with_time_limit

T = TypeVar("T")

MOST_TRIES = 3
_SECONDS_TO_STOP = 10


class TookTooLong(Refusal):
    """The work was stopped at its time limit."""


class GivenUp(Refusal):
    """Raised when a job has hung or crashed too often to be tried again."""


def attempt(site: Site, topic: Topic, work: Callable[[], T]) -> T:
    """Runs `work` with a time limit. Raises GivenUp if it has hung or crashed too often.

    Call this outside any transaction, so that the count of tries survives a crash.
    """
    # `clear_alarm` or `forget_tries` resets this count.
    tries = failed_tries(site, topic)
    if tries < MOST_TRIES:
        count_try(site, topic)
        try:
            result = within_time(site, work)
        except TookTooLong:
            if tries + 1 < MOST_TRIES:
                raise
        except BaseException:
            forget_tries(site, topic)
            raise
        else:
            forget_tries(site, topic)
            return result
    given_up = GivenUp("given_up", tries=MOST_TRIES, seconds=site.settings.limits.seconds_a_task)
    raise_alarm(site, topic, given_up.worded(site.templates()))
    raise given_up


def count_try(site: Site, topic: Topic) -> None:
    memos.TRIES.set(site.store, failed_tries(site, topic) + 1, topic.key)


def failed_tries(site: Site, topic: Topic) -> int:
    """Returns how many tries in a row ended in a hang or a crash."""
    return memos.TRIES.get(site.store, topic.key) or 0


def now_or_last(site: Site, topic: Topic, job: Callable[[], None]) -> None:
    """Runs `job` now. If it hung or crashed last time, it runs at the end of the tick instead."""
    if not failed_tries(site, topic):
        job()
    # An extra tick repeats no slow failure, so it skips the job.
    elif not site.is_extra_tick:
        site.put_off.append(job)


def retry_put_off(site: Site) -> None:
    while site.put_off:
        site.put_off.pop(0)()


def forget_tries(site: Site, topic: Topic) -> None:
    memos.TRIES.forget(site.store, topic.key)


def within_time(site: Site, work: Callable[[], T]) -> T:
    """Runs `work`, and raises TookTooLong if it exceeds the time limit. Do not nest calls."""
    seconds, db = site.settings.limits.seconds_a_task, site.store.db
    if not seconds:
        return work()
    was_in_transaction = db.in_transaction
    # A command that hangs with the lock would stop every tick. And Windows has no other limit.
    must_end = site.lock or sys.platform == "win32"
    last_resort = _exit_after(2 * seconds + _SECONDS_TO_STOP) if must_end else nullcontext()
    with last_resort, suppress(OutOfTime):
        return run_with_time_limit(seconds, work)
    # The work may have been stopped even as it was clearing up, so finish that for it.
    gc.collect()
    if not was_in_transaction:
        db.roll_back()
    site.positions.clear()
    raise TookTooLong("took_too_long", seconds=seconds)


@contextmanager
def _exit_after(seconds: float) -> Iterator[None]:
    """A context manager that ends the process if its block runs longer than `seconds`."""
    with Path(os.devnull).open("w") as nowhere:
        # The last resort for a hang in compiled code, which no exception can interrupt.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
