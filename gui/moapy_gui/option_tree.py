"""The task as a tree of options, built from the components' declarations."""

from contextlib import suppress
from functools import partial
from typing import Any, cast

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from moapy.options.component import Component
from moapy.options.errors import TaskError
from moapy.options.kinds import Flag, Option, Part
from moapy.options.parser import parse_value
from moapy.tasks.task import Task
from moapy_gui.editors import Editor, editor_for

Path = tuple[str, ...]
_OPEN_AT_FIRST = ("learner", "stream")


class _Row(QTreeWidgetItem):
    editor: Editor

    def __init__(self, parent: QTreeWidgetItem, path: Path, option: Option[Any]) -> None:
        super().__init__(parent, [option.name])
        self.path, self.option = path, option
        self.value: Any = None


class OptionTree(QTreeWidget):
    edited = Signal(object)
    refused = Signal(str)
    explained = Signal(str)

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setAccessibleName("Options")
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.currentItemChanged.connect(self._explain)
        self._rows: dict[Path, _Row] = {}
        self._add_row(self.invisibleRootItem(), (), Part("task", "", Task, task, "What to do."))
        self.show_task(task)

    def show_task(self, task: Task) -> None:
        self._show(self._rows[()], task)

    def editor(self, *path: str) -> Editor:
        """Return the widget of the option at this path of keywords."""
        return self._rows[path].editor

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._explain(next((row for row in self._rows.values() if row.editor is watched), None))
        return super().eventFilter(watched, event)

    def _add_row(self, parent: QTreeWidgetItem, path: Path, option: Option[Any]) -> None:
        row = self._rows[path] = _Row(parent, path, option)
        row.editor = editor_for(option, partial(self._commit, row))
        row.editor.setAccessibleName(option.name)
        row.editor.installEventFilter(self)
        self.setItemWidget(row, 1, row.editor)

    def _show(self, row: _Row, value: Any) -> None:
        """Rebuild only the parts whose class changed, so that focus and open branches stay."""
        before, row.value = row.value, value
        row.editor.show_value(value)
        font = self.font()
        font.setBold(bool(row.path) and value != row.option.default)
        row.setFont(0, font)
        if not isinstance(value, Component):
            return
        options = [option for option in value.options if option.in_panel]
        if type(before) is not type(value):
            self._remove_below(row)
            # The task's own options stand beside it, which saves a level of indentation.
            for option in options:
                self._add_row(row if row.path else self.invisibleRootItem(), (*row.path, option.keyword), option)
        for option in options:
            self._show(self._rows[(*row.path, option.keyword)], value.values[option.keyword])
        if type(before) is not type(value):
            row.setExpanded(before is not None or row.path[-1:] in [(keyword,) for keyword in _OPEN_AT_FIRST])

    def _remove_below(self, row: _Row) -> None:
        below = [path for path in self._rows if len(path) > len(row.path) and path[: len(row.path)] == row.path]
        for path in reversed(below):
            child = self._rows.pop(path)
            child.editor.blockSignals(True)
            (child.parent() or self.invisibleRootItem()).removeChild(child)

    def _commit(self, row: _Row, entered: Any) -> None:
        task = self._rows[()].value
        try:
            if isinstance(entered, type):
                value = _converted(row.value, entered, row.option)
            else:
                value = entered if isinstance(row.option, Flag) else parse_value(entered, row.option)
            task = task.with_value(row.path, value) if row.path else cast(Task, value)
        except TaskError as error:
            self.refused.emit(str(error))
            return
        self.show_task(task)
        self.edited.emit(task)
        self._explain(row)

    def _explain(self, row: _Row | None) -> None:
        if row is None:
            return
        option = row.option
        if isinstance(row.value, Component):
            self.explained.emit(f"{row.value.short_name()}: {' '.join(row.value.description().split())}")
        else:
            self.explained.emit(f"-{option.letter} {option.name}: {option.explained()}")


def _converted(old: Component, new: type[Component], option: Option[Any]) -> Component:
    """Return a component of the new class. A task keeps the settings that still fit, such as its stream."""
    if not isinstance(old, Task):
        return option.default if type(option.default) is new else new()
    kept = new()
    for changed in old.changed_options():
        with suppress(TaskError):
            kept = kept.replace(**{changed.keyword: old.values[changed.keyword]})
    return kept
