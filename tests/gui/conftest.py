import pytest

from moapy_gui.app import application
from moapy_gui.window import MainWindow
from tests.gui.user import User


@pytest.fixture
def open_app(qtbot, qapp, tmp_path):
    """Every window that a test opens has the same data folder."""
    application()
    windows = []

    def open_window():
        windows.append(window := MainWindow(tmp_path / "app"))
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return User(qtbot, window)

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def user(open_app):
    return open_app()
