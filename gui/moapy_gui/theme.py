"""Light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from moapy.experiments.styles import ON_DARK, ON_LIGHT, style_of

THEMES = ("System", "Light", "Dark")
_Role = QPalette.ColorRole
_COLOURS = {
    (_Role.Window,): ("#F3F4F6", "#26282D"),
    (_Role.Base, _Role.ToolTipBase): ("#FFFFFF", "#1B1D21"),
    (_Role.AlternateBase,): ("#F7F8FA", "#212328"),
    (_Role.Button,): ("#FAFAFB", "#34373E"),
    (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText): ("#1D2025", "#E6E8EB"),
    (_Role.PlaceholderText,): ("#666D78", "#9BA2AD"),
    (_Role.Mid,): ("#D0D4DA", "#454952"),
    (_Role.Highlight,): ("#D6E7F7", "#2D4A66"),
    (_Role.HighlightedText,): ("#1D2025", "#FFFFFF"),
    (_Role.Link, _Role.Accent): ("#0A66B2", "#6CB4F0"),
}


def apply_theme(theme: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = theme == "Dark" or (theme == "System" and system_is_dark)
    palette = QPalette(QColor(_COLOURS[_Role.Button,][dark]), QColor(_COLOURS[_Role.Window,][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(("#A0A5AD", "#6C727C")[dark]))
    QApplication.setPalette(palette)
    # Fusion's outlines vanish on a dark ground, so there a field stands out by its fill.
    palette.setColor(_Role.Base, QColor(("#FFFFFF", "#363940")[dark]))
    for field in ("QLineEdit", "QCheckBox", "QComboBox"):
        QApplication.setPalette(palette, field)  # type: ignore[arg-type]


def colour(role: QPalette.ColorRole) -> QColor:
    return QGuiApplication.palette().color(role)


def is_dark() -> bool:
    return colour(_Role.Base).lightness() < 128


def run_colour(style: int) -> QColor:
    return QColor((ON_DARK if is_dark() else ON_LIGHT)[style_of(style)[0]])


def error_colour() -> QColor:
    return QColor("#FF8A80" if is_dark() else "#B3261E")
