"""Waits for new mail in INBOX: by IDLE (RFC 2177) where the server has it, or else by polling."""

import select
import time
from pathlib import Path
from typing import Any

from pbem.mail.imap import CommandFailed, Mailbox
from pbem.mail.settings import Imap, MailError

_SECONDS_BETWEEN_POLLS = 10
# The RFC allows 29 minutes, but a connection that has died in silence is found only by using it.
_SECONDS_OF_ONE_IDLE = 60
_SECONDS_BEFORE_RECONNECTING = (0, 1, 10, 60)


class InboxWatch:
    """Watches INBOX for new mail over its own IMAP connection, and reconnects if that breaks."""

    def __init__(self, imap: Imap, home: Path) -> None:
        self._imap, self._home = imap, home
        self._mailbox: Mailbox | None = None
        self._can_idle = False
        self._idle_socket: Any = None  # while an IDLE is under way
        self._contents: tuple[object, ...] = ()
        self._next_look = 0.0
        self._failures = 0  # in a row
        self.fault = ""  # why, once several connections in a row have failed

    def wait(self, seconds: float) -> bool:
        """Waits up to `seconds` for new mail. Returns True if some may have arrived."""
        seconds = max(min(seconds, self._next_look - time.monotonic()), 0)
        if self._idle_socket:
            server_spoke = bool(select.select([self._idle_socket], [], [], seconds)[0])
        else:
            server_spoke = False
            time.sleep(seconds)
        if not server_spoke and time.monotonic() < self._next_look:
            return False
        try:
            return self._look()
        except MailError as error:
            return self._note_failure(error)

    def close(self) -> None:
        if self._mailbox:
            self._mailbox.close()
        self._mailbox = self._idle_socket = None

    def _look(self) -> bool:
        """Connects if needed, restarts IDLE, and returns whether INBOX has changed."""
        was_connected = self._mailbox is not None
        mailbox = self._mailbox = self._mailbox or Mailbox(self._imap, self._home)
        if not was_connected:
            self._can_idle = mailbox.ask(lambda client: client.has_capability("IDLE"))
        elif self._idle_socket:
            mailbox.ask(lambda client: client.idle_done())
        # An IDLE notification does not prove that mail came, so look at the folder itself.
        status = mailbox.ask(lambda client: client.select_folder("INBOX", readonly=True))
        # Restart IDLE now, to notice mail that arrives during the caller's fetch.
        self._idle_socket = self._begin_idle(mailbox) if self._can_idle else None
        pause = _SECONDS_OF_ONE_IDLE if self._idle_socket else _SECONDS_BETWEEN_POLLS
        self._next_look = time.monotonic() + pause
        if was_connected:  # a server may take each login, and then hang up
            self._failures, self.fault = 0, ""
        before = self._contents
        self._contents = tuple(status.get(key) for key in (b"UIDVALIDITY", b"UIDNEXT", b"EXISTS"))
        return self._contents != before

    def _begin_idle(self, mailbox: Mailbox) -> Any:
        try:
            mailbox.ask(lambda client: client.idle())
        except CommandFailed:
            if mailbox.breaks:
                raise
            self._can_idle = False  # it lists IDLE, but refuses it
            return None
        return mailbox.ask(lambda client: client.socket())

    def _note_failure(self, error: MailError) -> bool:
        """Closes the failed connection, plans a retry, and returns whether failures persist."""
        self.close()
        pauses = _SECONDS_BEFORE_RECONNECTING
        self._next_look = time.monotonic() + pauses[min(self._failures, len(pauses) - 1)]
        self._failures += 1
        self.fault = str(error) if self._failures >= len(pauses) else ""
        # True makes the caller check for mail anyway.
        return bool(self.fault)
