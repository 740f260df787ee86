"""What stands in the plot's place while there is no run to show."""

from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QCommandLinkButton, QScrollArea

from moapy_gui.widgets import column, holding, plain_label, row


class Offer(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def description(self) -> str: ...


class Welcome(QScrollArea):
    chosen = Signal(object)

    def __init__(self, examples: Sequence[Offer], heading: str, other_ways: str) -> None:
        super().__init__(widgetResizable=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        title = plain_label(heading)
        font = title.font()
        font.setPointSizeF(font.pointSizeF() * 1.5)
        title.setFont(font)
        self.buttons = {example.title: QCommandLinkButton(example.title, example.description) for example in examples}
        for example in examples:
            button = self.buttons[example.title]
            button.setIcon(_play_icon())
            button.setCursor(Qt.CursorShape.PointingHandCursor)
            button.setFixedHeight(3 * self.fontMetrics().height() + 6)
            button.clicked.connect(lambda _=False, example=example: self.chosen.emit(example))
        hint = plain_label(other_ways, quiet=True)
        content = holding(inside := column(None, title, hint, *self.buttons.values(), None))
        inside.setSpacing(2)
        content.setMaximumWidth(48 * self.fontMetrics().height())
        self.setWidget(holding(layout := row(None, content, None)))
        layout.setStretch(1, 100)


def _play_icon() -> QIcon:
    """The style's own arrow is black in a dark theme too."""
    picture = QPixmap(80, 80)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#2F8AD6"))
        painter.drawPolygon([QPoint(16, 12), QPoint(66, 40), QPoint(16, 68)])
    return QIcon(picture)
