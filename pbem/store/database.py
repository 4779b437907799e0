"""The SQLite connection: transactions, and converting between rows and records."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_origin, get_type_hints

import msgspec
from msgspec import Struct, structs

from pbem.core.errors import PbemError

R = TypeVar("R", bound=Struct)

_KEPT_AS_JSON = (list, tuple, dict, Struct)
_KEPT_AS_THEY_ARE = (str, int, bytes)
_SIGNS_OF_DAMAGE = ("no such table", "no such column")
_MOST_QUOTED = 100


class StoreError(PbemError):
    """An error that affects the whole database file or the disk, not just one message or game."""


class DamagedRow(Exception):
    """Raised when one stored row cannot be decoded.

    It is not a PbemError, so that its text is never mailed to a player.
    """


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._keys: dict[str, tuple[str, ...]] = {}
        with self._plain_errors():
            self._connection = sqlite3.connect(path, isolation_level=None, timeout=30)
        # Dropped mail may have held a password, so it is overwritten.
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            self.run(f"PRAGMA {pragma}")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            if str(error).startswith("Could not decode"):  # the rest would quote the row's secrets
                raise DamagedRow(self._damaged(str(error).partition(" with text")[0])) from None
            if str(error).startswith(_SIGNS_OF_DAMAGE):
                raise StoreError(self._damaged(str(error))) from error
            raise StoreError(
                f"Cannot use {self.path}: {error}. Check the free space on its disk and that it "
                "is yours to write; nothing that was saved is lost."
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise
            raise StoreError(self._damaged(str(error))) from error

    def _damaged(self, how: str) -> str:
        return f"{self.path} is damaged: {how}. Restore a backup."

    @contextmanager
    def decoding(self, what: str) -> Iterator[None]:
        """Wraps code that decodes stored values, and turns its failures into DamagedRow."""
        try:
            yield
        except (ValueError, TypeError, LookupError, zlib.error) as error:
            why = str(error)[:_MOST_QUOTED]
            raise DamagedRow(self._damaged(f"{what} cannot be read ({why})")) from error

    def check_pages(self) -> None:
        if (verdict := self.column("PRAGMA integrity_check(1)")[0]) != "ok":
            raise StoreError(self._damaged(verdict.splitlines()[-1]))

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A context manager that commits its block, or rolls it back on an exception.

        A nested transaction is committed only when the outer one is.
        """
        nested = self.in_transaction
        self.run("SAVEPOINT part" if nested else "BEGIN IMMEDIATE")
        try:
            yield
            self.run("RELEASE part" if nested else "COMMIT")
        except BaseException:
            if self.in_transaction:  # SQLite rolls back by itself on a full disk
                for statement in ("ROLLBACK TO part", "RELEASE part") if nested else ("ROLLBACK",):
                    self.run(statement)
            raise

    def roll_back(self) -> None:
        """Undoes the open transaction, if there is one.

        Use this to clean up after a job is interrupted.
        """
        if self.in_transaction:
            self.run("ROLLBACK")

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        with self._plain_errors():
            return self._connection.execute(sql, list(map(_to_column, values)))

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._plain_errors():
            return self.run(sql, *values).fetchall()

    def times(self, sql: str, *values: object) -> list[datetime]:
        found = self.column(sql, *values)
        with self.decoding("a time"):
            return list(map(datetime.fromisoformat, found))

    def select(self, kind: type[R], source: str, *values: object) -> list[R]:
        """Runs a SELECT, and returns the rows as `kind` records. `source` is the SQL after FROM."""
        names, as_json = kind.__struct_fields__, _json_fields(kind)
        rows = self.rows(f"SELECT {_columns(names)} FROM {source}", *values)
        records = [dict(zip(names, row, strict=True)) for row in rows]
        with self.decoding(f"a row of {source.partition(' ')[0]}"):
            for record in records:
                record.update({name: msgspec.json.decode(record[name]) for name in as_json})
            return [msgspec.convert(record, kind, strict=False) for record in records]

    def first(self, kind: type[R], source: str, *values: object) -> R | None:
        return next(iter(self.select(kind, f"{source} LIMIT 1", *values)), None)

    def save(self, table: str, record: Struct, **more: object) -> int:
        """Inserts the record, or updates the row that has the same key.

        A record whose `id` is 0 gets a new id, which is returned.
        """
        row = structs.asdict(record) | more
        if row.get("id") == 0:
            del row["id"]
        cursor = self.run(_upsert(table, tuple(row), self._key_of(table)), *row.values())
        return cursor.lastrowid or 0

    def _key_of(self, table: str) -> tuple[str, ...]:
        if table not in self._keys:
            sql = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
            self._keys[table] = tuple(self.column(sql, table))
        return self._keys[table]

    def copy_to(self, path: Path) -> None:
        """Makes a consistent copy of the database in one file, even while it is in use."""
        try:
            path.touch(0o600)
            with closing(sqlite3.connect(path)) as copy:
                self._connection.backup(copy)
        except (OSError, sqlite3.Error) as error:
            why = error.strerror if isinstance(error, OSError) else error
            raise StoreError(f"Cannot write {path}: {why}. Check the folder and disk.") from None


class Queries:
    """The base of each class that reads and writes one table."""

    def __init__(self, db: Database) -> None:
        self.db = db


@cache
def _columns(names: tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)


@cache
def _upsert(table: str, names: tuple[str, ...], key: tuple[str, ...]) -> str:
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in names)
    # SQLite before 3.35 must be told which conflict is meant.
    update = f"ON CONFLICT ({_columns(key)}) DO UPDATE SET {changes}" if key else ""
    marks = ", ".join("?" * len(names))
    return f"INSERT INTO {table} ({_columns(names)}) VALUES ({marks}) {update}"


def _to_column(value: object) -> object:
    if value is None or isinstance(value, _KEPT_AS_THEY_ARE):
        return value
    if isinstance(value, datetime):  # one spelling, so that SQL can compare times as text
        return value.astimezone(UTC).isoformat(timespec="seconds")
    if isinstance(value, _KEPT_AS_JSON):
        return msgspec.json.encode(value).decode()
    return value


@cache
def _json_fields(kind: type[Struct]) -> list[str]:
    classes = {name: get_origin(hint) or hint for name, hint in get_type_hints(kind).items()}
    return [n for n, c in classes.items() if isinstance(c, type) and issubclass(c, _KEPT_AS_JSON)]
