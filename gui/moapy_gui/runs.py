"""The stored runs, as the window sees them. Runs write to the store, and every window reads it."""

import json
import sqlite3
import time
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from moapy.core.arrays import Floats
from moapy.evaluation.curve import Curve
from moapy.experiments.drifts import change_column, detections
from moapy.experiments.store import DAMAGED, MOAPY, UNFINISHED, Damaged, Record, Store
from moapy.experiments.store_file import explained
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.monitor import CURVE, OVERALL, WINDOW
from moapy.tasks.prequential import TestThenTrain
from moapy.tasks.task import Task
from moapy_gui.run_names import names_for

COLLECTION = "app"
WINDOW_PANE, OVERALL_PANE = "Window", "Overall"
_POLL_MILLISECONDS = 200
_BUSY_MILLISECONDS = 5
_LOADING_SECONDS = 0.008


class Rows:
    """What has been loaded of one series: the instance counts, the changes and one column, or with none named, all."""

    def __init__(self, series: str, column: str, names: Sequence[str]) -> None:
        self.series, self.column, self.curve = series, column, Curve()
        self.names = list(names)
        """Of every column that the series has."""
        self._last_chunk, self._revision = 0, -1
        self._detected = 0, np.empty(0)

    def detections(self) -> Floats:
        if self._detected[0] != len(self.curve):
            self._detected = len(self.curve), detections(self.curve, self.series)
        return self._detected[1]

    def load_more(self, store: Store, record: Record) -> bool:
        """Load one more chunk, and say whether there was one."""
        if self._revision == record.revision or record.message == DAMAGED:
            return False
        if not (chunk := store.next_chunk(record.id, self.series, self._last_chunk)):
            self._revision = record.revision
            if record.state not in UNFINISHED:
                store.require_all_chunks(record.id)
            return False
        self._last_chunk, names, cells = chunk
        self.names += [name for name in names if name not in self.names]
        changes = change_column(names)
        kept = [i for i, name in enumerate(names) if not i or self.column in ("", name) or name == changes]
        self.curve.extend([names[i] for i in kept], cells[:, kept])
        return True


class Run:
    def __init__(self, record: Record) -> None:
        self.record, self.name, self.style = record, "", 0
        self._rows: dict[tuple[str, bool], Rows] = {}

    @cached_property
    def task(self) -> Task | None:
        return self.record.parsed_task()

    @cached_property
    def series(self) -> dict[str, str]:
        """What is drawn in each pane."""
        if not isinstance(self.task, TestThenTrain):
            return {WINDOW_PANE: CURVE}
        if self.record.engine == MOAPY and self.task.evaluator.counterpart():
            return {WINDOW_PANE: WINDOW, OVERALL_PANE: OVERALL}
        pane, preview = (OVERALL_PANE, OVERALL) if self.task.evaluator.overall else (WINDOW_PANE, WINDOW)
        return {pane: preview if self.record.engine == MOAPY else CURVE}

    @cached_property
    def headline(self) -> str:
        return self.task.headline_column() if isinstance(self.task, EvaluationTask) else ""

    @property
    def active(self) -> bool:
        return self.record.state in UNFINISHED

    @property
    def scores(self) -> dict[str, float]:
        return json.loads(self.record.latest)

    def rows(self, series: str, column: str = "") -> Rows:
        """Asking for another column lets go of the last one's rows."""
        rows = self._rows.get((series, bool(column)))
        if rows is None or rows.column != column:
            rows = self._rows[series, bool(column)] = Rows(series, column, rows.names if rows else ())
        return rows


class Runs(QObject):
    """Only the curves that are on show get loaded, and a little at a time."""

    records_changed = Signal()
    curves_changed = Signal()
    unreadable = Signal(str)

    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self.store, self.family, self.column = store, "", ""
        self.by_id: dict[int, Run] = {}
        self.inspected: Run | None = None
        """The run whose own curve is wanted as well."""
        self.loading = False
        self._change_count: object = None
        self._named_as: object = None
        self._drawn: list[Run] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)

    def listed(self) -> list[Run]:
        return [run for run in self.by_id.values() if run.record.family == self.family]

    def shown(self) -> list[Run]:
        return [run for run in self.listed() if not run.record.hidden]

    def show_family(self, family: str) -> None:
        self.family, self._change_count = family, None
        self.refresh()

    def show_column(self, column: str) -> None:
        if column != self.column:
            self.column, self.loading = column, True
            self._timer.start(0)

    def update(self, runs: list[Run], **fields: object) -> None:
        with self.store.transaction():
            for run in runs:
                self.store.update(run.record.id, **fields)
        self.refresh()

    def delete(self, runs: list[Run]) -> None:
        with self.store.transaction():
            for run in runs:
                self.store.delete(run.record.id)
        self.refresh()

    def refresh(self) -> None:
        try:
            self._refresh()
        except sqlite3.DatabaseError as error:
            self.unreadable.emit(f"cannot read the stored runs in {self.store.path}: {explained(error)}")
            self._timer.start(_POLL_MILLISECONDS)

    def _poll(self) -> None:
        """The window does not wait while a run's rows go to the disk."""
        self._timer.start(_BUSY_MILLISECONDS) if self.store.is_busy() else self.refresh()

    def _refresh(self) -> None:
        if (change_count := self.store.change_count()) != self._change_count:
            self._change_count = change_count
            self._read_records()
        was_loading, (loaded, self.loading) = self.loading, self._load_curves()
        if loaded or was_loading:
            self.curves_changed.emit()
        self._timer.start(0 if self.loading else _POLL_MILLISECONDS)

    def close(self) -> None:
        self._timer.stop()

    def _read_records(self) -> None:
        known, self.by_id = self.by_id, {}
        for record in self.store.records(COLLECTION):
            run = self.by_id[record.id] = known.get(record.id) or Run(record)
            run.record = record
        self._name_and_style()
        self.records_changed.emit()

    def _name_and_style(self) -> None:
        listed, shown = self.listed(), self.shown()
        if (naming := [(run.record.id, run.record.hidden, run.record.name) for run in listed]) == self._named_as:
            return
        self._named_as = naming
        for group in ([run for run in listed if run.record.hidden], shown):
            for run, name in zip(group, names_for([(run.record, run.task) for run in group]), strict=True):
                run.name = name
        taken = {run.style for run in shown if run in self._drawn}
        free = (style for style in count() if style not in taken)
        for run in shown:
            run.style = run.style if run in self._drawn else next(free)
        self._drawn = shown
        self.curves_changed.emit()

    def _load_curves(self) -> tuple[bool, bool]:
        """Say whether anything was loaded, and whether more is waiting."""
        wanted = [(run, run.rows(series, self.column)) for run in self.shown() for series in run.series.values()]
        wanted += [(self.inspected, self.inspected.rows(CURVE))] if self.inspected else []
        deadline, loaded, in_time = time.perf_counter() + _LOADING_SECONDS, False, True
        for run, rows in wanted:
            try:
                while in_time and rows.load_more(self.store, run.record):
                    loaded, in_time = True, time.perf_counter() < deadline
            except Damaged:
                self.store.mark_damaged(run.record.id)
        return loaded, not in_time
