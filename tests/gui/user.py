from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QStyle, QStyleOptionComboBox

from moapy_gui.runs import WINDOW_PANE

PATIENCE = 240_000
CONTROL = Qt.KeyboardModifier.ControlModifier


class User:
    """Works a window by mouse and keyboard, and counts the clicks."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.editor = qtbot, window, window.editor
        self.clicks = 0

    @property
    def runs(self):
        return self.window.runs.listed()

    @property
    def task(self):
        return self.editor.bar.toPlainText()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def click(self, widget, position=None):
        assert widget.isVisible()
        self.clicks += 1
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position or widget.rect().center())

    def click_cell(self, run, column):
        table = self.window.table
        self.click(table.viewport(), table.visualRect(table.list.index(self.runs.index(run), column)).center())

    def click_tab(self, bar, title):
        self.click(bar, bar.tabRect([bar.tabText(i) for i in range(bar.count())].index(title)).center())

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key, modifier)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.editor.bar.setFocus()
        self.press(Qt.Key.Key_A, CONTROL)
        self.press(Qt.Key.Key_V, CONTROL)

    def type_in(self, path, text):
        """Click the option's field, and type over what it holds."""
        editor = self.editor.tree.rows[path].editor
        self.click(editor if isinstance(editor, QLineEdit) else editor.lineEdit())
        self.qtbot.keyClick(editor, Qt.Key.Key_A, CONTROL)
        self.qtbot.keyClicks(editor, text)

    def choose(self, combo, text):
        option = QStyleOptionComboBox()
        combo.initStyleOption(option)
        arrow = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxArrow
        self.click(combo, combo.style().subControlRect(*arrow).center())
        self.qtbot.wait(QApplication.doubleClickInterval() + 50)  # Qt ignores a release that comes sooner
        view, index = combo.view(), combo.model().index(combo.findText(text), 0)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center())
        assert combo.currentText() == text

    def pick_file(self, button, path):
        """Typing the name and accepting it count as one click."""

        def answer():
            dialog = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QFileDialog) and w.isVisible())
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(path))
            self.qtbot.keyClick(field, Qt.Key.Key_Return)
            answered.append(True)

        answered = []
        QTimer.singleShot(0, answer)
        self.click(button)
        self.wait(lambda: answered)
        self.clicks += 1

    def drop(self, path):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path))])
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(600, 300), Qt.DropAction.CopyAction, files, *held))

    def run(self, task=None):
        if task:
            self.paste(task)
        self.click(self.editor.run_button)
        return self.runs[-1]

    def wait_for_the_end(self):
        self.wait(lambda: not any(run.active for run in self.runs))
        self.wait(lambda: not self.window.runs.loading and not self.window.plots.outdated)

    def drawn(self, run, pane=WINDOW_PANE):
        curve = self.window.plots.panes[pane].curves.get(run)
        return curve.getOriginalDataset() if curve and curve.xData is not None else ([], [])
