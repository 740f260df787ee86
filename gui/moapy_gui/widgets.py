"""Small pieces that several views use."""

import html
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
A_TURN_LATER = 20
"""Milliseconds. Slow steps are parted by this, so that the window paints and takes input between them."""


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
