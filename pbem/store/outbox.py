"""Stores outgoing mail. A message's text is usually erased once sent or withdrawn."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from pbem.store.database import DamagedRow, Queries

# Dropped mail is no longer tried, but can be sent again. Refused mail was dropped, and is erased.
State = Literal["waiting", "dropped", "sent", "refused", "withdrawn"]
_Moment = Annotated[datetime, Meta(tz=True)]

# Spelt as in the index outbox_unsent. It also finds a row whose state is damaged.
_UNSENT = "state NOT IN ('sent', 'refused', 'withdrawn')"

# Sent mail of these kinds keeps its text, as the GM may need it to settle a dispute.
# None of them ever holds a password.
_KEPT_FOR_RULINGS = frozenset(
    {"receipt", "refused", "press", "press-sent", "article-filed", "passed-on", "told", "corrected"}
)


class Outgoing(Struct, kw_only=True):
    id: int = 0
    kind: str
    recipient: str
    message_id: str
    game: str = ""
    player: str = ""
    turn: int | None = None  # the turn whose result it reports
    during: int | None = None  # the turn that was next when it was written to a player
    entry: int | None = None  # a report has no text: it is drawn from this entry as it is sent
    subject: str = ""
    text: str = ""
    thread: list[str] = []  # Message-IDs, ending with the one that it answers
    allowance: str = ""  # the rate limit that it counts against
    state: State = "waiting"
    due: _Moment
    tries: Annotated[int, Meta(ge=0)] = 0
    first_tried: _Moment | None = None
    why: str = ""  # the last try failed
    blame: str = ""  # for that: a `Blame` of mail/replies.py, or "drawing"
    sent: _Moment | None = None

    @property
    def kept_text(self) -> str:
        return self.text if self.kind in _KEPT_FOR_RULINGS else ""


class Damaged(NamedTuple):
    """The readable parts of an unsent message whose database row is damaged."""

    id: int
    kind: str
    recipient: str
    game: str
    player: str


class Outbox(Queries):
    """The table of outgoing mail."""

    def save(self, mail: Outgoing) -> None:
        self.db.save("outbox", mail)

    def settle(self, mail: Outgoing, state: State) -> None:
        mail.state, mail.text = state, mail.kept_text if state == "sent" else ""
        self.save(mail)

    def with_message_id(self, message_id: str) -> Outgoing | None:
        return next(iter(self._where("message_id = ?", message_id)), None)

    def newest(self) -> Outgoing | None:
        return next(iter(self._where("id = (SELECT max(id) FROM outbox)")), None)

    def delete(self, number: int) -> None:
        self.db.run("DELETE FROM outbox WHERE id = ?", number)

    def waiting(self) -> list[Outgoing]:
        return self._where("state = 'waiting'")

    def waiting_for(self, game: str) -> list[Outgoing]:
        return self._where("state = 'waiting' AND game = ?", game)

    def to_seat(self, game: str, player: str) -> list[Outgoing]:
        return self._where("game = ? AND player = ?", game, player)

    def waiting_alike(self, mail: Outgoing) -> list[Outgoing]:
        """The waiting messages that have the same kind, seat and recipient as `mail`."""
        condition = "state = 'waiting' AND game = ? AND player = ? AND recipient = ? AND kind = ?"
        return self._where(condition, mail.game, mail.player, mail.recipient, mail.kind)

    def unsent(self) -> list[Outgoing]:
        """All unsent mail, whether it is still waiting or has been dropped."""
        return self._where(_UNSENT)

    def unsent_for(self, game: str) -> list[Outgoing]:
        return self._where(f"{_UNSENT} AND game = ?", game)

    def dropped_for(self, recipient: str) -> list[Outgoing]:
        return self._where(f"{_UNSENT} AND state = 'dropped' AND recipient = ?", recipient)

    def sent_as(self, message_ids: Iterable[str]) -> Outgoing | None:
        found = (self.with_message_id(message_id) for message_id in message_ids)
        return next((mail for mail in found if mail and mail.state == "sent"), None)

    def check(self) -> None:
        """Raises DamagedRow if any unsent mail cannot be read."""
        self.db.select(Outgoing, f"outbox WHERE {_UNSENT}")

    def damaged(self) -> list[Damaged]:
        sound = {mail.id for mail in self.unsent()}
        sql = f"SELECT id, {_as_bytes(*Damaged._fields[1:])} FROM outbox WHERE {_UNSENT}"
        rows = self.db.rows(sql)
        return [Damaged(number, *_as_text(rest)) for number, *rest in rows if number not in sound]

    def _where(self, condition: str, *values: object) -> list[Outgoing]:
        source = f"outbox WHERE {condition} ORDER BY +id"
        with suppress(DamagedRow):
            return self.db.select(Outgoing, source, *values)
        # Skip damaged rows, so that one bad row does not stop the other mail.
        mails = []
        for number in self.db.column(f"SELECT id FROM {source}", *values):
            with suppress(DamagedRow):
                mails += self.db.select(Outgoing, "outbox WHERE id = ?", number)
        return mails

    def withdraw_postponed(self, kind: str, allowance: str, now: datetime) -> None:
        self.db.run(
            "UPDATE outbox SET state = 'withdrawn', text = '' "
            "WHERE allowance = ? AND due > ? AND kind = ? AND state = 'waiting'",
            allowance,
            now,
            kind,
        )

    def charged(self, allowance: str, since: datetime) -> list[datetime]:
        """Returns the due time of each mail that counts against `allowance`, earliest first.

        Only mail due after `since` is included.
        """
        sql = (
            "SELECT due FROM outbox WHERE allowance = ? AND due > ? AND state != ? "
            "AND due = strftime('%Y-%m-%dT%H:%M:%S+00:00', due) ORDER BY due"  # not damaged
        )
        return self.db.times(sql, allowance, since, "withdrawn")

    def count_charged(self, prefix: str, since: datetime) -> int:
        sql = "SELECT count(*) FROM outbox WHERE allowance GLOB ? AND due > ?"
        count: int = self.db.column(sql, f"{prefix}*", since)[0]
        return count

    def tally_sent(self, since: datetime) -> list[tuple[str, str, str, int]]:
        """Counts the messages sent after `since`, as rows of (game, player, kind, count)."""
        columns = _as_bytes("game", "player", "kind")
        sql = f"SELECT {columns}, count(*) FROM outbox WHERE sent > ? GROUP BY 1, 2, 3"
        rows = ((_as_text(row[:3]), row[3]) for row in self.db.rows(sql, since))
        return [(game, player, kind, count) for (game, player, kind), count in rows]

    def any_sent(self, after: datetime, until: datetime, recipient: str = "") -> bool:
        sql = (
            "SELECT 1 FROM outbox WHERE sent > ? AND sent <= ? AND state = 'sent' "
            "AND ? IN ('', recipient) LIMIT 1"
        )
        return bool(self.db.column(sql, after, until, recipient))

    def clamp_times(self, now: datetime) -> None:
        for column in ("due", "first_tried", "sent"):
            self.db.run(f"UPDATE outbox SET {column} = ?1 WHERE {column} > ?1", now)


def _as_bytes(*columns: str) -> str:
    """SQL that selects the columns as bytes, so that even damaged values can be read."""
    return ", ".join(f"CAST({column} AS BLOB)" for column in columns)


def _as_text(values: Iterable[bytes]) -> list[str]:
    return [value.decode(errors="replace")[:100] for value in values]
