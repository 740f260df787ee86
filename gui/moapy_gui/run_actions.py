"""Starting runs, and loading one back."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from moapy.bridge.jar import Moa, MoaFailure
from moapy.experiments.examples import Example
from moapy.experiments.semi_supervised import comparison
from moapy.experiments.store import CURVE_FILE, MOA, MOAPY
from moapy.options.kinds import path_of
from moapy.tasks.task import Task
from moapy_gui.draft import Setting
from moapy_gui.runs import Run
from moapy_gui.widgets import A_TURN_LATER

if TYPE_CHECKING:
    from moapy_gui.window import MainWindow


class RunActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._editor = window, window.editor
        window.queue.moa_jar = str(window.settings.value("moa_jar", ""))
        window.editor.run_wanted.connect(self.run)
        window.editor.compare_button.clicked.connect(self.compare)
        window.welcome.chosen.connect(self.run_example)
        window.table.edit_wanted.connect(self.load)

    def run(self) -> None:
        window, engine = self._window, self._editor.engine.currentData()
        if engine == MOA and not self._has_moa():
            return
        if text := self._editor.moa_only_text():
            family = window.families["Regression" in text.partition(" ")[0]]
            window.show_family(family)
            self._add([text], MOA)
            return
        tasks = self._editor.draft.setting.tasks()
        if len(tasks) > 1 and any(option.output for option, _ in tasks[0].files()):
            self._editor.say("the runs of a sweep would write to the same file: clear it, and export the runs instead")
        else:
            self._add_tasks(tasks, engine)

    def compare(self) -> None:
        self._editor.commit_field()
        tasks = (each for task in self._editor.draft.setting.tasks() for each in comparison(task))
        self._add_alone(list(dict.fromkeys(tasks)))

    def run_example(self, example: Example) -> None:
        self._editor.draft.set(Setting(example.tasks[0]))
        QTimer.singleShot(4 * A_TURN_LATER, self, lambda: self._add_alone(example.tasks))

    def load(self, run: Run) -> None:
        if run.record.engine != CURVE_FILE:
            self._editor.engine.setCurrentIndex(self._editor.engine.findData(run.record.engine))
            self._editor.draft.set(Setting(run.task)) if run.task else self._editor.bar.setPlainText(run.record.task)

    def ask_for_jar(self) -> None:
        if jar := QFileDialog.getOpenFileName(self._window, "Choose moa.jar", "", "Java archives (*.jar)")[0]:
            self._window.queue.moa_jar = jar
            self._window.settings.setValue("moa_jar", jar)

    def _has_moa(self) -> bool:
        for last_try in (False, True):
            try:
                return bool(Moa.find(self._window.queue.moa_jar))
            except MoaFailure as error:
                if last_try or "Java" in str(error):
                    self._editor.say(str(error) if "Java" in str(error) else "choose a MOA jar in the Run menu")
                    break
                self.ask_for_jar()
        return False

    def _add_alone(self, tasks: Sequence[Task]) -> None:
        self._window.show_family(tasks[0].family)
        self._window.table.show_only([])
        self._add_tasks(tasks, MOAPY)

    def _add_tasks(self, tasks: Sequence[Task], engine: str) -> None:
        """Paths are stored whole, so that a run loads back from any folder."""
        self._add([str(task.with_files(lambda _, file: str(path_of(file).absolute()))) for task in tasks], engine)

    def _add(self, texts: Sequence[str], engine: str) -> None:
        window = self._window
        window.queue.add(texts, engine, window.family)
        window.details.setCurrentWidget(window.table)
        window.plots.fit()
