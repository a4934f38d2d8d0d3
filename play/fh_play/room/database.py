"""The SQLite file in which a server keeps everything: its schema, and transactions on it."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fh_play.errors import Busy, StorageError

FILE_NAME = "table.sqlite"
LOCK_PATIENCE = 10  # seconds

_VERSION_1 = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE visitors (id TEXT PRIMARY KEY, name TEXT)",
    """CREATE TABLE stars (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        venue INTEGER NOT NULL,
        stars INTEGER NOT NULL,
        PRIMARY KEY (visitor, venue)
    )""",
    """CREATE TABLE matches (
        id TEXT PRIMARY KEY,
        state TEXT NOT NULL CHECK (state IN ('open', 'finished', 'practice', 'damaged')),
        written_at REAL NOT NULL,
        saved BLOB NOT NULL
    )""",
    """CREATE TABLE seats (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        PRIMARY KEY (visitor, match)
    )""",
    "CREATE INDEX seats_by_match ON seats (match)",
    """CREATE TABLE pages (
        visitor TEXT NOT NULL REFERENCES visitors ON DELETE CASCADE,
        match TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('sound', 'damaged')),
        written_at REAL NOT NULL,
        saved BLOB NOT NULL,
        PRIMARY KEY (visitor, match)
    )""",
    """CREATE TABLE participants (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        visitor TEXT NOT NULL UNIQUE REFERENCES visitors ON DELETE CASCADE,
        sequence INTEGER NOT NULL,
        consented_at REAL NOT NULL
    )""",
    """CREATE TABLE sittings (
        participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        number INTEGER NOT NULL,
        match TEXT NOT NULL UNIQUE REFERENCES matches ON DELETE CASCADE,
        is_rated INTEGER NOT NULL DEFAULT 0,
        rating INTEGER,
        PRIMARY KEY (participant, number)
    )""",
    """CREATE TABLE decisions (
        match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        hand INTEGER NOT NULL,
        move INTEGER NOT NULL,
        server_seconds REAL NOT NULL,
        page_seconds REAL,
        PRIMARY KEY (match, hand, move)
    )""",
)
_MIGRATIONS = (_VERSION_1,)
"""The statements that lead to each version of the schema from the one before. A released entry never changes."""

SCHEMA_VERSION = len(_MIGRATIONS)


class Database:
    """One connection to the file in a folder, which threads take in turns. Other processes may share the file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        self._on_commit: list[Callable[[], object]] = []
        folder.mkdir(parents=True, exist_ok=True)
        self.path.touch(0o600)  # It holds hidden cards and people's names.
        with self._explaining_errors():
            self._connection = sqlite3.connect(self.path, LOCK_PATIENCE, isolation_level=None, check_same_thread=False)
            self._version()
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.execute("PRAGMA synchronous = NORMAL")  # `flush` does the rest.
            self._connection.execute("PRAGMA foreign_keys = ON")
            self._connection.execute("PRAGMA secure_delete = ON")
        with self.transaction():
            self._migrate()

    def run(self, statement: str, *values: object) -> list[Any]:
        """Run one statement, and return its rows. Outside a transaction, it is one of its own."""
        with self._lock, self._explaining_errors():
            return self._connection.execute(statement, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """Return the first value of a query's first row, or None if it has no rows."""
        rows = self.run(query, *values)
        return rows[0][0] if rows else None

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Make a block's changes all together or not at all, with other threads and processes kept out meanwhile.

        Once it ends they survive the death of the process, and after `flush` a power cut too. Inside another
        transaction, the block is simply a part of that one.
        """
        with self._lock, self._explaining_errors():
            if self._connection.in_transaction:
                yield
                return
            self.run("BEGIN IMMEDIATE")
            self._on_commit = []
            try:
                yield
                self.run("COMMIT")
            finally:
                self._connection.rollback()  # After a commit, this does nothing.
            for call in self._on_commit:
                call()

    def on_commit(self, call: Callable[[], object]) -> None:
        """Have a quick function called if the present transaction commits, before any other transaction begins."""
        self._on_commit.append(call)

    def flush(self) -> None:
        """Wait until all that has been committed is on the disk. If a commit did this, every table would wait too."""
        with self.path.with_name(f"{FILE_NAME}-wal").open("r+b") as log:
            os.fsync(log.fileno())

    def size(self) -> int:
        """Return how many of the file's bytes are in use."""
        pages = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return pages * self.value("PRAGMA page_size")

    def scrub(self) -> None:
        """Empty SQLite's log of changes, which still holds copies of what has just been deleted."""
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Close the file. Any later use raises `StorageError`."""
        with self._lock:
            self._connection.close()

    def _version(self) -> int:
        version = self.value("PRAGMA user_version")
        if version > SCHEMA_VERSION:
            raise StorageError(f"{self.path} is of version {version}, and this fh-env reads up to {SCHEMA_VERSION}")
        return version

    def _migrate(self) -> None:
        for statements in _MIGRATIONS[self._version() :]:
            for statement in statements:
                self.run(statement)
        self.run(f"PRAGMA user_version = {SCHEMA_VERSION}")

    @contextlib.contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
                raise Busy("another program will not let go of the table's database") from error
            raise StorageError(f"nothing has changed, as {self.path} cannot be used: {error}") from error
