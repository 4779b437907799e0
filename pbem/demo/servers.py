"""IMAP and SMTP servers inside this process, on loopback only, with the mail kept in memory."""

import asyncio
import os
import secrets
from argparse import Namespace
from collections.abc import Coroutine, Iterable
from datetime import UTC, datetime
from threading import Thread
from typing import Self, TypeVar

from aiosmtpd.smtp import SMTP, Envelope, Session
from proxyprotocol.noop import ProxyProtocolNoop
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import Config, Identity, Login
from pymap.imap import IMAPServer
from pymap.parsing.message import AppendMessage
from pymap.user import UserMetadata
from pysasl.hashing import Cleartext

from pbem.mail.addresses import canonical
from pbem.mail.settings import Imap, Smtp

T = TypeVar("T")

HOST = "127.0.0.1"
PASSWORD_ENV = "PBEM_EMBEDDED_PASSWORD"


class EmbeddedServers:
    """A context manager that runs an IMAP and an SMTP server inside this process."""

    def __init__(self, addresses: Iterable[str] = ()) -> None:
        self.password = os.environ.setdefault(PASSWORD_ENV, secrets.token_hex())
        self._config = Config(
            Namespace(),
            host=HOST,
            port=0,
            tls_enabled=False,
            hash_context=Cleartext(),  # the default takes 0.17 s a login
            proxy_protocol=ProxyProtocolNoop(),
            demo_data=False,
            demo_user="",
            demo_password="",
        )
        self._login = Login(self._config)
        self._delivered: dict[str, list[bytes]] = {}
        self._sessions: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        for address in addresses:
            self.add(address)

    def __enter__(self) -> Self:
        self._thread.start()
        self._imap, self._smtp = self._run(self._listen())
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def add(self, address: str) -> None:
        name = canonical(address)
        self._login.users_dict[name] = UserMetadata(self._config, name, password=self.password)
        self._delivered.setdefault(name, [])

    def imap(self, address: str) -> Imap:
        port = self._imap.sockets[0].getsockname()[1]
        return Imap(HOST, port, "none", canonical(address), password_env=PASSWORD_ENV)

    def smtp(self) -> Smtp:
        return Smtp(HOST, self._smtp.sockets[0].getsockname()[1], "none")

    def deliver(self, address: str, raw: bytes, arrived: datetime | None = None) -> None:
        self._run(self._append(canonical(address), raw, arrived))

    def messages(self, address: str) -> list[bytes]:
        return list(self._delivered[canonical(address)])

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if canonical(address) not in self._delivered:
            return "550 5.1.1 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        for address in envelope.rcpt_tos:
            await self._append(canonical(address), envelope.original_content or b"", None)
        return "250 OK"

    def _run(self, work: Coroutine[None, None, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self) -> tuple[asyncio.Server, asyncio.Server]:
        self._config.apply_context()
        imap = IMAPServer(self._login, self._config)

        def serve_imap(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            # The loop holds a task only weakly: one that waits for its client may be collected.
            session = asyncio.create_task(imap(reader, writer, SocketInfoLocal(writer)))
            self._sessions.add(session)
            session.add_done_callback(self._sessions.discard)

        return (
            await asyncio.start_server(serve_imap, HOST, 0),
            await self._loop.create_server(lambda: SMTP(self, hostname="localhost"), HOST, 0),
        )

    async def _stop(self) -> None:
        self._imap.close()
        self._smtp.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for session in sessions:
            session.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

    async def _append(self, name: str, raw: bytes, arrived: datetime | None) -> None:
        message = AppendMessage(raw, arrived or datetime.now(UTC), frozenset())
        async with Identity(name, self._login, None, frozenset()).new_session() as mailboxes:
            await mailboxes.append_messages("INBOX", [message])
        self._delivered[name].append(raw)
