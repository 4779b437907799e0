"""Fetches new mail over IMAP, and changes nothing in the mailbox.

It finds new messages by their numbers (UIDs), never by flags such as "seen".
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from pbem.core.errors import did_you_mean
from pbem.mail import headers, mime
from pbem.mail.imap import CommandFailed, Mailbox
from pbem.mail.limits import LARGEST_MESSAGE
from pbem.mail.settings import Imap, MailError

_BATCH_MESSAGES = 100
_BATCH_BYTES = 2 * LARGEST_MESSAGE
_SPAM_NAMES = frozenset(("spam", "junk", "junk email", "junk e-mail", "bulk", "bulk mail"))
_MOST_BREAKS = 6  # of the connection in one folder, as each may cost a whole timeout
_ALL_SPAM = "the spam folder"  # its name, when the server will not list its folders


class Missed(Struct, frozen=True):
    """A message that the IMAP server lists but fails to send us. Every fetch asks for it again."""

    uid: int
    why: str = "it was not reached"
    tries: int = 0
    sender: str = ""  # if its headers could be had
    arrived: datetime | None = None


class Cursor(Struct, frozen=True):
    validity: int
    uid: int  # of the last message that was fetched or missed
    missed: tuple[Missed, ...] = ()


class Fetched(Struct, frozen=True):
    raw: bytes  # only the headers, if it is too large
    arrived: datetime
    size: int
    spam: bool


class Batch(Struct, frozen=True):
    """Some messages fetched from one folder, and a cursor that says where the next fetch starts.

    Store the messages and the cursor in one transaction, so that a crash loses nothing.
    """

    folder: str
    cursor: Cursor
    messages: list[Fetched]
    spam: bool = False
    fault: str = ""  # why this spam folder could not be read to its end


class _Listed(Struct, frozen=True):
    uid: int
    arrived: datetime
    size: int


def fetch(
    imap: Imap, home: Path, cursors: Mapping[str, Cursor], since: datetime
) -> Iterator[Batch]:
    """Yields new mail from the IMAP server in batches, at least one for each folder."""
    with closing(Mailbox(imap, home)) as mailbox:
        yield from _Folder(mailbox, "INBOX", False, cursors).read(since)
        try:
            others = _other_folders(mailbox)
        except MailError as error:
            if imap.folders:
                raise
            others = {}
            yield Batch(_ALL_SPAM, Cursor(0, 0), [], True, str(error))
        for name, spam in others.items():
            folder = _Folder(mailbox, name, spam, cursors)
            try:
                yield from folder.read(since)
            except MailError as error:
                if not spam:
                    raise
                # An error in a spam folder is only reported, as the batch's `fault`.
                yield Batch(name, folder.cursor, [], spam, str(error))
        mailbox.log_out()


def _other_folders(mailbox: Mailbox) -> dict[str, bool]:
    """Returns {folder name: whether it is a spam folder} for the folders to read besides INBOX."""
    imap = mailbox.imap
    if not (imap.spam or imap.folders):
        return {}
    spam: dict[str, bool] = {}
    for flags, _, name in mailbox.ask(lambda client: client.list_folders()):
        marks = {flag.lower() for flag in flags}
        if not marks & {rb"\noselect", rb"\nonexistent"}:
            last = name.replace(".", "/").rpartition("/")[2]
            spam[name] = rb"\junk" in marks or last.lower() in _SPAM_NAMES
    wanted = [name for name in spam if spam[name] and imap.spam]
    spelt = {name.casefold(): name for name in spam}
    for name in imap.folders:
        if name.casefold() not in spelt:
            raise MailError(
                f"The mailbox has no folder '{name}'. Correct folders in [imap]."
                + did_you_mean(name, spam)
            )
        wanted.append(name if name in spam else spelt[name.casefold()])
    return {name: spam[name] for name in wanted if name.upper() != "INBOX"}


class _Folder:
    """Reads one IMAP folder. A message that fails to download is left for the next fetch."""

    def __init__(
        self, mailbox: Mailbox, name: str, spam: bool, cursors: Mapping[str, Cursor]
    ) -> None:
        self.mailbox, self.name, self.spam = mailbox, name, spam
        self.cursor = cursors.get(name, Cursor(0, 0))  # as last yielded
        self._missed: dict[int, Missed] = {}

    def read(self, since: datetime) -> Iterator[Batch]:
        validity, count = self.mailbox.open_folder(self.name)
        # A server that gives no UIDVALIDITY does not keep its UIDs (RFC 3501, 6.3.1).
        if not validity or self.cursor.validity != validity:
            self.cursor = Cursor(validity, 0)
        self._missed = {missed.uid: missed for missed in self.cursor.missed}
        # SINCE goes by the day, in the server's time zone.
        last, day = self.cursor.uid, (since - timedelta(days=2)).date()
        found = self._search("UID", f"{last + 1}:*", "SINCE", day) if count else []
        # "n:*" matches the newest message even when its UID is below n (RFC 3501, 6.4.8).
        new = sorted(uid for uid in found if uid > last)
        known = [uid for uid in self._missed if uid <= last]
        again = sorted(known, key=lambda uid: self._missed[uid].tries)
        for uids in (*_in_lots(new), *_in_lots(again)):
            for group in _grouped_by_size(self._list(uids, since)):
                yield self._batch(self._download(group), max(m.uid for m in group))
        if self._missed:
            self._forget_deleted()
        yield self._batch([], max(new, default=0))

    def _batch(self, messages: list[Fetched], reached: int) -> Batch:
        uid, missed = max(self.cursor.uid, reached), tuple(self._missed.values())
        self.cursor = Cursor(self.cursor.validity, uid, missed)
        return Batch(self.name, self.cursor, messages, self.spam)

    def _search(self, *criteria: object) -> list[int]:
        return self.mailbox.ask(lambda client: list(client.search(list(criteria))))

    def _list(self, uids: list[int], since: datetime) -> list[_Listed]:
        listed = []
        for uid, facts in self._fetch(uids, ["INTERNALDATE", "RFC822.SIZE"], _has_size).items():
            arrived = (facts.get(b"INTERNALDATE") or datetime.now(UTC)).astimezone(UTC)
            if arrived >= since.replace(microsecond=0):
                listed.append(_Listed(uid, arrived, facts[b"RFC822.SIZE"]))
            else:
                self._missed.pop(uid, None)
        return listed

    def _download(self, listed: list[_Listed]) -> list[Fetched]:
        raw: dict[int, bytes] = {}
        for section, oversize in (("[]", False), ("[HEADER]", True)):
            if uids := [m.uid for m in listed if (m.size > LARGEST_MESSAGE) == oversize]:
                parts = self._fetch(uids, [f"BODY.PEEK{section}"], _body_of)
                raw |= {uid: _body_of(part) for uid, part in parts.items()}
        for message in listed:
            if message.uid in raw:
                self._missed.pop(message.uid, None)
            elif not (missed := self._missed[message.uid]).arrived and self._may_try:
                facts = {"arrived": message.arrived, "sender": self._sender(message.uid)}
                self._missed[message.uid] = structs.replace(missed, **facts)
        return [Fetched(raw[m.uid], m.arrived, m.size, self.spam) for m in listed if m.uid in raw]

    @property
    def _may_try(self) -> bool:
        return self.mailbox.breaks < _MOST_BREAKS

    def _fetch(
        self, uids: list[int], items: list[str], is_whole: Callable[[dict[bytes, Any]], object]
    ) -> dict[int, dict[bytes, Any]]:
        """Fetches `items`, such as the body, for each message in `uids`.

        A message that does not arrive whole is left out of the result and recorded in `_missed`.
        """
        if not self._may_try:
            self._missed |= {uid: Missed(uid) for uid in uids if uid not in self._missed}
            return {}
        try:
            found, why = self.mailbox.ask(lambda client: client.fetch(uids, items)), "it came empty"
        except CommandFailed as error:
            if len(uids) > 1:  # one message fails the whole command (RFC 2180, 4.1.2)
                singly = (self._fetch([uid], items, is_whole) for uid in uids)
                return {uid: part for each in singly for uid, part in each.items()}
            found, why = {}, error.reply
        whole = {uid: found[uid] for uid in uids if is_whole(found.get(uid, {}))}
        for uid in (uid for uid in uids if uid not in whole):
            before = self._missed.get(uid, Missed(uid))
            self._missed[uid] = structs.replace(before, why=why, tries=before.tries + 1)
        return whole

    def _sender(self, uid: int) -> str:
        with suppress(CommandFailed):
            found = self.mailbox.ask(lambda client: client.fetch([uid], ["BODY.PEEK[HEADER]"]))
            return headers.sender(mime.parse_head(_body_of(found.get(uid, {}))))
        return ""

    def _forget_deleted(self) -> None:
        """Stops trying to download messages that have been deleted from the server."""
        # Another mail program may delete a message while we are fetching it (RFC 2180, 4.1).
        self.mailbox.refresh()
        listed = set(self._search("UID", f"{min(self._missed)}:{max(self._missed)}"))
        self._missed = {uid: missed for uid, missed in self._missed.items() if uid in listed}


def _has_size(facts: dict[bytes, Any]) -> bool:
    return facts.get(b"RFC822.SIZE") is not None


def _body_of(parts: dict[bytes, Any]) -> bytes:
    """Returns the bytes that the server sent for one message, or b"" if they are blank."""
    body = parts.get(b"BODY[]") or parts.get(b"BODY[HEADER]")
    return body if isinstance(body, bytes) and not body.isspace() else b""


def _in_lots(uids: list[int]) -> Iterator[list[int]]:
    return (uids[start : start + _BATCH_MESSAGES] for start in range(0, len(uids), _BATCH_MESSAGES))


def _grouped_by_size(listed: list[_Listed]) -> Iterator[list[_Listed]]:
    group: list[_Listed] = []
    for message in listed:
        group.append(message)
        if sum(each.size for each in group) >= _BATCH_BYTES:
            yield group
            group = []
    if group:
        yield group
