"""What each cell of the list of runs says."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPalette

from moapy.evaluation.classification import ACCURACY
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR
from moapy.experiments.semi_supervised import error_reduction, percent_accepted, reference_of
from moapy.experiments.store import CURVE_FILE, PAUSE, State
from moapy.experiments.styles import count_text, duration_text
from moapy_gui.runs import Run, Runs
from moapy_gui.tables import LEFT, RIGHT, ROOT, SHARE, Index
from moapy_gui.theme import colour, error_colour, run_colour
from moapy_gui.widgets import plain_tip

NAME, PROGRESS, SCORE, REDUCTION, ACCEPTED, ALARMS, FOUND, DELAY, SPEED, FIRST_ACTION, SECOND_ACTION = range(11)
_HEADINGS = {NAME: "Run", PROGRESS: "Progress", REDUCTION: "MRER", ACCEPTED: "Accepted", SPEED: "Rows/s"}
_HEADINGS |= {ALARMS: "Alarms", FOUND: "Found", DELAY: "Delay"}
_DETECTION_TEXTS = {
    ALARMS: "{detected changes:,.0f}",
    FOUND: "{true changes detected:,.0f} of {true changes:,.0f}",
    DELAY: "{delay detection (average):,.1f}",
}
_SCORE_HEADINGS = {ACCURACY: "Accuracy", MEAN_RELATIVE_ERROR: "MRE"}
_TIPS = {
    SCORE: "The last score by the task's own evaluator.",
    REDUCTION: "How much lower the mean relative error is than that of the same method with no unlabelled row used.",
    ACCEPTED: "The share of the unlabelled rows that the learner trained on.",
    ALARMS: "The changes that the detector reported.",
    FOUND: "The true changes that it found.",
    DELAY: "The mean number of rows from a true change to its detection.",
}
_Role = Qt.ItemDataRole


class RunList(QAbstractTableModel):
    def __init__(self, runs: Runs) -> None:
        super().__init__()
        self._runs, self.headline = runs, ""
        self.rows: list[Run] = []
        self._references: dict[Run, Run | None] = {}
        runs.records_changed.connect(self._take_records)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return SECOND_ACTION + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        named = Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable
        return super().flags(index) | named if index.column() == NAME else super().flags(index)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return _SCORE_HEADINGS.get(self.headline, "Error") if section == SCORE else _HEADINGS.get(section, "")
        if role == _Role.TextAlignmentRole:
            return RIGHT if SCORE <= section <= SPEED else LEFT
        return _TIPS.get(section) if role == _Role.ToolTipRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        run, column = self.rows[index.row()], index.column()
        record = run.record
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._text(run, column)
        if role == _Role.TextAlignmentRole:
            return RIGHT if column >= SCORE else LEFT
        if role == _Role.ForegroundRole and column >= FIRST_ACTION:
            return colour(QPalette.ColorRole.Link)
        if role == _Role.ForegroundRole and column == PROGRESS and record.state == State.FAILED:
            return error_colour()
        if role == SHARE and column == PROGRESS and run.active and record.expected:
            return record.done / record.expected
        if role == _Role.ToolTipRole and column <= PROGRESS:
            return plain_tip(record.message if column == PROGRESS and record.message else record.task)
        if column == NAME and role == _Role.CheckStateRole:
            return Qt.CheckState.Unchecked if record.hidden else Qt.CheckState.Checked
        if column == NAME and role == _Role.DecorationRole:
            return colour(QPalette.ColorRole.Mid) if record.hidden else run_colour(run.style)
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        run = self.rows[index.row()]
        if role == _Role.CheckStateRole:
            self._runs.update([run], hidden=not run.record.hidden)
        elif value != run.name:
            self._runs.update([run], name=value.strip())
        return True

    def _take_records(self) -> None:
        listed = self._runs.listed()
        if listed[: len(self.rows)] != self.rows:
            self.beginResetModel()
            self.rows = listed
            self._references.clear()
            self.endResetModel()
        elif len(listed) > len(self.rows):
            self.beginInsertRows(ROOT, len(self.rows), len(listed) - 1)
            self.rows = listed
            self._references.clear()
            self.endInsertRows()
        if listed:  # not the names, or one that is being typed would be overwritten
            self.dataChanged.emit(self.index(0, PROGRESS), self.index(len(listed) - 1, SECOND_ACTION))

    def _text(self, run: Run, column: int) -> str:
        record = run.record
        if column == NAME:
            return run.name
        if column == PROGRESS:
            return _progress(run)
        if column == SCORE:
            score = run.scores.get(self.headline, run.scores.get(f"[avg] {self.headline}"))
            return "" if score is None else f"{score:.4f}" if abs(score) < 1000 else f"{score:.3g}"
        if column == REDUCTION:
            return self._reduction(run)
        if column == ACCEPTED:
            return "" if (share := percent_accepted(run.scores)) is None else f"{share:.1f}%"
        if column in _DETECTION_TEXTS:
            with suppress(KeyError):
                return _DETECTION_TEXTS[column].format_map(run.scores)
            return ""
        if column == SPEED:
            return count_text(record.speed, 3) if record.speed else ""
        if run.active:
            return "Cancel" if column == SECOND_ACTION else "Resume" if record.wish == PAUSE else "Pause"
        return "Delete" if column == SECOND_ACTION else "" if record.engine == CURVE_FILE else "Edit"

    def _reference(self, run: Run) -> Run | None:
        if run not in self._references:
            wanted = run.task and reference_of(run.task)
            self._references[run] = next((other for other in self.rows[::-1] if wanted and other.task == wanted), None)
        return self._references[run]

    def _reduction(self, run: Run) -> str:
        if not (reference := self._reference(run)):
            return "reference" if any(self._reference(other) is run for other in self.rows) else ""
        finished = run.record.state == reference.record.state == State.FINISHED
        reduction = error_reduction(run.scores, reference.scores) if finished else None
        return "" if reduction is None else f"{reduction:+.2f}%"


def _progress(run: Run) -> str:
    record = run.record
    if run.active and record.wish == PAUSE:
        return "paused"
    if record.state == State.COMPILING:
        return "compiling, once only"
    if record.state in (State.RUNNING, State.PAUSED):
        if not (record.expected and record.speed):
            return f"{count_text(record.done, 3)} rows"
        seconds = max(record.expected - record.done, 0) / record.speed
        return f"{min(record.done / record.expected, 1):.0%}, {duration_text(seconds)} left"
    return (
        f"{record.state}, {count_text(record.done, 3)} rows"
        if record.done and record.state != State.FAILED
        else record.state
    )
