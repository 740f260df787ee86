"""Starting runs, and loading one back."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from moapy.bridge.jar import Moa, MoaFailure, NoJar
from moapy.experiments.for_app.examples import Example, family_of
from moapy.experiments.grid import Grid
from moapy.experiments.semi_supervised import comparison
from moapy.experiments.store import CURVE_FILE, MOA, MOAPY
from moapy.options.kinds import path_of
from moapy.tasks.task import Task
from moapy_gui.draft import MOST_RUNS_IN_A_SWEEP
from moapy_gui.experimenter import EXPERIMENTER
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
        if window.family == EXPERIMENTER:
            window.experimenter.moa_jar = window.queue.moa_jar
            window.specs.remember(spec := window.experimenter.spec())
            window.experimenter.run(spec)
            return
        if text := self._editor.moa_only_text():
            window.show_family(family_of(text))
            self._add([text], MOA)
            return
        tasks = list(self._editor.draft.grid.cells(MOST_RUNS_IN_A_SWEEP))
        if len(tasks) > 1 and any(option.output for option, _ in tasks[0].files()):
            self._editor.say("the runs of a sweep would write to the same file: clear it, and export the runs instead")
        else:
            self._add_tasks(tasks, engine)

    def compare(self) -> None:
        self._editor.commit_field()
        tasks = (each for task in self._editor.draft.grid.cells(MOST_RUNS_IN_A_SWEEP) for each in comparison(task))
        self._add_alone(list(dict.fromkeys(tasks)))

    def run_example(self, example: Example) -> None:
        self._editor.draft.turn_to(Grid(example.tasks[0]), for_experiment=False)
        QTimer.singleShot(4 * A_TURN_LATER, self, lambda: self._add_alone(example.tasks))

    def load(self, run: Run) -> None:
        if run.record.engine != CURVE_FILE:
            self._editor.engine.setCurrentIndex(self._editor.engine.findData(run.record.engine))
            self._editor.draft.set(Grid(run.task)) if run.task else self._editor.bar.setPlainText(run.record.task)

    def ask_for_jar(self) -> None:
        if jar := QFileDialog.getOpenFileName(self._window, "Choose moa.jar", "", "Java archives (*.jar)")[0]:
            self._window.queue.moa_jar = jar
            self._window.settings.setValue("moa_jar", jar)

    def _has_moa(self) -> bool:
        try:
            try:
                Moa.find(self._window.queue.moa_jar)
            except NoJar:
                self.ask_for_jar()
                Moa.find(self._window.queue.moa_jar)
        except MoaFailure as error:
            self._editor.say("choose a MOA jar in the Run menu" if isinstance(error, NoJar) else str(error))
            return False
        return True

    def _add_alone(self, tasks: Sequence[Task]) -> None:
        self._window.show_family(tasks[0].family)
        self._window.table.show_only([])
        self._add_tasks(tasks, MOAPY)

    def _add_tasks(self, tasks: Sequence[Task], engine: str) -> None:
        """Paths are stored whole, so that a run loads back from any folder."""
        self._add([str(task.with_files(lambda _, file: str(path_of(file).absolute()))) for task in tasks], engine)

    def _add(self, texts: Sequence[str], engine: str) -> None:
        window = self._window
        if engine == MOA and (memory := self._editor.java_memory_options()):
            texts = [f"java {' '.join(memory)} moa.DoTask {text}" for text in texts]
        window.queue.add(texts, engine, window.family)
        window.details.setCurrentWidget(window.table)
        window.plots.fit()
