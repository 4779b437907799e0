"""A bound on work whose size a stranger's file decides."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfPatience(BaseException):
    """Not an Exception, so that the work that it stops cannot catch it."""


def _give_up(number: int, frame: object) -> None:
    raise OutOfPatience


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Counts the processor's time, so a busy machine is no excuse. Windows has no such timer."""
    if sys.platform == "win32":
        yield
        return
    handler = signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
