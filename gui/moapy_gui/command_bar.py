"""The task as text."""

import math

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QFontDatabase, QKeyEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from moapy.options.errors import TaskError
from moapy.tasks.task import Task, parse_task
from moapy_gui.theme import error_colour

_MOST_LINES = 4
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class CommandBar(QPlainTextEdit):
    """Parses as the user types. An error is underlined, and the text stays."""

    parsed = Signal(object)
    refused = Signal(object)
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setPlaceholderText("Paste a MOA task, with or without java … moa.DoTask")
        self.setAccessibleName("Task")
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.error: TaskError | None = None
        self._choices = QStringListModel(self)
        self.completer = QCompleter(self._choices, self)
        self.completer.setWidget(self)
        self.completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.activated.connect(self._complete)
        self.textChanged.connect(self._parse)

    def show_task(self, task: Task) -> None:
        self.error = None
        with QSignalBlocker(self):
            self.setPlainText(str(task))
        self.setExtraSelections([])
        self._fit()

    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        if popup and popup.isVisible() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # the completer takes it
        elif event.key() in _ENTER:
            self.submitted.emit()
        else:
            before = self.toPlainText()
            super().keyPressEvent(event)
            if len(self.toPlainText()) - len(before) <= 1 and self.toPlainText() != before:
                self._offer_names()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _parse(self) -> None:
        self._fit()
        self.setExtraSelections([])
        try:
            task, self.error = parse_task(self.toPlainText()), None
        except TaskError as error:
            self.error = error
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setForeground(error_colour())
            mark = QTextEdit.ExtraSelection()
            mark.cursor, mark.format = self._selecting(error), style
            self.setExtraSelections([mark])
            self.refused.emit(error)
        else:
            self.parsed.emit(task)

    def _selecting(self, error: TaskError) -> QTextCursor:
        text, cursor, modes = self.toPlainText(), self.textCursor(), QTextCursor.MoveMode
        for position, mode in zip(error.span or (0, 0), (modes.MoveAnchor, modes.KeepAnchor), strict=True):
            cursor.setPosition(len(text[:position].encode("utf-16-le", "replace")) // 2, mode)  # Qt counts in UTF-16
        return cursor

    def _unfinished_name(self) -> tuple[QTextCursor, list[str]]:
        """Return the name that ends at the cursor, if the parser does not know it, and what could stand there."""
        text, error = self.toPlainText(), None
        try:
            parse_task(text + ")" * max(text.count("(") - text.count(")"), 0))
        except TaskError as found:
            error = found
        if error and error.choices and (word := self._selecting(error)).position() == self.textCursor().position():
            return word, list(error.choices)
        return self.textCursor(), []

    def _offer_names(self) -> None:
        word, choices = self._unfinished_name()
        typed = word.selectedText().lower()
        self._choices.setStringList(sorted(choices, key=lambda name: f".{typed}" not in f".{name.lower()}"))
        self.completer.setCompletionPrefix(word.selectedText())
        popup, place = self.completer.popup(), self.cursorRect()
        if popup:
            place.setWidth(popup.sizeHintForColumn(0) + 30)
            self.completer.complete(place)  # which hides an empty list
            popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _complete(self, name: str) -> None:
        self._unfinished_name()[0].insertText(name)

    def _fit(self) -> None:
        lines = min(max(self.document().size().height(), 1), _MOST_LINES)
        margins = 2 * (self.document().documentMargin() + self.frameWidth())
        self.setFixedHeight(math.ceil(lines * self.fontMetrics().lineSpacing() + margins) + 2)
