"""A report, with a page for each of its sections."""

from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QTabWidget, QWidget

from moapy.experiments.reports.document import PICTURE_DPI
from moapy_gui.tables import TextTable
from moapy_gui.widgets import A_TURN_LATER, column, holding, plain_label

_SCREEN_DPI = 135  # the largest that a figure is shown
_MOST_ROWS = 25


class ReportView(QTabWidget):
    """A page is filled when it is first shown."""

    def __init__(self) -> None:
        super().__init__()
        self.setDocumentMode(True)
        self.setAccessibleName("Report")
        self.sections: dict[str, list[dict[str, Any]]] = {}
        self.currentChanged.connect(lambda: QTimer.singleShot(A_TURN_LATER, self, self._fill))

    def show_sections(self, sections: dict[str, list[dict[str, Any]]]) -> None:
        shown = self.tabText(self.currentIndex())
        if list(sections) != list(self.sections):
            for page in self.findChildren(_Page):
                page.deleteLater()
            self.clear()
            for title in sections:
                self.addTab(_Page(), title)
            self.setCurrentIndex(list(sections).index(shown) if shown in sections else 0)
        self.sections = sections
        self._fill()

    def _fill(self) -> None:
        if isinstance(page := self.currentWidget(), _Page):
            page.fill(self.sections[self.tabText(self.currentIndex())])


class _Page(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._blocks: object = None

    def fill(self, blocks: list[dict[str, Any]]) -> None:
        if blocks != self._blocks:
            self._blocks, widgets = blocks, list[QWidget]()
            for block in blocks:
                widgets.append(label := plain_label(block["text"]))
                label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                label.setContentsMargins(0, 12 * (len(widgets) > 1), 0, 0)
                widgets += [_table(block)] if "rows" in block else [_Picture(block, self)] if "picture" in block else []
            scrolled, layout = self.verticalScrollBar().value(), column(*widgets, None)
            layout.setContentsMargins(16, 14, 16, 14)
            self.setWidget(holding(layout))
            self.verticalScrollBar().setValue(scrolled)


def _table(block: dict[str, Any]) -> TextTable:
    table, rows, best = TextTable(block["text"]), block["rows"], set(map(tuple, block["best"]))
    table.setFrameShape(TextTable.Shape.NoFrame)
    table.cells.strong, table.widest = best, 520
    table.fill(block["headings"], len(rows), lambda row, at: rows[row][at], left_aligned=block["text_columns"])
    bars = table.horizontalHeader().sizeHint().height() + table.horizontalScrollBar().sizeHint().height()
    table.setFixedHeight(bars + min(len(rows), _MOST_ROWS) * table.verticalHeader().defaultSectionSize())
    table.setMaximumWidth(table.horizontalHeader().length() + 20 * (len(rows) > _MOST_ROWS))
    return table


class _Picture(QWidget):
    """It shrinks to the page's width and, within reason, to its height."""

    def __init__(self, block: dict[str, Any], page: QScrollArea) -> None:
        super().__init__()
        self.setAccessibleName(block["text"])
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._picture, self._page, self._scaled = QPixmap(block["picture"]), page, QPixmap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        largest = self._picture.size() * (_SCREEN_DPI / PICTURE_DPI)
        room = QSize(self.width(), max(self._page.viewport().height() - 70, largest.height() * 2 // 3))
        size, density = (
            largest.scaled(room.boundedTo(largest), Qt.AspectRatioMode.KeepAspectRatio),
            self.devicePixelRatioF(),
        )
        if size * density != self._scaled.size():
            self._scaled = self._picture.scaled(size * density, mode=Qt.TransformationMode.SmoothTransformation)
            self._scaled.setDevicePixelRatio(density)
            self.setFixedHeight(size.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._scaled)
