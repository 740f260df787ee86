"""The task as a tree of options, built from the components' declarations."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from moapy.experiments.grid import OptionPath
from moapy.options.component import Component
from moapy.options.errors import TaskError
from moapy.options.kinds import Option, Part
from moapy.tasks.task import Task
from moapy_gui.draft import Draft
from moapy_gui.editors import Editor, editor_for

NAME, VALUE, RESET = range(3)
_OPEN_AT_FIRST = ("learner", "stream")


class Row(QTreeWidgetItem):
    editor: Editor

    def __init__(self, parent: QTreeWidgetItem, path: OptionPath, option: Option[Any]) -> None:
        super().__init__(parent, [option.name])
        self.path, self.option = path, option
        self.value: Any = None
        self.filled = False


class OptionTree(QTreeWidget):
    """A part's rows are made when it is first opened."""

    refused = Signal(str)
    explained = Signal(str)

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._wanted = draft, ""
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setAccessibleName("Options")
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(20)
        self.header().setSectionResizeMode(VALUE, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(RESET, 20)
        self.rows: dict[OptionPath, Row] = {}
        self.focused: Row | None = None
        self._add_row(self.invisibleRootItem(), (), Part("task", "", Task, draft.task, "What to do."))
        self.currentItemChanged.connect(self._explain)
        self.itemExpanded.connect(self._open)
        self.itemClicked.connect(lambda row, column: self.reset_option(row if column == RESET else None))
        draft.changed.connect(self._show_draft)
        self._show_draft()

    def editor(self, *path: str) -> Editor:
        """Return the widget of the option at this path of keywords, opening the parts above it."""
        for length in range(1, len(path)):
            self.rows[path[:length]].setExpanded(True)
        return self.rows[path].editor

    def reset_option(self, row: Row | None) -> None:
        if row and row.text(RESET):
            self._draft.put(row.path, self._default(row))

    def find(self, wanted: str) -> None:  # type: ignore[override]
        """Show only the options whose name or help has this text, and the parts that lead to them."""
        self._wanted = wanted.lower().strip()
        self._filter(self.rows[()])

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.setColumnWidth(NAME, int(self.viewport().width() * 0.47))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._explain(next((row for row in self.rows.values() if row.editor is watched), None))
        return super().eventFilter(watched, event)

    def _show_draft(self) -> None:
        self._show(self.rows[()], self._draft.task)
        self._order_tabs()
        if self._wanted:
            self.find(self._wanted)

    def _add_row(self, parent: QTreeWidgetItem, path: OptionPath, option: Option[Any]) -> None:
        row = self.rows[path] = Row(parent, path, option)
        row.editor = editor_for(option, partial(self._commit, row), typable=len(path) == 1)
        row.editor.setAccessibleName(option.name)
        row.editor.installEventFilter(self)
        row.setToolTip(NAME, f"-{option.letter} {option.name}" if path else "")
        row.setTextAlignment(RESET, Qt.AlignmentFlag.AlignCenter)
        self.setItemWidget(row, VALUE, row.editor)

    def _show(self, row: Row, value: Any) -> None:
        """Rebuild only the parts whose class changed, so that focus and open branches stay."""
        rebuilt, row.value = type(row.value) is not type(value), value
        others = self._draft.grid.sweeps.get(row.path, ())[1:]
        row.editor.show_value(value, others)
        changed = bool(row.path) and (value != self._default(row) or bool(others))
        font = self.font()
        font.setBold(changed)
        row.setFont(NAME, font)
        row.setText(RESET, "↺" * changed)
        row.setToolTip(RESET, "Reset to the default" * changed)
        if not isinstance(value, Component):
            return
        if rebuilt:
            self._empty(row)
            policies = QTreeWidgetItem.ChildIndicatorPolicy
            has_options = row.path and _panel_options(value)
            row.setChildIndicatorPolicy(policies.ShowIndicator if has_options else policies.DontShowIndicator)
            row.setExpanded(False)
            if not row.path or row.path in [(name,) for name in _OPEN_AT_FIRST] or changed:
                self._fill(row)
                row.setExpanded(True)
        elif row.filled:
            for option in _panel_options(value):
                self._show(self.rows[(*row.path, option.keyword)], value.values[option.keyword])

    def _default(self, row: Row) -> Any:
        """A part's default may set options of its own, which then are the defaults there."""
        if len(row.path) > 1 and type(usual := self._default(part := self.rows[row.path[:-1]])) is type(part.value):
            return usual.values[row.option.keyword]
        return row.option.default

    def _fill(self, row: Row) -> None:
        if not row.filled and isinstance(row.value, Component):
            row.filled = True
            for option in _panel_options(row.value):
                # The task's own options stand beside it, which saves a level of indentation.
                self._add_row(row if row.path else self.invisibleRootItem(), (*row.path, option.keyword), option)
                self._show(self.rows[(*row.path, option.keyword)], row.value.values[option.keyword])

    def _open(self, row: Row) -> None:
        if not row.filled:
            self._fill(row)
            self._order_tabs()

    def _empty(self, row: Row) -> None:
        row.filled = False
        for path in sorted(self.rows, key=len, reverse=True):
            if len(path) > len(row.path) and path[: len(row.path)] == row.path:
                child = self.rows.pop(path)
                self.focused = None if self.focused is child else self.focused
                child.editor.blockSignals(True)
                (child.parent() or self.invisibleRootItem()).removeChild(child)

    def _below(self, row: Row) -> list[Row]:
        return [self.rows[(*row.path, option.keyword)] for option in _panel_options(row.value)] if row.filled else []

    def _order_tabs(self) -> None:
        waiting, previous = [self.rows[()]], self.viewport().parentWidget()
        while waiting and previous:
            row = waiting.pop()
            self.setTabOrder(previous, row.editor)
            previous, waiting = row.editor, waiting + self._below(row)[::-1]

    def _filter(self, row: Row) -> None:
        inside = isinstance(row.value, Component) and any(
            self._matches(o) for part in row.value.walk() for o in _panel_options(part)
        )
        if self._wanted and inside and row.path:
            row.setExpanded(True)
        row.setHidden(bool(self._wanted and row.path) and not (inside or self._matches(row.option)))
        for child in self._below(row):
            self._filter(child)

    def _matches(self, option: Option[Any]) -> bool:
        return self._wanted in f"-{option.letter} {option.name} {option.help}".lower()

    def _commit(self, row: Row, entered: Any) -> None:
        if self.rows.get(row.path) is not row:
            return
        try:
            self._draft.enter(row.path, row.option, entered)
        except TaskError as error:
            self.refused.emit(str(error))
        else:
            self._explain(row)

    def _explain(self, row: Row | None) -> None:
        self.focused = row
        if row and isinstance(row.value, Component):
            self.explained.emit(f"{row.value.short_name()}: {' '.join(row.value.description().split())}")
        elif row:
            self.explained.emit(f"-{row.option.letter} {row.option.name}: {row.option.explained()}")


def _panel_options(component: Component) -> list[Option[Any]]:
    return [option for option in component.options if option.in_panel]
