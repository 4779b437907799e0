"""Lists the memos, which are small values that the host stores in the database by key.

Changing a key needs a migration in store/schema.py.
"""

from datetime import datetime
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import Struct

from pbem.host.site.settings import GameSettings, SiteSettings
from pbem.store import Store

if TYPE_CHECKING:
    from pbem.mail.fetch import Cursor

T = TypeVar("T")


class Memo(Struct, Generic[T], frozen=True):
    """One kind of stored value: its key in the database, and its type."""

    key: str
    kind: type[T]

    # `name` tells apart several values of one kind, such as one for each game.
    def get(self, store: Store, name: str = "") -> T | None:
        return store.memos.get(self.key + name, self.kind)

    def by_name(self, store: Store) -> dict[str, T]:
        return store.memos.starting_with(self.key, self.kind)

    def set(self, store: Store, value: T, name: str = "") -> None:
        store.memos.set(self.key + name, value)

    def forget(self, store: Store, name: str = "") -> None:
        store.memos.forget(self.key + name)


class Period(Struct, frozen=True):
    turn: int
    opened: datetime | None
    deadline: datetime | None


class BroughtForward(Struct, frozen=True):
    deadline: datetime
    was: datetime
    note: str


class Delay(Struct, frozen=True):
    turn: int
    was_due: datetime
    hours: float


class Doubted(Struct):
    """Remembers a block that we refused as too old.

    This record lets us accept the block if the player sends it again.
    """

    messages: list[str] = []  # the Message-IDs of those that have brought it
    refusals: list[str] = []  # and of our answers


class Dating(Struct):
    """Facts that help to tell when a player wrote a mail, even if their clock is slow."""

    doubted: dict[str, Doubted] = {}  # by fingerprint
    last_reply: tuple[str, datetime] | None = None  # our Message-ID, and the reply's earlier Date


class Bounce(Struct, frozen=True):
    at: datetime
    address: str = ""
    game: str = ""
    player: str = ""
    title: str = ""  # of the mail that came back, if the bounce named it


class Upload(Struct, frozen=True):
    folder: str
    changes: int  # how many refreshes have changed it since the last upload


# One for the site.
FOUNDED = Memo("founded", datetime)
SITE_SECRET = Memo("site secret", str)  # codes and made-up passwords are derived from it
RESTORED = Memo("restored", datetime)
NOT_REPLAYED = Memo("not replayed", list[str])  # until the GM is told
MISSED_SINCE = Memo("missed since", dict[str, datetime])  # by FOLDER/UIDVALIDITY/UID
LAST_TICK = Memo("last tick", datetime)
RUN_BY_THIS_TICK = Memo("run by this tick", dict[str, int])  # turns by game, until the tick ends
TEMPLATES_CHECKED = Memo("templates checked", list[str])  # each file's name and time
TEMPLATE_FAULTS_TOLD = Memo("template faults told", list[str])
SENT_LATELY = Memo("sent lately", list[datetime])  # by the real clock, for the limit a minute
SENDING_BROKE_OFF = Memo("sending broke off at", list[str])  # recipients, the latest last
UPLOAD_OWED = Memo("upload owed", Upload)  # after_publish has yet to run

# One for each game.
SOUND_SETTINGS = Memo("settings:", GameSettings)  # the last game.toml without a mistake
BROUGHT_FORWARD = Memo("brought forward:", BroughtForward)
OBSERVERS = Memo("observers:", list[str])  # their addresses
INVITED = Memo("invited:", list[str])  # addresses that may join even if the game is not open
SCENARIO = Memo("scenario:", str)  # as it was at the start; "" if the game has none
REMINDED_OF = Memo("reminded:", datetime)  # a deadline
GRACE_GIVEN_AFTER = Memo("grace:", datetime)  # a deadline
DELAY_TOLD = Memo("delay told:", datetime)  # a deadline
COMMAND_OWED = Memo("command owed:", list[int])  # turns that after_turn has yet to run for
OUTAGE = Memo("outage:", tuple[datetime, datetime])  # the deadline that is held, and since when
BEFORE_CLOCK_JUMP = Memo("before the clock jumped:", Period)

# One for each seat.
PLAYED_BY_GM = Memo("played by gm:", str)  # that GM's address
TOLD_GM_PLAYS = Memo("told gm plays:", list[str])  # the seats that its holder knows a GM to play
ATLAS_WITH_REPORTS = Memo("atlas with reports:", bool)  # whether its holder asked for that
DELAYED_FOR = Memo("delayed for:", Delay)  # the last turn that waited for its holiday
SEAT_AT_RISK = Memo("seat at risk:", tuple[int, datetime])  # the turn and time of its last chance
LINK_SENT = Memo("link sent:", str)  # a hash of the last link to its atlas
DATING = Memo("dating:", Dating)
PRESS_CHARGED = Memo("press:", tuple[datetime, datetime])  # when last, and until when it is in debt
RESET_ORIGIN = Memo("reset origin:", str)  # what its pending reset password was derived from
WRONG_PASSWORDS = Memo("wrong passwords:", list[datetime])  # by GAME:PLAYER:LANE
EXTRA_GUESSES = Memo("extra guesses:", tuple[datetime, int])  # likewise; since when, and how many

# One for each topic of an alert.
BOUNCES = Memo("bounces:", list[Bounce])  # the latest last
ALARM = Memo("failing:", str)  # why
ALARM_UNTOLD = Memo("untold:", bool)  # the day's limit on alerts has kept it from the GM so far
TRIES = Memo("tries:", int)  # that hung or killed the process

# One for each file in a backup.
PACKED_FILE = Memo("file:", bytes)


def forget_game(store: Store, game: str) -> None:
    """Deletes all the memos about a game, including those about its seats and its alarms."""
    of_topics = tuple(memo.key for memo in (BOUNCES, ALARM, ALARM_UNTOLD, TRIES))
    for key in store.memos.keys():  # noqa: SIM118
        place = 2 if key.startswith(of_topics) else 1  # a topic's code comes before its game
        if key.split(":")[place : place + 1] == [game]:
            store.memos.forget(key)


def imap_cursors(site: SiteSettings) -> "Memo[Cursor]":
    """Returns the memo that records how far each folder of the mailbox has been fetched."""
    from pbem.mail.fetch import Cursor  # slow to import

    return Memo(f"cursor:{site.imap.user}@{site.imap.host}/", Cursor)
