"""A widget for each kind of option."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QStyle

from moapy.options.component import Component
from moapy.options.kinds import Choice, File, Flag, Option, Part
from moapy.options.registry import components, find_all
from moapy_gui.widgets import plain_tip

Commit = Callable[[Any], None]
"""Takes the new value, or the text that spells it."""


class _Combo(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the tree must not change the task

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 40)
        super().showPopup()


class PartEditor(_Combo):
    """If it is `typable`, it also takes a component with its options, or a list of them."""

    def __init__(self, option: Part[Any], commit: Commit, *, typable: bool) -> None:
        super().__init__()
        self._option, self._commit, self._classes = option, commit, components(option.role)
        for index, component in enumerate(self._classes):
            self.addItem(short_label(component))
            self.setItemData(
                index, plain_tip(f"{component.short_name()}\n{component.summary()}"), Qt.ItemDataRole.ToolTipRole
            )
        self.setEditable(typable)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.activated.connect(lambda index: commit(self._classes[index]))
        if field := self.lineEdit():
            self.setCompleter(None)  # type: ignore[arg-type]
            field.setAcceptDrops(False)
            field.editingFinished.connect(self._finish)

    def show_value(self, value: Component, others: Sequence[Component] = ()) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self._classes.index(type(value)) if value.moa_name else -1)
            if field := self.lineEdit():
                field.setText(
                    ", ".join(map(self._option.format, (value, *others)))
                    if others or not value.moa_name
                    else short_label(type(value))
                )
                field.setCursorPosition(0)
                self.setToolTip(plain_tip("\n".join(map(self._option.format, (value, *others)))) if others else "")

    def _finish(self) -> None:
        if (field := self.lineEdit()) and field.isModified():
            field.setModified(False)
            chosen = self.findText(field.text())
            self._commit(field.text() if chosen < 0 else self._classes[chosen])


def short_label(component: type[Component]) -> str:
    """The last name alone fits the tree. It is a tail of the full name, so the parser takes it too."""
    name = component.short_name()
    last = name.rpartition(".")[2]
    return last if len(find_all(last, Component)) == 1 else name


class ChoiceEditor(_Combo):
    def __init__(self, option: Choice, commit: Commit) -> None:
        super().__init__()
        self.addItems(option.labels)
        self.currentTextChanged.connect(commit)

    def show_value(self, value: str, others: Sequence[str] = ()) -> None:
        with QSignalBlocker(self):
            self.setCurrentText(value)


class FlagEditor(QCheckBox):
    def __init__(self, option: Flag, commit: Commit) -> None:
        super().__init__()
        self.toggled.connect(commit)

    def show_value(self, value: bool, others: Sequence[bool] = ()) -> None:
        with QSignalBlocker(self):
            self.setChecked(value)


class TextEditor(QLineEdit):
    """Numbers are typed as text, so that `1e-5` means what it says."""

    def __init__(self, option: Option[Any], commit: Commit) -> None:
        super().__init__()
        self._option, self._commit = option, commit
        self.setAcceptDrops(False)
        self.editingFinished.connect(self._finish)

    def show_value(self, value: Any, others: Sequence[Any] = ()) -> None:
        self.setText(", ".join(map(self._option.format, (value, *others))))

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._commit(self.text())


class FileEditor(TextEditor):
    def __init__(self, option: File, commit: Commit) -> None:
        super().__init__(option, commit)
        self._file = option
        icon = self.style().standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
        browse = self.addAction(icon, QLineEdit.ActionPosition.TrailingPosition)
        browse.setText("Browse…")
        browse.triggered.connect(self._browse)

    def _browse(self) -> None:
        extension = self._file.extension
        ask = QFileDialog.getSaveFileName if self._file.output else QFileDialog.getOpenFileName
        if path := ask(
            self, self._file.help, self.text(), f"{extension} (*.{extension} *.{extension}.gz);;All files (*)"
        )[0]:
            self._commit(path)


Editor = PartEditor | ChoiceEditor | FlagEditor | TextEditor


def editor_for(option: Option[Any], commit: Commit, *, typable: bool) -> Editor:
    match option:
        case Part():
            return PartEditor(option, commit, typable=typable)
        case Choice():
            return ChoiceEditor(option, commit)
        case Flag():
            return FlagEditor(option, commit)
        case File():
            return FileEditor(option, commit)
    return TextEditor(option, commit)
