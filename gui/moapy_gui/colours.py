"""Colours that stay apart for colour-blind readers (Okabe and Ito), on light and dark."""

from PySide6.QtGui import QColor, QGuiApplication, QPalette

_ON_LIGHT = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222")
_ON_DARK = ("#56B4E9", "#E69F00", "#00B887", "#CC79A7", "#F0E442", "#E8702A", "#EEEEEE")


def is_dark() -> bool:
    return QGuiApplication.palette().color(QPalette.ColorRole.Base).lightness() < 128


def run_colour(number: int) -> QColor:
    colours = _ON_DARK if is_dark() else _ON_LIGHT
    return QColor(colours[number % len(colours)])


def error_colour() -> QColor:
    return QColor("#FF8A80" if is_dark() else "#B3261E")
