"""Small pieces that several views use."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from moapy_gui.theme import colour

Index = QModelIndex | QPersistentModelIndex
Widget = TypeVar("Widget", bound=QWidget)
A_TURN_LATER = 20
"""Milliseconds. Slow steps are parted by this, so that the window paints and takes input between them."""
ROOT = QModelIndex()
SHARE = Qt.ItemDataRole.UserRole
"""How much of a cell `BarDelegate` fills, from 0 to 1."""
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    """Give the widget a name for screen readers, and a tool tip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def as_card(frame: QFrame) -> QFrame:
    frame.setFrameShape(QFrame.Shape.StyledPanel)
    frame.setBackgroundRole(QPalette.ColorRole.Base)
    frame.setAutoFillBackground(True)
    return frame


def plain_label(text: str = "", *, quiet: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setMinimumWidth(1)  # a long word must not widen the window
    if quiet:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def plain_tip(text: str) -> str:
    """Qt takes a tool tip for markup whenever it looks like some."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def box(direction: QBoxLayout.Direction, *items: QWidget | QLayout | None, grows: object = None) -> QBoxLayout:
    """Lay the items out with no margin. None is a stretch."""
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, int(item is grows))
        else:
            layout.addLayout(item, int(item is grows))
    return layout


def row(*items: QWidget | QLayout | None, grows: object = None) -> QBoxLayout:
    return box(QBoxLayout.Direction.LeftToRight, *items, grows=grows)


def column(*items: QWidget | QLayout | None, grows: object = None) -> QBoxLayout:
    return box(QBoxLayout.Direction.TopToBottom, *items, grows=grows)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class BarDelegate(QStyledItemDelegate):
    """Draws a cell's SHARE as a bar behind its text."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if share := index.data(SHARE):
            bar, tint = QRectF(option.rect.adjusted(0, 2, 0, -2)), QColor(colour(QPalette.ColorRole.Accent))
            bar.setWidth(bar.width() * min(share, 1.0))
            tint.setAlpha(64)
            painter.fillRect(bar, tint)


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.side: Sequence[str] = ()
        self.rows, self.left_aligned = 0, 0
        self.strong: set[tuple[int, int]] = set()
        self.text: Callable[[int, int], str] = lambda row, column: ""
        self.share: Callable[[int, int], float] | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT if index.column() < self.left_aligned else RIGHT
        if role == Qt.ItemDataRole.FontRole and (index.row(), index.column()) in self.strong:
            (font := QFont()).setBold(True)
            return font
        return self.share(index.row(), index.column()) if role == SHARE and self.share else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if across and section >= self.left_aligned else LEFT
        names = self.headings if across else self.side
        return names[section] if role == Qt.ItemDataRole.DisplayRole and section < len(names) else None


def quiet_table(view: QTableView, name: str) -> None:
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.horizontalHeader().setHighlightSections(False)
    view.verticalHeader().setHighlightSections(False)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
    view.verticalHeader().hide()


class TextTable(QTableView):
    """A table whose cells are asked for only as they are shown."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.cells, self.widest = _Cells(), 280
        self.setModel(self.cells)
        self.setItemDelegate(BarDelegate(self))
        self.setAlternatingRowColors(True)
        quiet_table(self, name)

    def fill(
        self,
        headings: Sequence[str],
        rows: int,
        text: Callable[[int, int], str],
        *,
        share: Callable[[int, int], float] | None = None,
        side: Sequence[str] = (),
        left_aligned: int = 0,
    ) -> None:
        """A table with the same headings keeps its place and its widths."""
        cells, same = self.cells, list(headings) == list(self.cells.headings)
        cells.layoutAboutToBeChanged.emit() if same else cells.beginResetModel()
        cells.headings, cells.rows, cells.text, cells.share = headings, rows, text, share
        cells.side, cells.left_aligned = side, left_aligned
        cells.layoutChanged.emit() if same else cells.endResetModel()
        self.verticalHeader().setVisible(bool(side))
        for i, heading in enumerate(() if same else headings):
            texts = [heading, *(text(row, i) for row in range(min(rows, 12 if len(headings) < 50 else 1)))]
            self.setColumnWidth(
                i,
                min(
                    max(map(self.fontMetrics().horizontalAdvance, texts)) * (8 + bool(cells.strong)) // 8 + 22,
                    self.widest,
                ),
            )
