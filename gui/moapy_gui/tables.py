"""What the app's tables share."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from moapy_gui.theme import colour

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
SHARE = Qt.ItemDataRole.UserRole
"""How much of a cell `BarDelegate` fills, from 0 to 1."""
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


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
