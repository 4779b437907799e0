"""A bot that plays by mail as a person would, using only its mailbox and its password."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from typing import Any

import msgspec

from pbem.core.dice import Dice, seed_from_number
from pbem.core.ruleset import AnyRuleset
from pbem.host.site.files import write_private
from pbem.host.site.site import wall_clock
from pbem.mail.addresses import new_message_id
from pbem.mail.compose import reply_subject
from pbem.mail.fetch import Cursor, fetch
from pbem.mail.send import connect
from pbem.mail.settings import Imap, Smtp
from pbem.report.facts import MAP_CID


class _JsonReport(msgspec.Struct):
    turn: int
    view: msgspec.Raw


@dataclass(kw_only=True)
class MailPlayer:
    ruleset: AnyRuleset
    game: str
    handle: str
    temperament: str
    address: str
    password: str
    imap: Imap
    smtp: Smtp
    since: datetime
    folder: Path  # where it keeps its mail, for a person to read

    turn: int = 0  # of the latest report
    view: Any = None
    _unanswered: EmailMessage | None = None
    _cursors: dict[str, Cursor] = field(default_factory=dict)
    _kept: int = 0

    @property
    def page(self) -> Path:
        """The path of the web page that holds the latest report."""
        return self.folder / f"report-{self.turn:02}.html"

    def read_mail(self) -> None:
        for batch in fetch(self.imap, self.folder, self._cursors, self.since):
            self._cursors[batch.folder] = batch.cursor
            for fetched in batch.messages:
                mail = message_from_bytes(fetched.raw, policy=policy.default)
                self._keep(mail, fetched.raw)
                parts = {
                    part.get_content_type(): part.get_content() for part in _single_parts(mail)
                }
                if "application/json" in parts:
                    self._read_report(mail, parts)

    def _read_report(self, mail: EmailMessage, parts: dict[str, Any]) -> None:
        report = msgspec.json.decode(parts["application/json"], type=_JsonReport)
        self.turn = report.turn
        self.view = msgspec.json.decode(report.view, type=self.ruleset.view_type)
        has_form = f"#orders {self.game} {self.handle}" in parts["text/plain"]
        self._unanswered = mail if has_form else None

        image = f"data:image/png;base64,{b64encode(parts.get('image/png', b'')).decode()}"
        write_private(self.page, parts["text/html"].replace(f"cid:{MAP_CID}", image).encode())
        write_private(self.page.with_suffix(".txt"), parts["text/plain"].encode())

    def choose_orders(self) -> list[str]:
        dice = Dice(seed_from_number(0), self.turn, self.handle)
        lines = self.ruleset.bots[self.temperament](self.view, dice).splitlines()
        return [line for line in lines if line.strip()]

    def answer_report(self) -> list[str] | None:
        """Replies to an unanswered report with the bot's orders. Returns the orders, or None."""
        report, self._unanswered = self._unanswered, None
        if report is None:
            return None
        orders = self.choose_orders()
        header = f"#orders {self.game} {self.handle} {self.password} turn {self.turn + 1}"
        reply = EmailMessage(policy.SMTP)
        reply["From"], reply["To"] = self.address, report["From"]
        reply["Subject"] = reply_subject(report["Subject"])
        reply["Date"] = format_datetime(wall_clock())
        reply["Message-ID"] = new_message_id(self.address)
        reply["In-Reply-To"] = report["Message-ID"]
        reply.set_content("\n".join([header, *orders, "#end"]), cte="quoted-printable")
        with connect(self.smtp, self.folder) as server:
            server.send(self.address, report["From"].addresses[0].addr_spec, bytes(reply))
        self._keep(reply, bytes(reply), "sent-")
        return orders

    def _keep(self, mail: EmailMessage, raw: bytes, mark: str = "") -> None:
        self._kept += 1
        title = "-".join(re.findall("[a-z0-9]+", mail["Subject"].lower()))[:50]
        write_private(self.folder / f"{self._kept:03}-{mark}{title}.eml", raw)


def _single_parts(mail: EmailMessage) -> list[EmailMessage]:
    return [part for part in mail.walk() if not part.is_multipart()]
