"""Connects and logs in to an IMAP mailbox, and reconnects if the connection breaks."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbem.mail import connection
from pbem.mail.settings import Imap, MailError, Outage

T = TypeVar("T")

# imaplib's LOGIN sends the user's name unquoted, and only ASCII.
_ATOM = re.compile(r"[\w.@+-]+", re.ASCII)
# RFC 5530's codes, and the words of servers that give none or a misleading one.
_TEMPORARY = re.compile(
    r"(?i)\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG|OVERQUOTA|THROTTLED)\]"
    r"|temporar|try again later|too many (simultaneous |concurrent )?connections"
)
_FAULTS = (OSError, IMAPClientError, ValueError)


class CommandFailed(Outage):
    """One IMAP command failed, although connecting and logging in had worked."""

    def __init__(self, message: str, reply: str) -> None:
        super().__init__(message)
        self.reply = reply


class Mailbox:
    """An IMAP connection that is opened on first use. Each command has its own time limit."""

    def __init__(self, imap: Imap, home: Path) -> None:
        if not imap.user:
            raise MailError("Set user in [imap]: it is usually the mailbox's address.")
        self.imap = imap
        self.breaks = 0  # how often the connection broke since the folder was opened
        self._secret = connection.credential(imap, home)
        self._context = None if imap.security == "none" else connection.tls_context(imap, home)
        self._client: IMAPClient | None = None
        self._folder, self._validity = "", 0

    def open_folder(self, folder: str) -> tuple[int, int]:
        """Opens a folder, and returns (its UIDVALIDITY, its number of messages)."""
        self._folder, self.breaks = "", 0
        status = self.ask(lambda client: client.select_folder(folder, readonly=True))
        # UIDVALIDITY changes when the server renumbers the folder's messages.
        self._folder, self._validity = folder, status.get(b"UIDVALIDITY", 0)
        return self._validity, status.get(b"EXISTS", 0)

    def refresh(self) -> None:
        """Opens the folder again, so that deleted messages are no longer listed."""
        self.ask(self._reopen)

    def ask(self, command: Callable[[Any], T]) -> T:
        """Calls `command` with the IMAPClient and returns its result. Connects if needed."""
        client = self._client or self._connect()
        try:
            with connection.one_step(self.imap):
                return command(client)
        except _FAULTS as error:
            if type(error) is not IMAPClientError:  # anything but a plain NO or BAD
                self.breaks += 1
                self.close()
            outage = connection.outage(self.imap, error, self._secret)
            reply = connection.quoted(str(error), self._secret) or "it gave no answer"
            raise CommandFailed(str(outage), reply) from None

    def log_out(self) -> None:
        if self._client:
            with suppress(MailError):
                self.ask(IMAPClient.logout)

    def close(self) -> None:
        # After a failure, a polite LOGOUT would wait out a second timeout.
        if self._client:
            with suppress(OSError):
                self._client.shutdown()
        self._client = None

    def _connect(self) -> IMAPClient:
        imap = self.imap
        try:
            with connection.one_step(imap):
                client = self._client = IMAPClient(
                    imap.host,
                    imap.port_number,
                    ssl=imap.security == "tls",
                    ssl_context=self._context,
                    timeout=imap.timeout,
                )
                client.normalise_times = False
                if imap.security == "starttls":
                    if not client.has_capability("STARTTLS"):
                        raise connection.no_starttls(imap)
                    client.starttls(self._context)
                _log_in(client, imap, self._secret)
                _introduce(client)
                if self._folder:
                    self._reopen(client)
        except BaseException as error:
            self.close()
            if isinstance(error, _FAULTS):
                raise connection.outage(imap, error, self._secret) from None
            raise
        return client

    def _reopen(self, client: IMAPClient) -> None:
        status = client.select_folder(self._folder, readonly=True)
        if status.get(b"UIDVALIDITY", 0) != self._validity:
            raise MailError(
                f"The {self.imap.name} renumbered {self._folder} while it was being read. "
                "It is read again at the next tick."
            )


def _log_in(client: IMAPClient, imap: Imap, secret: str) -> None:
    allows_login = not client.has_capability("LOGINDISABLED")  # RFC 3501, 6.2.3
    try:
        if imap.auth == "xoauth2":
            client.oauth2_login(imap.user, secret)
        elif secret.isascii() and _ATOM.fullmatch(imap.user) and allows_login:
            client.login(imap.user, secret)
        else:
            client.plain_login(imap.user, secret)
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):
            raise  # the connection broke; the password may well be right
        reply = str(error).removeprefix("b'").removesuffix("'")
        if _TEMPORARY.search(reply):
            raise Outage(
                f"The {imap.name} cannot check the login just now "
                f"({connection.quoted(reply, secret)}). It is tried again at each tick."
            ) from None
        raise connection.login_refused(imap, reply, secret) from None


def _introduce(client: IMAPClient) -> None:
    """Sends the ID command (RFC 2971), which some providers require before opening a folder."""
    if client.has_capability("ID"):
        try:
            client.id_({"name": "pbem"})
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            pass  # a server that refuses it can do without it
