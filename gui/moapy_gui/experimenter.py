"""The Experimenter tab. The editor holds the task and its lists, and a worker runs them and makes the report."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QMenu, QProgressBar, QPushButton, QSpinBox, QStackedWidget, QWidget

from moapy.core.errors import MoapyError
from moapy.experiments.for_app.examples import starting_spec
from moapy.experiments.spec import LAST, MEAN, WHOLE, Spec
from moapy.experiments.spec_file import spec_text, sweep_names
from moapy_gui.editor import Editor
from moapy_gui.jobs import Job, Jobs
from moapy_gui.report_view import ReportView
from moapy_gui.theme import is_dark
from moapy_gui.welcome import Welcome
from moapy_gui.widgets import column, named, plain_label, plain_tip, row

EXPERIMENTER = "Experimenter"
_MOST_SEEDS = 10_000
_SUMMARY_TIP = "The whole run counts all rows alike. The other two go by the curve of the task's own evaluator"


class Start(NamedTuple):
    title: str
    description: str
    start: Callable[[], object]


class Experimenter(QWidget):
    """`subject` is what the report on show is about: a spec, or the name and options of a study."""

    data_wanted = Signal()

    def __init__(self, editor: Editor, jobs: Jobs, store: str) -> None:
        super().__init__()
        self._editor, self._jobs, self._store, self.moa_jar = editor, jobs, store, ""
        self._rest, self._pictures = starting_spec(), tempfile.TemporaryDirectory(prefix="moapy-")
        self.subject: Spec | dict[str, Any] | None = None
        self.running: Job | None = None
        self.viewing: Job | None = None
        self._dark, self._outdated = is_dark(), False
        self.plan, self.status = plain_label(), plain_label(quiet=True)
        self.seeds = named(QSpinBox(minimum=1, maximum=_MOST_SEEDS), "Seeds", "Each seed draws other rows and members")
        self.measure, self.summary = named(QComboBox(), "Measure"), named(QComboBox(), "Summary", _SUMMARY_TIP)
        self.open_button, self.save_button = QPushButton("Open spec…"), QPushButton("Save spec…")
        self.export_button, self.stop_button = QPushButton("Save report…"), QPushButton("Stop")
        self.studies, self.bar = QPushButton("Studies"), named(QProgressBar(textVisible=False), "Progress")
        starts = self._starts()
        self.welcome = Welcome(
            starts,
            "Compare learners, or reproduce a paper",
            "A list in any field is a sweep. Dropped files join the streams.",
        )
        self.report, self._stage = ReportView(), QStackedWidget()
        self._lay_out(starts[1:])
        self._connect()
        self._show_rest()
        self._show_state()

    def spec(self) -> Spec:
        seeds = self._rest.seeds if self.seeds.value() == len(self._rest.seeds) else range(1, self.seeds.value() + 1)
        return replace(
            self._rest, grid=self._editor.draft.grid, seeds=tuple(seeds), engine=self._editor.engine.currentData()
        )

    def take_up(self, spec: Spec) -> None:
        """Put it in the editor, and show any results that it has."""
        self._rest = spec
        self._show_rest()
        self._editor.engine.setCurrentIndex(self._editor.engine.findData(spec.engine))
        self._editor.draft.set(spec.grid)
        if not self.running:
            self.subject = spec
            self._view()

    def describe(self) -> None:
        grid, seeds = self._editor.draft.grid, self.seeds.value()
        names = {path: name for path, name in sweep_names(grid).items() if len(grid.sweeps[path]) > 1}
        lists = [f"{len(grid.sweeps[path])} {name}" for path, name in names.items()]
        items = (f"{name}: {'; '.join(map(str, grid.sweeps[path][:20]))}" for path, name in names.items())
        self.plan.setToolTip(plain_tip("\n".join(item.removeprefix("of ") for item in items)))
        self.plan.setText(" × ".join([*(lists or ["One task"]), *[f"{seeds} seeds"] * (seeds > 1)]))

    def run(self, subject: Spec | dict[str, Any] | None = None) -> None:
        if self.running:
            self._editor.say("an experiment is running: stop it first. Its results so far are kept")
            return
        self.subject = subject or self.spec()
        self.viewing, self._outdated = None, False
        if job := self._submit(run=True):
            self.running, job.on_news = job, self._take_news
            self.bar.setRange(0, 0)
            self.status.setText("Starting…")
            self._show_state()

    def stop(self) -> None:
        if self.running:
            self.running.closeWriteChannel()
            self.status.setText("Stopping…")

    def export(self, folder: str) -> None:
        self._editor.say(f"Saving the report in {folder}…", error=False)
        self._submit(run=False, out=folder)

    def tidy_up(self) -> None:
        self._pictures.cleanup()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._dark != is_dark():
            self._dark = is_dark()
            self._view()

    def _starts(self) -> list[Start]:
        semi_supervised = {"study": "semi-supervised"}
        return [
            Start(
                "Run the experiment in the editor",
                "A table, curves with bands, a heat map and ranks.",
                self._editor.run_button.click,
            ),
            Start(
                "A perceptron under four evaluators",
                "Srimani and Patil, 2012: where their 99.99% comes from. Under a minute.",
                partial(self.run, {"study": "perceptron"}),
            ),
            Start(
                "Co-training and self-training, quick",
                "Sousa and Gama, 2017: a part of the grid, on two generated sets. About a minute.",
                partial(self.run, {**semi_supervised, "quick": True}),
            ),
            Start(
                "Co-training and self-training on a folder of data…",
                "The full grid. It can take an hour.",
                self.data_wanted.emit,
            ),
        ]

    def _lay_out(self, studies: list[Start]) -> None:
        menu = QMenu(self.studies)
        for study in studies:
            menu.addAction(study.title, study.start)
        self.studies.setMenu(menu)
        self.summary.addItem("whole run", WHOLE)
        self.summary.addItem("last value", LAST)
        self.summary.addItem("mean of the curve", MEAN)
        self.measure.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.measure.setMinimumContentsLength(28)
        self.bar.setMaximumSize(160, 10)
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        label = QLabel("&Seeds")
        label.setBuddy(self.seeds)
        self._stage.addWidget(self.welcome)
        self._stage.addWidget(self.report)
        above = row(label, self.seeds, self.plan, self.open_button, self.save_button, self.studies, grows=self.plan)
        below = row(
            self.measure, self.summary, self.status, self.bar, self.stop_button, self.export_button, grows=self.status
        )
        self.setLayout(column(above, self._stage, below, grows=self._stage))

    def _connect(self) -> None:
        self.welcome.chosen.connect(lambda start: start.start())
        self.stop_button.clicked.connect(self.stop)
        self.seeds.valueChanged.connect(self.describe)
        self.measure.textActivated.connect(lambda measure: self._score_by(measure=measure, better=""))
        self.summary.activated.connect(lambda: self._score_by(summary=self.summary.currentData()))

    def _show_rest(self) -> None:
        with QSignalBlocker(self.seeds):
            self.seeds.setValue(len(self._rest.seeds))
        self.summary.setCurrentIndex(self.summary.findData(self._rest.summary))

    def _show_state(self) -> None:
        reported = bool(self.report.sections)
        self._stage.setCurrentWidget(self.report if reported or self.running else self.welcome)
        for widget in (self.bar, self.stop_button):
            widget.setVisible(bool(self.running))
        for choice in (self.measure, self.summary):
            choice.setVisible(reported and isinstance(self.subject, Spec) and self.measure.count() > 0)
        self.export_button.setVisible(reported and not self.running)
        self.export_button.setEnabled(reported and not self.running)

    def _score_by(self, **changes: Any) -> None:
        self._rest = replace(self._rest, **changes)
        if isinstance(self.subject, Spec):
            self.subject = replace(self.subject, **changes)
            self._view()

    def _view(self) -> None:
        self._outdated = bool(self.running)
        if self.subject and not self.running:
            self.viewing = self._submit(run=False)

    def _submit(self, **details: Any) -> Job | None:
        try:
            subject = {"spec": spec_text(self.subject)} if isinstance(self.subject, Spec) else self.subject
        except MoapyError as error:
            self._editor.say(str(error))
            return None
        details |= {"store": self._store, "moa_jar": self.moa_jar, "pictures": self._pictures.name, "dark": self._dark}
        job = self._jobs.submit("experiment", subject=subject, **details)
        job.answer = partial(self._take_answer, job, details.get("out"))
        return job

    def _take_news(self, news: dict[str, Any]) -> None:
        self.bar.setRange(0, news["total"])
        self.bar.setValue(news["done"])
        self.status.setText(news["text"])
        if "sections" in news:
            self.report.show_sections(news["sections"])

    def _take_answer(self, job: Job, out: str | None, view: dict[str, Any], cause: str) -> None:
        if out:
            self._editor.say(cause or f"Saved the report in {out}", error=bool(cause))
        if job not in (self.running, self.viewing):
            return
        self.running = self.viewing = None
        view = view or {"sections": {}, "text": "", "measures": [], "measure": "", "problem": cause}
        self.report.show_sections(view["sections"])
        self.status.setText(view["text"])
        self.measure.clear()
        self.measure.addItems(view["measures"])
        self.measure.setCurrentText(view["measure"])
        self._show_state()
        if view["problem"]:
            self._editor.say(view["problem"])
        if self._outdated:
            self._view()
