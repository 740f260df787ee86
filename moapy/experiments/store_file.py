"""The store's SQLite file: opening it, its tables, and the steps from each format to the next."""

import random
import sqlite3
import time
import zlib
from contextlib import closing
from pathlib import Path

from moapy.core.errors import MoapyError

WAIT_SECONDS = 30
_STEPS = (
    (
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            collection TEXT NOT NULL, task TEXT NOT NULL, engine TEXT NOT NULL, family TEXT NOT NULL,
            version TEXT NOT NULL, created REAL NOT NULL, owner TEXT NOT NULL,
            name TEXT NOT NULL DEFAULT '', hidden INTEGER NOT NULL DEFAULT 0,
            state TEXT NOT NULL DEFAULT 'queued', wish TEXT NOT NULL DEFAULT 'run', message TEXT NOT NULL DEFAULT '',
            done INTEGER NOT NULL DEFAULT 0, expected INTEGER NOT NULL DEFAULT 0, speed REAL NOT NULL DEFAULT 0,
            latest TEXT NOT NULL DEFAULT '{}', revision INTEGER NOT NULL DEFAULT 0
        )""",
        "CREATE INDEX runs_by_collection ON runs (collection)",
        """CREATE TABLE chunks (
            id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            series TEXT NOT NULL, names TEXT NOT NULL, cells BLOB NOT NULL
        )""",
        "CREATE INDEX chunks_by_run ON chunks (run, series)",
        """CREATE TABLE reports (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, kind TEXT NOT NULL, content TEXT NOT NULL,
            PRIMARY KEY (run, kind)
        )""",
    ),
    (
        "ALTER TABLE runs ADD code TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE runs ADD chunk_count INTEGER NOT NULL DEFAULT 0",
        *(f"ALTER TABLE {table} ADD checksum INTEGER NOT NULL DEFAULT 0" for table in ("runs", "chunks", "reports")),
        "UPDATE runs SET chunk_count = (SELECT count(*) FROM chunks WHERE run = runs.id)",
        """UPDATE runs SET checksum = checksum_of(
            id, collection, task, engine, family, version, created, owner, name, hidden, state, wish, message,
            done, expected, speed, latest, revision, code, chunk_count
        )""",
        "UPDATE chunks SET checksum = checksum_of(run, series, names, cells)",
        "UPDATE reports SET checksum = checksum_of(run, kind, content)",
    ),
)
FORMAT = len(_STEPS)


def checksum_of(*values: object) -> int:
    checksum = 0
    for value in values:
        checksum = zlib.crc32(value if isinstance(value, bytes) else f"{value}\0".encode(), checksum)
    return checksum


def connect(path: Path) -> sqlite3.Connection:
    """Open the file, and make it or bring it up to the present format."""
    _leave_write_ahead_mode(path)
    database = sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)
    try:
        database.text_factory = lambda text: text.decode(errors="replace")  # damaged text is for its checksum to find
        database.create_function("checksum_of", -1, checksum_of)
        database.execute("PRAGMA foreign_keys = ON")
        if _format(database) < FORMAT:
            database.execute("BEGIN IMMEDIATE")
            with database:
                for step in _STEPS[_format(database) :]:  # another process may have been first
                    for statement in step:
                        database.execute(statement)
                database.execute(f"PRAGMA user_version = {FORMAT}")
    except BaseException:
        database.close()
        raise
    return database


def is_busy(error: sqlite3.Error) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def explained(error: sqlite3.Error) -> str:
    if _code(error) == sqlite3.SQLITE_CORRUPT:
        return f"the file is damaged ({error}). Move it away, and moapy starts a new one"
    return f"{error}: another program is using it" if is_busy(error) else str(error)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _format(database: sqlite3.Connection) -> int:
    number, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
    ).fetchone()
    if number > FORMAT:
        raise MoapyError(f"they are in format {number}, of a later moapy; this one reads formats up to {FORMAT}")
    if number < 0 or (tables and not number):
        raise MoapyError("it is a database of another program")
    return number


def _leave_write_ahead_mode(path: Path) -> None:
    """That mode, which format 1 used, shares memory through a file, and so fails on a network folder.

    Only a connection that holds its locks from the start can do without that file. It cannot wait for others,
    who may be waiting for it.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
                database.execute("PRAGMA locking_mode = EXCLUSIVE")
                _format(database)
                database.execute("PRAGMA journal_mode = DELETE")
                return
        except sqlite3.OperationalError as error:
            if not is_busy(error) or time.monotonic() > deadline:
                raise
        time.sleep(random.uniform(0.001, 0.03))
