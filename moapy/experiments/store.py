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
from moapy.experiments.store_file import FORMAT as FORMAT
from moapy.experiments.store_file import WAIT_SECONDS, checksum_of, connect, explained, is_busy
from moapy.options.errors import TaskError
from moapy.tasks.task import Task, parse_task

_CHUNK_CELLS = 100_000
DAMAGED = "its stored data is damaged"


class Damaged(MoapyError):
    """What is stored of a run differs from what was written."""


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
    code: str
    chunk_count: int

    def parsed_task(self) -> Task | None:
        """None if only MOA knows the task, or the run is a file."""
        with suppress(TaskError):
            return None if self.engine == CURVE_FILE else parse_task(self.task)
        return None


_COLUMNS = ", ".join(Record._fields)


def data_folder() -> Path:
    return Path(os.environ.get("MOAPY_DATA") or platformdirs.user_data_path("moapy", appauthor=False))


def default_store(folder: Path | None = None) -> Path:
    return (folder or data_folder()) / "runs.sqlite"


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            self._db = connect(path)
        except (sqlite3.DatabaseError, MoapyError) as error:
            cause = explained(error) if isinstance(error, sqlite3.Error) else error
            raise MoapyError(f"cannot open the stored runs in {path}: {cause}") from None

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """Inside another, it is a part of that one."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute(f"BEGIN {kind}")
        with self._db:
            yield

    def is_busy(self) -> bool:
        """Say whether reading would have to wait for another process's write to reach the disk."""
        self._db.execute("PRAGMA busy_timeout = 0")
        try:
            self.change_count()
        except sqlite3.Error as error:
            return is_busy(error)
        finally:
            self._db.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
        return False

    def change_count(self) -> tuple[int, int]:
        """Return something that differs after any process has written."""
        return self._db.execute("PRAGMA data_version").fetchone()[0], self._db.total_changes

    def add(self, collection: str, task: str, engine: str, family: str, owner: str, code: str = "") -> int:
        columns = "collection, task, engine, family, version, created, owner, code"
        query = f"INSERT INTO runs ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        values = collection, _storable(task), engine, family, __version__, time.time(), owner, code
        with self.transaction():
            run = self._db.execute(query, values).lastrowid or 0
            self._seal(run)
        return run

    def update(self, run: int, **fields: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in fields if name in Record._fields)
        self._change(run, assignments, *map(_storable, fields.values()))

    def end(self, run: int, state: State, message: str = "") -> None:
        """Record how a run ended, unless that is known already."""
        with self.transaction():
            if (record := self.record(run)) and record.state in UNFINISHED:
                self.update(run, state=state, message=message)

    def mark_damaged(self, run: int) -> None:
        self.update(run, state=State.FAILED, message=DAMAGED, latest="{}")

    def delete(self, run: int) -> None:
        self._db.execute("DELETE FROM runs WHERE id = ?", (run,))

    def record(self, run: int) -> Record | None:
        return next(iter(self._records("id", run)), None)

    def records(self, collection: str) -> list[Record]:
        return self._records("collection", collection)

    def _records(self, key: str, value: object) -> list[Record]:
        """One that is damaged comes as a failed run."""
        records = []
        for *fields, checksum in self._db.execute(
            f"SELECT {_COLUMNS}, checksum FROM runs WHERE {key} = ? ORDER BY id", (value,)
        ).fetchall():
            record = Record._make(fields)
            if checksum != checksum_of(*fields):
                record = record._replace(task=str(record.task), state=State.FAILED, message=DAMAGED, latest="{}")
            records.append(record)
        return records

    def extend(self, run: int, series: str, names: Sequence[str], rows: Floats) -> None:
        starts = range(0, len(rows), max(1, _CHUNK_CELLS // len(names)))
        with self.transaction():
            for start in starts:
                chunk = run, series, json.dumps(list(names)), rows[start : start + starts.step].astype("<f8").tobytes()
                query = "INSERT INTO chunks (run, series, names, cells, checksum) VALUES (?, ?, ?, ?, ?)"
                self._db.execute(query, (*chunk, checksum_of(*chunk)))
            self._change(run, "revision = revision + 1, chunk_count = chunk_count + ?", len(starts))

    def note_latest(self, run: int, names: Sequence[str], row: Floats) -> None:
        latest = {name: value for name, value in zip(names, row.tolist(), strict=True) if math.isfinite(value)}
        self.update(run, latest=json.dumps(latest))

    def next_chunk(self, run: int, series: str, after: int) -> tuple[int, list[str], Floats] | None:
        """Return the first chunk of the series with a number above `after`: its number, its columns and its rows."""
        query = (
            "SELECT id, names, cells, checksum FROM chunks WHERE run = ? AND series = ? AND id > ? ORDER BY id LIMIT 1"
        )
        for number, names, cells, checksum in self._db.execute(query, (run, series, after)).fetchall():
            self._require(checksum == checksum_of(run, series, names, cells), run)
            columns = json.loads(names)
            return number, columns, np.frombuffer(cells, "<f8").reshape(-1, len(columns))
        return None

    def require_all_chunks(self, run: int) -> None:
        """A damaged index hides a chunk, or files it under another series than its own."""
        query = """SELECT chunk_count = (
            SELECT count(*) FROM chunks AS indexed JOIN chunks USING (id)
            WHERE indexed.run = runs.id AND +chunks.series = +indexed.series
        ) FROM runs WHERE id = ?"""
        self._require(all(whole for (whole,) in self._db.execute(query, (run,)).fetchall()), run)

    def curve(self, run: int, series: str) -> Curve:
        curve, number = Curve(), 0
        with self.transaction("DEFERRED"):
            self.require_all_chunks(run)
            while chunk := self.next_chunk(run, series, number):
                number = chunk[0]
                curve.extend(*chunk[1:])
        return curve

    def set_report(self, run: int, kind: str, content: object) -> None:
        report = run, kind, json.dumps(content)
        with self.transaction():
            self._db.execute("INSERT OR REPLACE INTO reports VALUES (?, ?, ?, ?)", (*report, checksum_of(*report)))
            self._change(run, "revision = revision + 1")

    def report(self, run: int, kind: str) -> Any:
        query = "SELECT content, checksum FROM reports WHERE run = ? AND kind = ?"
        for content, checksum in self._db.execute(query, (run, kind)).fetchall():
            self._require(checksum == checksum_of(run, kind, content), run)
            return json.loads(content)
        return None

    def _require(self, whole: bool, run: int) -> None:
        if not whole:
            raise Damaged(f"run {run} in {self.path}: {DAMAGED}")

    def _change(self, run: int, assignments: str, *values: object) -> None:
        """A record that was damaged gets no new checksum, which would hide that."""
        with self.transaction():
            was_whole = (record := self.record(run)) and record.message != DAMAGED
            self._db.execute(f"UPDATE runs SET {assignments} WHERE id = ?", (*values, run))
            if was_whole:
                self._seal(run)

    def _seal(self, run: int) -> None:
        self._db.execute(f"UPDATE runs SET checksum = checksum_of({_COLUMNS}) WHERE id = ?", (run,))


def _storable(value: Any) -> Any:
    """SQLite takes only valid text."""
    return value.encode("utf-8", "replace").decode() if type(value) is str else value


@contextmanager
def opened_store(path: Path) -> Iterator[Store]:
    try:
        with closing(Store(path)) as store:
            yield store
    except sqlite3.Error as error:
        raise MoapyError(f"cannot use the stored runs in {path}: {explained(error)}") from None
