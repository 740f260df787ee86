"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from moapy.core.version import __version__
from moapy_gui.theme import THEMES, apply_theme

if TYPE_CHECKING:
    from moapy_gui.window import MainWindow

_Key = QKeySequence.StandardKey


def add_menus(window: "MainWindow") -> None:
    for title, fill in (("&File", _file), ("&Edit", _edit), ("&View", _view), ("&Run", _run), ("&Help", _help)):
        fill(window.menuBar().addMenu(title), window)


def _file(menu: QMenu, window: "MainWindow") -> None:
    menu.addAction("&Open…", _Key.Open, window.files.ask_and_open)
    recent = menu.addMenu("Open &recent")

    def list_recent() -> None:
        recent.clear()
        for file in window.files.recent():
            recent.addAction(file.replace("&", "&&"), partial(window.files.open, file))
        recent.setEnabled(not recent.isEmpty())

    menu.aboutToShow.connect(list_recent)
    menu.addAction("&Export…", QKeySequence("Ctrl+E"), window.files.ask_and_export)
    menu.addSeparator()
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), window.quit)


def _edit(menu: QMenu, window: "MainWindow") -> None:
    editor = window.editor
    menu.addAction("&Undo", _Key.Undo, editor.draft.undo)
    menu.addAction("&Redo", _Key.Redo, editor.draft.redo)
    menu.addSeparator()
    menu.addAction("&Copy the task", QKeySequence("Ctrl+Shift+C"), editor.copy)
    menu.addAction("Edit the &task", QKeySequence("Ctrl+K"), editor.bar.take_focus)
    menu.addAction("&Find an option", _Key.Find, editor.find.setFocus)
    menu.addAction("Reset the &option", QKeySequence("Ctrl+0"), lambda: editor.tree.reset_option(editor.tree.focused))


def _view(menu: QMenu, window: "MainWindow") -> None:
    for number, family in enumerate(window.families, 1):
        menu.addAction(family, QKeySequence(f"Ctrl+{number}"), partial(window.switch_to, family))
    menu.addSeparator()
    menu.addAction("&Fit the plot", QKeySequence("Ctrl+Shift+F"), window.plots.fit)
    menu.addAction("&Log scale", QKeySequence("Ctrl+Shift+L"), window.plots.log.toggle)
    themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
    for theme in THEMES:
        action = group.addAction(themes.addAction(theme, partial(_choose_theme, window, theme)))
        action.setCheckable(True)
        action.setChecked(theme == window.settings.value("theme", THEMES[0]))


def _choose_theme(window: "MainWindow", theme: str) -> None:
    window.settings.setValue("theme", theme)
    apply_theme(theme)


def _run(menu: QMenu, window: "MainWindow") -> None:
    menu.addAction("&Run", QKeySequence("Ctrl+R"), window.editor.run_button.click)
    examples = menu.addMenu("E&xamples")
    for example in window.examples:
        examples.addAction(example.title, partial(window.running.run_example, example))
    menu.addAction("Choose a &MOA jar…", window.running.ask_for_jar)
    menu.addSection("Selected runs")
    menu.addActions(window.table.actions())


def _help(menu: QMenu, window: "MainWindow") -> None:
    def about() -> None:
        box = QMessageBox(window, text=f"moapy {__version__}")
        box.setWindowTitle("About moapy")
        box.setInformativeText("Learning on data streams, with MOA's task strings, files and numbers.")
        box.setDetailedText(f"Runs are kept in {window.store.path}")
        box.open()

    menu.addAction("&About moapy", about)
