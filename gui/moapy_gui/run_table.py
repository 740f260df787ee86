"""The list of runs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHeaderView, QProgressBar, QToolButton, QTreeWidget, QTreeWidgetItem

from moapy.tasks.evaluation_task import EvaluationTask
from moapy_gui.colours import run_colour
from moapy_gui.runs import Run, State

NAME, PROGRESS, ROWS, SCORE, CANCEL = range(5)


class RunTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setHeaderLabels(["Run", "Progress", "Instances", "Score", ""])
        self.setAccessibleName("Runs")
        self.setRootIsDecorated(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(PROGRESS, 190)
        self.setColumnWidth(CANCEL, 70)
        for column in (ROWS, SCORE):
            self.headerItem().setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._rows: dict[Run, tuple[QTreeWidgetItem, QProgressBar, QToolButton]] = {}

    def show_run(self, run: Run) -> None:
        item, bar, cancel = self._rows.get(run) or self._add(run)
        item.setText(NAME, f"{run.name}: {run.message}" if run.message else run.name)
        if isinstance(run.task, EvaluationTask) and len(run.curve):
            item.setText(ROWS, f"{run.curve.values[-1, 0]:,.0f}")
            item.setText(SCORE, f"{run.curve[run.task.headline][-1]:.4f}")
        bar.setValue(
            100 if run.state is State.FINISHED else min(100, 100 * run.done // run.expected) if run.expected else 0
        )
        bar.setFormat("%p%" if run.state is State.RUNNING and run.expected else run.state.value)
        cancel.setEnabled(run.active)

    def _add(self, run: Run) -> tuple[QTreeWidgetItem, QProgressBar, QToolButton]:
        item, bar, cancel = self._rows[run] = QTreeWidgetItem(self), QProgressBar(), QToolButton()
        swatch = QPixmap(12, 12)
        swatch.fill(run_colour(run.number))
        item.setIcon(NAME, swatch)
        for column in (ROWS, SCORE):
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        cancel.setText("Cancel")
        cancel.clicked.connect(lambda: run.cancel())
        self.setItemWidget(item, PROGRESS, bar)
        self.setItemWidget(item, CANCEL, cancel)
        self.scrollToItem(item)
        return item, bar, cancel
