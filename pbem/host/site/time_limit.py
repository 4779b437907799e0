"""Stops work that takes too long, such as a turn that hangs or the replay of a forged export."""

import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_TRIES = 0.05


class OutOfTime(BaseException):
    """Raised when a time limit is reached. `except Exception` does not catch it."""


def run_with_time_limit(seconds: float, work: Callable[[], T], *, cpu_only: bool = False) -> T:
    """Runs `work`, and raises OutOfTime if it takes longer than `seconds`.

    There is no limit on Windows, or outside the main thread.
    """
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return work()
    timer = signal.ITIMER_PROF if cpu_only else signal.ITIMER_REAL
    alarm = signal.SIGPROF if cpu_only else signal.SIGALRM
    own_frame, tracer, report = sys._getframe(), sys.gettrace(), sys.unraisablehook
    tries = 0

    def give_up(number: int, frame: FrameType | None) -> None:
        nonlocal tries
        tries += 1
        if frame is own_frame:
            return  # the work has stopped, and the clearing up below must finish
        if tries > 1:
            _raise_at_next_line(frame, own_frame)
        raise OutOfTime

    def report_others(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is not OutOfTime:
            report(dropped)

    handler = signal.signal(alarm, give_up)
    sys.unraisablehook = report_others
    try:
        # The timer repeats until the work stops, because one exception can get lost: in a broad
        # `except`, in `__del__`, or in a garbage collector's callback.
        signal.setitimer(timer, seconds, _SECONDS_BETWEEN_TRIES)
        return work()
    finally:
        signal.setitimer(timer, 0)
        sys.settrace(tracer)
        signal.signal(alarm, handler)
        sys.unraisablehook = report
        if tries:
            raise OutOfTime  # even if the work caught it, or raised another in its place


def render_in_time(seconds: float, render: Callable[[], str]) -> str:
    """Calls `render`, and raises TimeoutError if the template takes longer than `seconds`."""
    # A timer that is already running is the caller's own time limit, which applies instead.
    if not seconds or sys.platform == "win32" or signal.getitimer(signal.ITIMER_REAL)[0]:
        return render()
    try:
        return run_with_time_limit(seconds, render)
    except OutOfTime as stop:
        where = (stop.__context__ or stop).__traceback__
        raise TimeoutError(f"it took over {seconds:g} seconds").with_traceback(where) from None


def _raise_at_next_line(frame: FrameType | None, outermost: FrameType) -> None:
    """Makes the running code raise OutOfTime as soon as it reaches its next line.

    This works even inside an `except` that catches everything.
    """

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise OutOfTime
        return trace

    while frame and frame is not outermost:
        frame.f_trace = trace
        frame = frame.f_back
    sys.settrace(lambda *_: None)  # a frame's own tracer is called only while there is a global one
