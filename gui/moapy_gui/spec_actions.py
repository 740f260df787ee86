"""The Experimenter's files: specs, data and reports."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from moapy.core.errors import USER_ERRORS, MoapyError, explain
from moapy.core.files import whole_file
from moapy.experiments.spec import Spec
from moapy.experiments.spec_file import parse_spec, read_spec, spec_text
from moapy.formats.text import encode
from moapy.streams.files import FileStream
from moapy_gui.experimenter import EXPERIMENTER

if TYPE_CHECKING:
    from moapy_gui.window import MainWindow

_SPECS = "Experiments (*.toml);;All files (*)"


class SpecActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._tab, self._visited = window, window.experimenter, False
        self._tab.open_button.clicked.connect(self.ask_and_open)
        self._tab.save_button.clicked.connect(self.ask_and_save)
        self._tab.export_button.clicked.connect(self.ask_and_export)
        self._tab.data_wanted.connect(self.ask_for_data)

    def resume(self) -> None:
        """At the first visit, take up the last experiment."""
        if not self._visited:
            self._visited = True
            if text := self._window.settings.value("spec"):
                with suppress(MoapyError):
                    self._tab.take_up(parse_spec(str(text), Path.cwd()))

    def remember(self, spec: Spec) -> None:
        with suppress(MoapyError):
            self._window.settings.setValue("spec", spec_text(spec))

    def ask_and_open(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open an experiment", self._last_folder(), _SPECS)[0]:
            self._window.files.open(path)

    def open(self, path: Path) -> None:
        try:
            spec = read_spec(path)
            spec.tasks()
        except USER_ERRORS as error:
            self._window.editor.say(explain(error))
            return
        self._visited = True
        self._window.switch_to(EXPERIMENTER)
        self._tab.take_up(spec)

    def add_stream(self, stream: FileStream) -> None:
        """The first file takes the place of any generators."""
        draft = self._window.editor.draft
        streams = draft.grid.sweeps.get(("stream",), (draft.task.values["stream"],))
        draft.put(("stream",), *dict.fromkeys([*(each for each in streams if isinstance(each, FileStream)), stream]))

    def ask_and_save(self) -> None:
        self._window.editor.commit_field()
        dialog = QFileDialog(self._window, "Save the experiment", self._last_folder(), _SPECS)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("toml")
        dialog.fileSelected.connect(self.save)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def save(self, file: str) -> None:
        try:
            text = spec_text(self._tab.spec(), Path(file).absolute().parent)
            with whole_file(Path(file)) as written:
                written.write(encode(text))
        except USER_ERRORS as error:
            self._window.editor.say(explain(error))
        else:
            self._window.files.note_recent(file)
            self._window.editor.say(f"Saved {file}, which moapy experiment runs too", error=False)

    def ask_and_export(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self._window, "Choose a folder for the report", self._last_folder()
        ):
            self._tab.export(folder)

    def ask_for_data(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self._window, "Choose the folder of data sets", self._last_folder()
        ):
            self._tab.run({"study": "semi-supervised", "data": folder})

    def _last_folder(self) -> str:
        return self._window.files.last_folder()
