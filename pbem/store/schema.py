"""The database's tables, and the migrations from older formats."""

import re
import secrets
from collections.abc import Callable

from pbem.core.errors import PbemError
from pbem.store.database import Database

_FORMAT_1 = """
CREATE TABLE games (
    name TEXT PRIMARY KEY,
    ruleset TEXT NOT NULL,
    seed BLOB NOT NULL,
    phase TEXT NOT NULL,
    turn INTEGER NOT NULL,
    attempt INTEGER NOT NULL,
    opened TEXT,
    deadline TEXT,
    times_held INTEGER NOT NULL,
    paused INTEGER NOT NULL
);
CREATE TABLE players (
    game TEXT NOT NULL REFERENCES games,
    handle TEXT NOT NULL,
    seat TEXT NOT NULL,
    addresses TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    bot TEXT NOT NULL,
    away_until TEXT,
    hours_put_off REAL NOT NULL,
    reset_hash TEXT NOT NULL,
    vacant INTEGER NOT NULL,
    joined INTEGER NOT NULL,
    excused INTEGER NOT NULL,
    PRIMARY KEY (game, handle)
);
CREATE TABLE filings (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games,
    turn INTEGER NOT NULL,
    player TEXT NOT NULL,
    amends INTEGER NOT NULL,
    lines TEXT NOT NULL,
    mistakes INTEGER NOT NULL,
    written TEXT NOT NULL,
    arrived TEXT NOT NULL
);
CREATE INDEX filings_by_turn ON filings (game, turn, player);
CREATE TABLE intents (
    game TEXT NOT NULL REFERENCES games,
    turn INTEGER NOT NULL,
    player TEXT NOT NULL,
    vote TEXT NOT NULL,
    voted TEXT,
    waits TEXT,
    has_bad_lines INTEGER NOT NULL,
    changed TEXT,
    PRIMARY KEY (game, turn, player)
);
CREATE TABLE articles (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games,
    turn INTEGER NOT NULL,
    author TEXT NOT NULL,
    anonymous INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX articles_by_turn ON articles (game, turn);
CREATE TABLE confirmations (
    code TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    game TEXT NOT NULL REFERENCES games,
    player TEXT NOT NULL,
    wish TEXT NOT NULL,
    expires TEXT NOT NULL
);
CREATE TABLE waiting_lists (game TEXT NOT NULL REFERENCES games, address TEXT NOT NULL);
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games,
    turn INTEGER NOT NULL,
    kind TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    undone INTEGER NOT NULL,
    reopened INTEGER NOT NULL,
    rerun INTEGER NOT NULL,
    made TEXT NOT NULL,
    deadline TEXT,
    release TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    format INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    seats TEXT NOT NULL,
    bots TEXT NOT NULL,
    notes TEXT NOT NULL,
    repeating TEXT NOT NULL,
    orders TEXT NOT NULL,
    changes TEXT NOT NULL,
    snapshot BLOB NOT NULL
);
CREATE INDEX history_by_turn ON history (game, turn);
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'waiting',
    tries INTEGER NOT NULL DEFAULT 0,
    arrived TEXT NOT NULL,
    size INTEGER NOT NULL,
    spam INTEGER NOT NULL,
    raw BLOB NOT NULL
);
CREATE INDEX inbox_waiting ON inbox (arrived) WHERE state = 'waiting';
CREATE TABLE fingerprints (fingerprint TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    recipient TEXT NOT NULL,
    message_id TEXT NOT NULL,
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    turn INTEGER,
    entry INTEGER REFERENCES history,
    subject TEXT NOT NULL,
    text TEXT NOT NULL,
    thread TEXT NOT NULL,
    allowance TEXT NOT NULL,
    state TEXT NOT NULL,
    due TEXT NOT NULL,
    tries INTEGER NOT NULL,
    first_tried TEXT,
    sent TEXT
);
CREATE INDEX outbox_waiting ON outbox (game) WHERE state = 'waiting';
CREATE INDEX outbox_by_allowance ON outbox (allowance, due);
CREATE INDEX outbox_by_sent ON outbox (sent);
CREATE TABLE memos (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
"""


def _create_tables(db: Database) -> None:
    for statement in _FORMAT_1.split(";"):
        db.run(statement)


# Format 1 stored alarms under these titles. Format 2 stores them by code.
_TITLES_IN_FORMAT_1 = {
    "tick_clock": "The tick cannot check clock",
    "tick_settings": "The tick cannot check game settings",
    "tick_templates": "The tick cannot check site templates",
    "tick_fetch": "The tick cannot take mail",
    "tick_start": "The tick cannot start full games",
    "tick_remind": "The tick cannot send reminders",
    "tick_turns": "The tick cannot run due turns",
    "tick_send": "The tick cannot send waiting",
    "cannot_fetch": "The mailbox cannot be read, so no turn falls due",
    "cannot_send": "Mail cannot be sent",
    "cannot_start": "{game}: it is full, but cannot start",
    "cannot_remind": "{game}: no reminders can be sent",
    "cannot_check_orders": "{game}: orders are being filed unchecked",
    "cannot_run_turn": "{game}: the turn cannot run",
    "cannot_print_gazette": "{game}: the gazette cannot be printed",
    "settings_broken": "{game}: no turn can run until game.toml is mended",
    "bot_broken": "{game}: the bot for {player} gives no orders",
    "plain_report": "{game}: the report of {player} goes as plain text only",
}


def _topic_for(title: str) -> str | None:
    """Converts an alarm's title (database format 1) to its key (format 2)."""
    parts = {part: rf"(?P<{part}>\S*)" for part in ("game", "player", "detail")}
    for code, pattern in _TITLES_IN_FORMAT_1.items():
        if match := re.fullmatch(pattern.format(**parts), title):
            # The key is CODE:GAME:PLAYER:DETAIL.
            return ":".join([code, *(match.groupdict().get(part, "") for part in parts)])
    return None


