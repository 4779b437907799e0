"""Handles stopping and restarting the long-running `--follow` process."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pbem
from pbem.host.delivery.drawing import PAINTER
from pbem.host.follow.waking import stamps_of

_SECONDS_FOR_A_MAP_TO_END = 1


class Process:
    def __init__(self) -> None:
        self._is_at_work = self._must_stop = False
        self._installed = stamps_of([Path(pbem.__file__)])

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """A context manager that ends its `with` block quietly at SIGTERM or Ctrl-C."""
        numbers = (signal.SIGTERM, signal.SIGINT)
        handlers = {number: signal.signal(number, self._stop) for number in numbers}
        try:
            with suppress(KeyboardInterrupt):
                yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """A context manager that lets its block finish before SIGTERM or Ctrl-C takes effect.

        A second signal stops the process at once.
        """
        self._is_at_work = True
        try:
            yield
        finally:
            self._is_at_work = False
        if self._must_stop:
            raise KeyboardInterrupt

    def _stop(self, number: int, frame: object) -> None:
        if self._must_stop or not self._is_at_work:
            raise KeyboardInterrupt
        self._must_stop = True

    def is_stale(self) -> bool:
        """Whether to restart, because pbem was reinstalled or a map-drawing thread has hung."""
        painters = [thread for thread in threading.enumerate() if thread.name == PAINTER]
        for painter in painters:
            painter.join(_SECONDS_FOR_A_MAP_TO_END)
        is_upgraded = stamps_of([Path(pbem.__file__)]) != self._installed
        return is_upgraded or any(painter.is_alive() for painter in painters)

    def start_afresh(self) -> None:
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
