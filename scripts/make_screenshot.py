"""Run one of the app's examples, and save a picture of the window. With no arguments, it is the README's."""

import argparse
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from moapy_gui.app import application
from moapy_gui.theme import THEMES, apply_theme
from moapy_gui.window import MainWindow


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default=str(Path(__file__).parents[1] / "docs" / "app.png"))
    parser.add_argument("--example", type=int, default=0, help="counted from 0")
    parser.add_argument("--theme", choices=THEMES, default="Light")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    options = parser.parse_args()
    application()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Path(folder))
        apply_theme(options.theme)
        window.resize(*options.size)
        window.show()
        window.running.run_example(window.examples[options.example])
        while not window.runs.by_id or window.queue.unfinished():
            QTest.qWait(100)
        QTest.qWait(500)
        window.grab().save(options.picture)
        window.close()


if __name__ == "__main__":
    main()
