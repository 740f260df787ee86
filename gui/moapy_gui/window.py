"""The main window: it lays the views out, and joins them."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSignalBlocker, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QPushButton, QSplitter, QStackedWidget, QTabBar, QTabWidget

from moapy.experiments.for_app.examples import examples, starting_spec, starting_tasks
from moapy.experiments.grid import Grid
from moapy.experiments.store import Store, default_store
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised
from moapy_gui.data_view import DataView
from moapy_gui.editor import Editor
from moapy_gui.experimenter import EXPERIMENTER, Experimenter
from moapy_gui.file_actions import FileActions
from moapy_gui.jobs import Jobs
from moapy_gui.menus import add_menus
from moapy_gui.plots import Plots
from moapy_gui.run_actions import RunActions
from moapy_gui.run_details import ConfusionDetail, CurveDetail, Detail, ModelDetail
from moapy_gui.run_queue import RunQueue
from moapy_gui.run_table import RunTable
from moapy_gui.runs import Runs
from moapy_gui.spec_actions import SpecActions
from moapy_gui.theme import apply_theme
from moapy_gui.welcome import Welcome
from moapy_gui.widgets import column, holding, named, row

_WAYS_TO_START = "Or paste a MOA task above, or drop an ARFF, CSV or Parquet file on the window."


class MainWindow(QMainWindow):
    """There is one editor. The tab follows its task, and each tab remembers the last task that it had."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setWindowTitle("moapy")
        self.setAcceptDrops(True)
        self.store = Store(default_store(folder))
        self.settings = QSettings(str(folder / "app.ini"), QSettings.Format.IniFormat, self)
        apply_theme(str(self.settings.value("theme", "System")))
        self.drafts = {family: Grid(task) for family, task in starting_tasks().items()}
        self.drafts[EXPERIMENTER] = starting_spec().grid
        self.families, self.examples = list(self.drafts), examples()
        self.jobs, self.runs = Jobs(self), Runs(self, self.store)
        self.queue = RunQueue(self, self.runs, self.jobs, folder / "windows")
        self.tabs, self.open_button = named(QTabBar(drawBase=False), "Kind of learning"), QPushButton("Open file…")
        self.editor = Editor(self, self.drafts[self.families[0]].task)
        self.welcome = Welcome(self.examples, "Start with an example", _WAYS_TO_START)
        self.plots, self.stage, self.right_side = Plots(self.runs), QStackedWidget(), QStackedWidget()
        self.experimenter = Experimenter(self.editor, self.jobs, str(self.store.path))
        self.table, self.data, self.details = RunTable(self.runs), DataView(self.jobs), QTabWidget()
        self.curve, self.model, self.confusion = (
            view(self.store) for view in (CurveDetail, ModelDetail, ConfusionDetail)
        )
        self.splitters = {"columns": QSplitter(), "rows": QSplitter(Qt.Orientation.Vertical)}
        self.files, self.running, self.specs = FileActions(self), RunActions(self), SpecActions(self)
        self._lay_out()
        self._connect()
        add_menus(self)
        self._restore_layout()
        self.show_family(self.families[0])
        self.queue.end_orphans()

    @property
    def family(self) -> str:
        return self.runs.family

    def start_with(self, task_or_file: str) -> None:
        if os.path.isfile(task_or_file):  # noqa: PTH113 - Path.is_file fails on a task that is too long for a name
            self.files.open(task_or_file)
        elif task_or_file:
            self.editor.bar.setPlainText(task_or_file)
        elif self.runs.by_id:
            self.switch_to(next(reversed(self.runs.by_id.values())).record.family)

    def warm_up(self) -> None:
        self.jobs.warm_up()

    def switch_to(self, family: str) -> None:
        """Change the tab, and take up the task that it had."""
        if family != self.family and family in self.drafts:
            self.editor.draft.turn_to(self.drafts[family], for_experiment=family == EXPERIMENTER)
            if family == EXPERIMENTER:
                self.specs.resume()

    def show_family(self, family: str) -> None:
        """Change the tab, and leave the editor as it is."""
        task = starting_tasks().get(family)
        headline = task.headline if isinstance(task, EvaluationTask) else ""
        semi_supervised = family == EvaluatePrequentialSemiSupervised.family
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(self.families.index(family))
        self.right_side.setCurrentIndex(int(family == EXPERIMENTER))
        self.editor.compare_button.setVisible(semi_supervised)
        self.details.setTabVisible(self.details.indexOf(self.confusion), family == EvaluationTask.family)
        self.table.show_family(family, headline)
        self.runs.show_column(headline)
        self.runs.show_family(family)
        self.plots.choose_column(headline)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.files.open(url.toLocalFile())

    def quit(self) -> None:
        if self._may_stop_runs():
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and not self._may_stop_runs():
            event.ignore()
        elif self.isVisible():
            self.settings.setValue("geometry", self.saveGeometry())
            for name, splitter in self.splitters.items():
                self.settings.setValue(name, splitter.saveState())
            self.settings.sync()
            for part in (self.runs, self.jobs, self.queue, self.store):
                part.close()
            self.experimenter.tidy_up()

    def _may_stop_runs(self) -> bool:
        question = "Some runs have not ended. Stop them and quit? Their results so far are kept."
        return (
            not (self.queue.unfinished() or self.experimenter.running)
            or QMessageBox.question(self, "Quit", question) == QMessageBox.StandardButton.Yes
        )

    def _lay_out(self) -> None:
        self.resize(1260, 690)
        for family in self.families:
            self.tabs.addTab(family)
        self.stage.addWidget(self.welcome)
        self.stage.addWidget(self.plots)
        pages = {
            "Runs": self.table,
            "Curve": self.curve,
            "Model": self.model,
            "Confusion": self.confusion,
            "Data": self.data,
        }
        for title, page in pages.items():
            self.details.addTab(page, title)
        self.details.setDocumentMode(True)
        self.details.setAccessibleName("Details")
        columns, rows = self.splitters.values()
        self.right_side.addWidget(rows)
        self.right_side.addWidget(self.experimenter)
        for splitter, first, second in ((rows, self.stage, self.details), (columns, self.editor.side, self.right_side)):
            splitter.addWidget(first)
            splitter.addWidget(second)
            splitter.setHandleWidth(8)
            splitter.setChildrenCollapsible(False)
        rows.setStretchFactor(0, 1)
        columns.setStretchFactor(1, 1)
        line = self.fontMetrics().height()
        rows.setSizes([30 * line, 14 * line])
        columns.setSizes([28 * line, 60 * line])
        whole = column(row(self.tabs, None, self.open_button), self.editor.top, columns, grows=columns)
        whole.setContentsMargins(10, 4, 10, 10)
        self.setCentralWidget(holding(whole))

    def _connect(self) -> None:
        self.tabs.currentChanged.connect(lambda index: self.switch_to(self.families[index]))
        self.editor.draft.changed.connect(self._follow_draft)
        self.queue.failed.connect(self.editor.say)
        self.runs.unreadable.connect(self.editor.say)
        for signal in (
            self.runs.records_changed,
            self.runs.curves_changed,
            self.table.current_changed,
            self.details.currentChanged,
        ):
            signal.connect(self._show_detail)

    def _restore_layout(self) -> None:
        restorers = {"geometry": self.restoreGeometry} | {name: s.restoreState for name, s in self.splitters.items()}
        for name, restore in restorers.items():
            if isinstance(state := self.settings.value(name), QByteArray):
                restore(state)

    def _follow_draft(self, typed: bool) -> None:
        grid = self.editor.draft.grid
        if self.editor.draft.for_experiment:
            self.experimenter.describe()
        if family := EXPERIMENTER if self.editor.draft.for_experiment else grid.task.family:
            self.drafts[family] = grid
            if family != self.family:
                self.show_family(family)
        if not typed:
            self._show_detail()

    def _show_detail(self) -> None:
        page, run = self.details.currentWidget(), self.table.current()
        self.stage.setCurrentWidget(self.plots if self.runs.shown() else self.welcome)
        self.stage.setVisible(bool(self.runs.shown()) or page is not self.data)
        self.runs.inspected = run if page is self.curve else None
        if isinstance(page, Detail):
            page.show_run(run)
        elif page is self.data:
            self.data.show_stream(self.editor.draft.task.values.get("stream"))
