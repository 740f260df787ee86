"""Starting the app."""

import gc
import signal

from PySide6.QtWidgets import QApplication

from moapy.core.termination import SIGNALS
from moapy.experiments.store import data_folder
from moapy_gui.window import MainWindow


def application() -> QApplication:
    running = QApplication.instance()
    running = running if isinstance(running, QApplication) else QApplication(["moapy"])
    running.setStyle("Fusion")
    return running


def launch(task_or_file: str = "") -> int:
    running = application()
    for number in (signal.SIGINT, *SIGNALS):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)  # a handler in Python would wait for the event loop to end
    window = MainWindow(data_folder())
    window.start_with(task_or_file)
    window.show()
    window.warm_up()
    gc.freeze()  # collecting among all that is loaded by now would stall the window
    return running.exec()
