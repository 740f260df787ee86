"""Starting the app."""

import signal

from PySide6.QtWidgets import QApplication

from moapy_gui.window import MainWindow


def launch(task_or_file: str = "") -> int:
    application = QApplication(["moapy"])
    application.setApplicationName("moapy")
    application.setStyle("Fusion")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for the event loop to end
    window = MainWindow()
    window.start_with(task_or_file)
    window.show()
    return application.exec()
