"""The task as text."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from moapy.options.errors import TaskError
from moapy.tasks.task import Task, parse_task
from moapy_gui.colours import error_colour

_MOST_LINES = 4


class CommandBar(QPlainTextEdit):
    """Parses as the user types. An error is underlined, and the text stays."""

    parsed = Signal(object)
    refused = Signal(str)
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setPlaceholderText("Paste a MOA task, with or without java … moa.DoTask")
        self.setAccessibleName("Task")
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.textChanged.connect(self._parse)

    def show_task(self, task: Task) -> None:
        with QSignalBlocker(self):
            self.setPlainText(str(task))
        self.setExtraSelections([])
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submitted.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _parse(self) -> None:
        self._fit()
        try:
            task = parse_task(self.toPlainText())
        except TaskError as error:
            self._underline(*(error.span or (0, 0)))
            self.refused.emit(str(error))
        else:
            self.setExtraSelections([])
            self.parsed.emit(task)

    def _underline(self, start: int, end: int) -> None:
        text, cursor = self.toPlainText(), self.textCursor()
        for position, mode in ((start, QTextCursor.MoveMode.MoveAnchor), (end, QTextCursor.MoveMode.KeepAnchor)):
            cursor.setPosition(len(text[:position].encode("utf-16-le", "replace")) // 2, mode)  # Qt counts in UTF-16
        style = QTextCharFormat()
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(error_colour())
        style.setForeground(error_colour())
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, style
        self.setExtraSelections([mark])

    def _fit(self) -> None:
        lines = min(max(self.document().size().height(), 1), _MOST_LINES)
        margins = 2 * (self.document().documentMargin() + self.frameWidth())
        self.setFixedHeight(math.ceil(lines * self.fontMetrics().lineSpacing() + margins) + 2)