# Format 1 did not record whose a message was. Orders are matched by their time of arrival, and
# other mail that bears a player's address is kept for a year.
_INBOX_IN_FORMAT_2 = """
CREATE TABLE inbox_seats (
    message INTEGER NOT NULL REFERENCES inbox,
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    turn INTEGER NOT NULL,
    PRIMARY KEY (message, game, player, turn)
) WITHOUT ROWID;
CREATE TABLE throttled_blocks (
    id INTEGER PRIMARY KEY,
    message INTEGER NOT NULL REFERENCES inbox,
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    lane TEXT NOT NULL,
    directive TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    block TEXT NOT NULL
);
CREATE INDEX throttled_by_message ON throttled_blocks (message);
ALTER TABLE inbox ADD COLUMN kept_until TEXT;
CREATE INDEX inbox_by_kept_until ON inbox (kept_until) WHERE kept_until IS NOT NULL;
CREATE TEMP TABLE bearing AS
    SELECT DISTINCT inbox.id AS message, arrived, game, handle
    FROM (SELECT id, arrived, lower(CAST(substr(raw, 1, 20000) AS TEXT)) AS head
    FROM inbox LIMIT -1) AS inbox CROSS JOIN addresses WHERE instr(head, address);
INSERT OR IGNORE INTO inbox_seats
    SELECT message, filings.game, player, turn FROM bearing JOIN filings
    ON filings.arrived = bearing.arrived AND filings.game = bearing.game AND player = handle;
UPDATE inbox SET kept_until = strftime('%Y-%m-%dT%H:%M:%S+00:00', arrived, CASE
    WHEN id IN (SELECT message FROM bearing)
    OR arrived IN (SELECT arrived FROM filings) THEN '+1 year' ELSE '+30 days' END);
DROP TABLE bearing;
DROP TABLE addresses
"""


def _add_inbox_tables(db: Database) -> None:
    db.run("CREATE TEMP TABLE addresses (game, handle, address)")
    for game, handle, listed in db.rows(
        "SELECT game, handle, CAST(addresses AS BLOB) FROM players"
    ):
        for address in re.findall(r'"([^"]+)"', (listed or b"").decode(errors="replace")):
            db.run("INSERT INTO addresses VALUES (?, ?, ?)", game, handle, address.lower())
    for statement in _INBOX_IN_FORMAT_2.split(";"):
        db.run(statement)


_GMS_IN_FORMAT_2 = """
CREATE TABLE gms (
    game TEXT NOT NULL REFERENCES games,
    address TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    PRIMARY KEY (game, address)
);
CREATE TABLE held_commands (
    code TEXT PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games,
    address TEXT NOT NULL,
    commands TEXT NOT NULL,
    stamp TEXT NOT NULL,
    expires TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    thread TEXT NOT NULL
);
ALTER TABLE history ADD COLUMN corrected TEXT NOT NULL DEFAULT '[]';
ALTER TABLE outbox ADD COLUMN during INTEGER
"""


def _to_format_2(db: Database) -> None:
    _add_inbox_tables(db)
    for statement in _GMS_IN_FORMAT_2.split(";"):
        db.run(statement)
    db.run("INSERT INTO memos VALUES ('site secret', ?)", f'"{secrets.token_hex(32)}"')
    db.run("ALTER TABLE players ADD COLUMN away_from TEXT")
    for column in ("why", "blame"):
        db.run(f"ALTER TABLE outbox ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    db.run(
        "CREATE INDEX outbox_unsent ON outbox (recipient) "
        "WHERE state NOT IN ('sent', 'refused', 'withdrawn')"
    )
    db.run("CREATE INDEX outbox_by_message_id ON outbox (message_id)")
    db.run(
        "CREATE TABLE letters (id INTEGER PRIMARY KEY, game TEXT NOT NULL REFERENCES games, "
        "author TEXT NOT NULL, addressed_to TEXT NOT NULL, readers TEXT NOT NULL, "
        "text TEXT NOT NULL)"
    )
    db.run("DELETE FROM memos WHERE key GLOB 'told:*'")  # daily alerts, which are alarms now
    for key in db.column("SELECT key FROM memos WHERE key GLOB 'failing:*'"):
        prefix, _, title = key.partition(":")
        if topic := _topic_for(title):
            db.run("UPDATE memos SET key = ? WHERE key = ?", f"{prefix}:{topic}", key)
        else:  # nothing could ever clear it, and trouble that lasts is raised again
            db.run("DELETE FROM memos WHERE key = ?", key)


# Each takes a database one format further. A released one is never edited: add another.
MIGRATIONS: tuple[Callable[[Database], None], ...] = (_create_tables, _to_format_2)


def format_of(db: Database) -> int:
    version: int = db.column("PRAGMA user_version")[0]
    return version


def is_current(db: Database) -> bool:
    found = format_of(db)
    if found > len(MIGRATIONS):
        raise PbemError(
            f"{db.path} is in format {found}, and this pbem reads only up to format "
            f"{len(MIGRATIONS)}. Upgrade pbem."
        )
    return found == len(MIGRATIONS)


def migrate(db: Database) -> None:
    """Creates the tables in a new database, or backs up and upgrades an old database.

    The caller must hold the site's lock.
    """
    if is_current(db):
        return
    found = format_of(db)
    if found:
        db.copy_to(db.path.with_name(f"{db.path.name}.format-{found}"))
    db.run("PRAGMA journal_mode = WAL")  # readers need not wait for a tick
    with db.transaction():
        for migration in MIGRATIONS[found:]:
            migration(db)
        db.run(f"PRAGMA user_version = {len(MIGRATIONS)}")
