"""The list of runs."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHeaderView, QMessageBox, QTableView

from moapy.experiments.store import CANCEL, PAUSE, RUN
from moapy.tasks.concept_drift import EvaluateConceptDrift
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised
from moapy_gui.run_list import (
    ACCEPTED,
    ALARMS,
    DELAY,
    FIRST_ACTION,
    FOUND,
    NAME,
    PROGRESS,
    REDUCTION,
    SCORE,
    SECOND_ACTION,
    SPEED,
    RunList,
)
from moapy_gui.runs import Run, Runs
from moapy_gui.tables import BarDelegate, Index, quiet_table

_WIDTHS = {PROGRESS: 150, SCORE: 78, REDUCTION: 78, ACCEPTED: 74, SPEED: 64, FIRST_ACTION: 66, SECOND_ACTION: 56}
_WIDTHS |= {ALARMS: 60, FOUND: 70, DELAY: 60}
_ONLY_FOR = {
    **dict.fromkeys((REDUCTION, ACCEPTED), EvaluatePrequentialSemiSupervised.family),
    **dict.fromkeys((ALARMS, FOUND, DELAY), EvaluateConceptDrift.family),
}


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
