"""Runs and their results, in one SQLite file that any number of processes can use at once.

docs/store.md describes the format.
"""

import json
import math
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError
from moapy.core.version import __version__
from moapy.evaluation.curve import Curve
from moapy.options.errors import TaskError
from moapy.tasks.task import Task, parse_task

FORMAT = 1
_CHUNK_CELLS = 100_000
_TABLES = (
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
)


class State(StrEnum):
    QUEUED = "queued"
    STARTING = "starting"
    COMPILING = "compiling"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    FAILED = "failed"


UNFINISHED = (State.QUEUED, State.STARTING, State.COMPILING, State.RUNNING, State.PAUSED)
RUN, PAUSE, CANCEL = "run", "pause", "cancel"
"""What a user wishes of a run. Whoever runs it makes the state follow."""
MOAPY, MOA, CURVE_FILE = "moapy", "moa", "file"
"""The engines. The task of the last is the path of a CSV file that MOA wrote."""


class Record(NamedTuple):
    id: int
    collection: str
    task: str
    engine: str
    family: str
    version: str
    created: float
    owner: str
    name: str
    hidden: bool
    state: str
    wish: str
    message: str
    done: int
    expected: int
    speed: float
    latest: str
    revision: int

    def parsed_task(self) -> Task | None:
        """None if only MOA knows the task, or the run is a file."""
        with suppress(TaskError):
            return None if self.engine == CURVE_FILE else parse_task(self.task)
        return None


def data_folder() -> Path:
    return Path(os.environ.get("MOAPY_DATA") or platformdirs.user_data_path("moapy", appauthor=False))


def default_store(folder: Path | None = None) -> Path:
    return (folder or data_folder()) / "runs.sqlite"


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._db = sqlite3.connect(path, timeout=30, isolation_level=None)
        try:
            self._prepare()
        except (sqlite3.DatabaseError, MoapyError) as error:
            self._db.close()
            raise MoapyError(f"cannot open the stored runs in {path}: {error}") from None

    def _prepare(self) -> None:
        if self._format() == 0:
            with self.transaction():
                if self._format() == 0:  # another process may have been first
                    for statement in (*_TABLES, f"PRAGMA user_version = {FORMAT}"):
                        self._db.execute(statement)
        if self._format() != FORMAT:
            raise MoapyError(f"they are in format {self._format()}, of a later moapy; this one reads format {FORMAT}")
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
            self._db.execute(f"PRAGMA {pragma}")

    def _format(self) -> int:
        return self._db.execute("PRAGMA user_version").fetchone()[0]

    def close(self) -> None:
        self._db.close()

    def leave_upkeep_to_others(self) -> None:
        """Never wait for the disk in this process."""
        self._db.execute("PRAGMA wal_autocheckpoint = 0")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def change_count(self) -> tuple[int, int]:
        """Return something that differs after any process has written."""
        return self._db.execute("PRAGMA data_version").fetchone()[0], self._db.total_changes

    def add(self, collection: str, task: str, engine: str, family: str, owner: str) -> int:
        cursor = self._db.execute(
            "INSERT INTO runs (collection, task, engine, family, version, created, owner) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (collection, _storable(task), engine, family, __version__, time.time(), owner),
        )
        return cursor.lastrowid or 0

    def update(self, run: int, **fields: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in fields if name in Record._fields)
        self._db.execute(f"UPDATE runs SET {assignments} WHERE id = ?", (*map(_storable, fields.values()), run))

    def end(self, run: int, state: State, message: str = "") -> None:
        """Record how a run ended, unless that is known already."""
        marks = ", ".join("?" * len(UNFINISHED))
        query = f"UPDATE runs SET state = ?, message = ? WHERE id = ? AND state IN ({marks})"
        self._db.execute(query, (state, _storable(message), run, *UNFINISHED))

    def delete(self, run: int) -> None:
        self._db.execute("DELETE FROM runs WHERE id = ?", (run,))

    def record(self, run: int) -> Record | None:
        return next(iter(self._records("id", run)), None)

    def records(self, collection: str) -> list[Record]:
        return self._records("collection", collection)

    def _records(self, key: str, value: object) -> list[Record]:
        query = f"SELECT {', '.join(Record._fields)} FROM runs WHERE {key} = ? ORDER BY id"
        return list(map(Record._make, self._db.execute(query, (value,))))

    def extend(self, run: int, series: str, names: Sequence[str], rows: Floats) -> None:
        step = max(1, _CHUNK_CELLS // len(names))
        for start in range(0, len(rows), step):
            cells = rows[start : start + step].astype("<f8").tobytes()
            query = "INSERT INTO chunks (run, series, names, cells) VALUES (?, ?, ?, ?)"
            self._db.execute(query, (run, series, json.dumps(list(names)), cells))
        self._touch(run)

    def note_latest(self, run: int, names: Sequence[str], row: Floats) -> None:
        latest = {name: value for name, value in zip(names, row.tolist(), strict=True) if math.isfinite(value)}
        self.update(run, latest=json.dumps(latest))

    def next_chunk(self, run: int, series: str, after: int) -> tuple[int, list[str], Floats] | None:
        """Return the first chunk of the series with a number above `after`: its number, its columns and its rows."""
        query = "SELECT id, names, cells FROM chunks WHERE run = ? AND series = ? AND id > ? ORDER BY id LIMIT 1"
        for number, names, cells in self._db.execute(query, (run, series, after)).fetchall():
            columns = json.loads(names)
            return number, columns, np.frombuffer(cells, "<f8").reshape(-1, len(columns))
        return None

    def curve(self, run: int, series: str) -> Curve:
        curve, number = Curve(), 0
        while chunk := self.next_chunk(run, series, number):
            number = chunk[0]
            curve.extend(*chunk[1:])
        return curve

    def set_report(self, run: int, kind: str, content: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO reports VALUES (?, ?, ?)", (run, kind, json.dumps(content)))
        self._touch(run)

    def report(self, run: int, kind: str) -> Any:
        rows = self._db.execute("SELECT content FROM reports WHERE run = ? AND kind = ?", (run, kind)).fetchall()
        return json.loads(rows[0][0]) if rows else None

    def _touch(self, run: int) -> None:
        self._db.execute("UPDATE runs SET revision = revision + 1 WHERE id = ?", (run,))


def _storable(value: Any) -> Any:
    """SQLite takes only valid text."""
    return value.encode("utf-8", "replace").decode() if type(value) is str else value


@contextmanager
def opened_store(path: Path) -> Iterator[Store]:
    try:
        with closing(Store(path)) as store:
            yield store
    except sqlite3.Error as error:
        raise MoapyError(f"cannot use the stored runs in {path}: {error}") from None
