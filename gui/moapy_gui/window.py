"""The main window."""

import os

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QMainWindow,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from moapy.streams.arff_file import ArffFileStream
from moapy.tasks.task import Task, parse_task
from moapy_gui.colours import error_colour
from moapy_gui.command_bar import CommandBar
from moapy_gui.option_tree import OptionTree
from moapy_gui.plot import CurvePlot
from moapy_gui.run_table import RunTable
from moapy_gui.runs import Run, Runs, State

_EXAMPLE = "EvaluatePrequential -l trees.HoeffdingTree -s generators.RandomRBFGenerator -i 10000000"


def _plain_label() -> QLabel:
    label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText, alignment=Qt.AlignmentFlag.AlignTop)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("moapy")
        self.resize(1240, 700)
        self.task = parse_task(_EXAMPLE)
        self.runs = Runs(self)
        self.command_bar, self.tree = CommandBar(), OptionTree(self.task)
        self.plot, self.table = CurvePlot(), RunTable()
        self.open_button, self.run_button = QPushButton("Open ARFF…"), QPushButton("Run")
        self.message, self.help = _plain_label(), _plain_label()
        self._lay_out()
        self._connect()
        self._add_menus()
        self._take_from_tree(self.task)

    def start_with(self, task_or_file: str) -> None:
        if os.path.isfile(task_or_file):  # noqa: PTH113 - Path.is_file fails on a task that is too long for a name
            self.open_file(task_or_file)
        elif task_or_file:
            self.command_bar.setPlainText(task_or_file)

    def open_file(self, path: str) -> None:
        task = self.task.replace(stream=ArffFileStream(file=path))
        self.tree.show_task(task)
        self._take_from_tree(task)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.runs.cancel_all()
        for run in self.runs.all:
            run.wait(1.0)

    def _lay_out(self) -> None:
        palette = self.message.palette()
        palette.setColor(QPalette.ColorRole.WindowText, error_colour())
        self.message.setPalette(palette)
        self.help.setFixedHeight(5 * self.help.fontMetrics().lineSpacing())
        top = QHBoxLayout()
        top.addWidget(self.command_bar, 1)
        for button in (self.open_button, self.run_button):
            top.addWidget(button, alignment=Qt.AlignmentFlag.AlignTop)
        options = QWidget()
        column = QVBoxLayout(options)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.tree)
        column.addWidget(self.help)
        results, body = QSplitter(Qt.Orientation.Vertical), QSplitter()
        for splitter, first, second, sizes in (
            (results, self.plot, self.table, [480, 150]),
            (body, options, results, [420, 800]),
        ):
            splitter.addWidget(first)
            splitter.addWidget(second)
            splitter.setSizes(sizes)
        self.setCentralWidget(centre := QWidget())
        whole = QVBoxLayout(centre)
        whole.addLayout(top)
        whole.addWidget(self.message)
        whole.addWidget(body, 1)

    def _connect(self) -> None:
        self.command_bar.parsed.connect(self._take_from_bar)
        self.command_bar.refused.connect(self._refuse)
        self.command_bar.submitted.connect(self.run_button.click)
        self.tree.edited.connect(self._take_from_tree)
        self.tree.refused.connect(self._refuse)
        self.tree.explained.connect(self.help.setText)
        self.open_button.clicked.connect(self._ask_for_file)
        self.run_button.clicked.connect(self._run)
        self.runs.changed.connect(self._show_run)

    def _add_menus(self) -> None:
        file, run = self.menuBar().addMenu("&File"), self.menuBar().addMenu("&Run")
        file.addAction("&Open ARFF…", QKeySequence.StandardKey.Open, self._ask_for_file)
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        run.addAction("&Run", QKeySequence("Ctrl+R"), self.run_button.click)
        run.addAction("&Cancel all", QKeySequence("Ctrl+."), self.runs.cancel_all)

    def _take_from_bar(self, task: Task) -> None:
        self.tree.show_task(task)
        self._accept(task)

    def _take_from_tree(self, task: Task) -> None:
        self.command_bar.show_task(task)
        self._accept(task)

    def _accept(self, task: Task) -> None:
        self.task = task
        self._say("")
        self.run_button.setEnabled(True)

    def _refuse(self, cause: str) -> None:
        self._say(cause)
        self.run_button.setEnabled(False)

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def _ask_for_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Open", "", "ARFF (*.arff *.arff.gz);;All files (*)")[0]:
            self.open_file(path)

    def _run(self) -> None:
        if (field := self.focusWidget()) and self.tree.isAncestorOf(field):
            field.clearFocus()  # so that it commits
        if self.run_button.isEnabled():
            self._say("")
            self.runs.start(self.task)

    def _show_run(self, run: Run) -> None:
        self.plot.show_run(run)
        self.table.show_run(run)
        if run.state is State.FAILED and run is self.runs.all[-1]:
            self._say(run.message)
