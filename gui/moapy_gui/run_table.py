"""The list of runs."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPalette
from PySide6.QtWidgets import QHeaderView, QMessageBox, QTableView

from moapy.evaluation.classification import ACCURACY
from moapy.evaluation.regression import MEAN_RELATIVE_ERROR
from moapy.experiments.semi_supervised import error_reduction, percent_accepted, reference_of
from moapy.experiments.store import CANCEL, CURVE_FILE, PAUSE, RUN, State
from moapy.experiments.styles import count_text, duration_text
from moapy.tasks.concept_drift import EvaluateConceptDrift
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised
from moapy_gui.runs import Run, Runs
from moapy_gui.theme import colour, error_colour, run_colour
from moapy_gui.widgets import LEFT, RIGHT, ROOT, SHARE, BarDelegate, Index, plain_tip, quiet_table

NAME, PROGRESS, SCORE, REDUCTION, ACCEPTED, ALARMS, FOUND, DELAY, SPEED, FIRST_ACTION, SECOND_ACTION = range(11)
_WIDTHS = {PROGRESS: 150, SCORE: 78, REDUCTION: 78, ACCEPTED: 74, SPEED: 64, FIRST_ACTION: 66, SECOND_ACTION: 56}
_WIDTHS |= {ALARMS: 60, FOUND: 70, DELAY: 60}
_HEADINGS = {NAME: "Run", PROGRESS: "Progress", REDUCTION: "MRER", ACCEPTED: "Accepted", SPEED: "Rows/s"}
_HEADINGS |= {ALARMS: "Alarms", FOUND: "Found", DELAY: "Delay"}
_ONLY_FOR = {
    **dict.fromkeys((REDUCTION, ACCEPTED), EvaluatePrequentialSemiSupervised.family),
    **dict.fromkeys((ALARMS, FOUND, DELAY), EvaluateConceptDrift.family),
}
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


class RunTable(QTableView):
    edit_wanted = Signal(object)
    current_changed = Signal()

    def __init__(self, runs: Runs) -> None:
        super().__init__()
        self._runs, self.list = runs, RunList(runs)
        self.setModel(self.list)
        quiet_table(self, "Runs")
        self.setItemDelegateForColumn(PROGRESS, BarDelegate(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableView.EditTrigger.DoubleClicked)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in _WIDTHS.items():
            self.setColumnWidth(column, width * self.fontMetrics().height() // 14)
        for text, keys, act in (
            ("&Pause or resume", "Ctrl+P", self.pause_or_resume),
            ("&Cancel", "Ctrl+.", lambda runs: self._runs.update(runs, wish=CANCEL)),
            ("Show or &hide", "Ctrl+H", lambda runs: self._runs.update(runs, hidden=not runs[0].record.hidden)),
            ("Show &only these", "Ctrl+Shift+H", self.show_only),
            ("Re&name", "F2", lambda runs: self.edit(self.list.index(self.list.rows.index(runs[0]), NAME))),
            ("Load into the &editor", "Ctrl+L", lambda runs: self.edit_wanted.emit(runs[0])),
            ("&Delete…", "Delete", self.delete),
        ):
            action = QAction(text, self, shortcut=QKeySequence(keys))
            action.triggered.connect(lambda _=False, act=act: (chosen := self.chosen()) and act(chosen))
            self.addAction(action)
        self.actions()[-1].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.clicked.connect(self._act)
        self.list.rowsInserted.connect(self._select_last)
        self.list.modelReset.connect(self._select_last)
        self.selectionModel().currentRowChanged.connect(self.current_changed)

    def show_family(self, family: str, headline: str) -> None:
        self.list.headline = headline
        self.list.headerDataChanged.emit(Qt.Orientation.Horizontal, SCORE, SCORE)
        for column, own in _ONLY_FOR.items():
            self.setColumnHidden(column, family != own)

    def current(self) -> Run | None:
        return self.list.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def chosen(self) -> list[Run]:
        return [self.list.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def pause_or_resume(self, runs: list[Run]) -> None:
        wish = RUN if runs[0].record.wish == PAUSE else PAUSE
        self._runs.update([run for run in runs if run.record.wish != CANCEL], wish=wish)

    def show_only(self, runs: list[Run]) -> None:
        self._runs.update([run for run in self._runs.shown() if run not in runs], hidden=True)
        self._runs.update(runs, hidden=False)

    def delete(self, runs: list[Run]) -> None:
        question = f"Delete {f'these {len(runs)} runs' if len(runs) > 1 else 'this run'} for good?"
        if QMessageBox.question(self, "Delete", question) == QMessageBox.StandardButton.Yes:
            self._runs.delete(runs)

    def _act(self, index: Index) -> None:
        run = self.list.rows[index.row()]
        if index.column() == FIRST_ACTION and index.data():
            self.pause_or_resume([run]) if run.active else self.edit_wanted.emit(run)
        elif index.column() == SECOND_ACTION:
            self._runs.update([run], wish=CANCEL) if run.active else self.delete([run])

    def _select_last(self) -> None:
        self.selectRow(len(self.list.rows) - 1)
        self.scrollToBottom()
        self.current_changed.emit()
