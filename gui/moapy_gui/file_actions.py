"""Opening files, and exporting."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from moapy.bridge.curves import is_header
from moapy.core.errors import explain
from moapy.experiments.for_app.exports import FORMATS, Shown
from moapy.experiments.grid import Grid
from moapy.experiments.store import CURVE_FILE
from moapy.formats.packed import PACKINGS
from moapy.streams.file_names import STREAMS_BY_SUFFIX, stream_for
from moapy.streams.files import FileStream
from moapy.tasks.concept_drift import EvaluateConceptDrift
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.prequential import EvaluatePrequentialRegression
from moapy.tasks.task import Task
from moapy_gui.experimenter import EXPERIMENTER

if TYPE_CHECKING:
    from moapy_gui.window import MainWindow

_MOST_RECENT = 10
_CLASSIFICATION, _REGRESSION = EvaluationTask.family, EvaluatePrequentialRegression.family
_FAMILIES = {"absolute error": _REGRESSION, "detected changes": EvaluateConceptDrift.family}


class FileActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._editor = window, window.editor
        self._following: tuple[str, Grid] | None = None
        """While the target's kind is awaited: the tab that got the file, and the task that it had before."""
        window.open_button.clicked.connect(self.ask_and_open)
        window.plots.export_button.clicked.connect(self.ask_and_export)
        window.data.target_picked.connect(lambda index: self._use(self._stream().replace(class_index=index)))
        window.data.summarised.connect(self._follow_target)
        window.data.failed.connect(self._editor.say)

    def recent(self) -> list[str]:
        files = self._window.settings.value("recent", [], list)
        return list(map(str, files)) if isinstance(files, list) else []

    def note_recent(self, file: str) -> None:
        self._window.settings.setValue("recent", list(dict.fromkeys([file, *self.recent()]))[:_MOST_RECENT])

    def last_folder(self) -> str:
        return next((str(Path(file).parent) for file in self.recent()), "")

    def ask_and_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*STREAMS_BY_SUFFIX, *PACKINGS))
        kinds = f"Data, curves and experiments ({patterns} *.toml);;All files (*)"
        if path := QFileDialog.getOpenFileName(self._window, "Open", self.last_folder(), kinds)[0]:
            self.open(path)

    def open(self, file: str) -> None:
        """A curve that MOA wrote becomes a run, a spec the experiment, and any other file the task's stream."""
        window, file = self._window, str(Path(file).absolute())
        try:
            with Path(file).open("rb") as opened:
                start = opened.read(1 << 16).decode("utf-8-sig", "replace")
        except OSError as error:
            self._editor.say(explain(error))
            return
        self.note_recent(file)
        if file.lower().endswith(".toml"):
            window.specs.open(Path(file))
        elif header := next(filter(is_header, start.splitlines()[:200]), None):
            window.switch_to(next((family for word, family in _FAMILIES.items() if word in header), _CLASSIFICATION))
            window.queue.add([file], CURVE_FILE, window.family)
            window.details.setCurrentWidget(window.table)
        elif window.family == EXPERIMENTER:
            window.specs.add_stream(stream_for(file))
        else:
            self._use(stream_for(file))

    def ask_and_export(self) -> None:
        if self._window.family == EXPERIMENTER:
            self._window.experimenter.export_button.click()
            return
        filters = ";;".join(f"{kind.upper()} (*.{kind})" for kind in FORMATS)
        start = str(self._window.settings.value("exported", "curves.pdf"))
        dialog = QFileDialog(self._window, "Export the runs on show", str(Path(start).with_suffix("")), filters)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(FORMATS[0])  # so that the dialog asks before it replaces a file of the full name
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(chosen[:3].lower()))
        dialog.fileSelected.connect(self.export)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def export(self, path: str) -> None:
        window = self._window
        window.settings.setValue("exported", path)
        runs = [Shown(run.record.id, run.name, run.style, run.series) for run in window.runs.shown()]
        view = {"column": window.plots.columns.currentText(), "log": window.plots.log.isChecked()}
        self._editor.say(f"Exporting to {path}…", error=False)
        window.jobs.submit(
            "export", partial(self._exported, path), store=str(window.store.path), runs=runs, path=path, **view
        )

    def _exported(self, path: str, result: object, cause: str) -> None:
        self._editor.say(cause or f"Exported to {path}", error=bool(cause))

    def _stream(self) -> FileStream:
        return self._editor.draft.task.values["stream"]

    def _use(self, stream: FileStream) -> None:
        window, draft = self._window, self._editor.draft
        if window.family == EvaluateConceptDrift.family:  # its streams are all generated
            window.switch_to(_CLASSIFICATION)
        self._following = window.family, draft.grid
        draft.set(Grid(_on_file(draft.task, stream)))
        window.data.show_stream(stream, again=window.data.summary is not None)
        window.details.setCurrentWidget(window.data)

    def _follow_target(self, kind: str) -> None:
        """Move the file to the tab that can learn its target."""
        window, following, self._following = self._window, self._following, None
        if following and following[0] == window.family and (kind == "nominal") != (window.family == _CLASSIFICATION):
            family, stream = _CLASSIFICATION if kind == "nominal" else _REGRESSION, self._stream()
            self._editor.draft.set(Grid(_on_file(window.drafts[family].task, stream)))
            window.drafts[following[0]] = following[1]


def _on_file(task: Task, stream: FileStream) -> Task:
    """A limit that was meant for a generator would cut the file short."""
    kept = (
        task.values
        if isinstance(task.values["stream"], FileStream)
        else {k: v for k, v in task.values.items() if k != "instance_limit"}
    )
    return type(task)(**{**kept, "stream": stream})
