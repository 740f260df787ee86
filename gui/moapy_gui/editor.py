"""The two views of the task, kept in step, and what can be run from them."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QPalette
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QWidget

from moapy.experiments.store import MOA, MOAPY
from moapy.options.errors import MoaOnlyError, TaskError
from moapy.options.pasted import java_memory_options, task_text
from moapy.tasks.task import Task
from moapy_gui.command_bar import CommandBar
from moapy_gui.draft import MOST_RUNS_IN_A_SWEEP, Draft
from moapy_gui.option_tree import OptionTree
from moapy_gui.theme import colour, error_colour
from moapy_gui.widgets import column, holding, named, plain_label, row

_HINT = "Select an option to see its help. A list in a field, such as 50, 100, 200, runs every value."


class Editor(QObject):
    """`top` and `side` are its two widgets."""

    run_wanted = Signal()

    def __init__(self, parent: QObject, task: Task) -> None:
        super().__init__(parent)
        self.draft = Draft(self, task)
        self.bar, self.tree = CommandBar(), OptionTree(self.draft)
        self.engine = named(QComboBox(), "Engine", "Run on moapy, or on a real MOA jar")
        self.engine.addItem("moapy", MOAPY)
        self.engine.addItem("MOA", MOA)
        self.run_button = named(QPushButton("Run"), "Run", "Run the task (Ctrl+R)")
        self.compare_button = QPushButton("Compare")
        self.compare_button.setToolTip("Run self-training and co-training, each with its reference")
        self.find = named(QLineEdit(placeholderText="Find an option", clearButtonEnabled=True), "Find an option")
        self.message, self.help = plain_label(), plain_label(_HINT, quiet=True)
        self._message_is_error = self._tree_refused = False
        self.top, self.side = self._lay_out()
        self._connect()
        self._show_draft(False)

    def say(self, message: str, *, error: bool = True) -> None:
        self._message_is_error = error
        self._tint_message()
        self.message.setText(message[:1].upper() + message[1:] if message.partition(" ")[0].isalpha() else message)
        self.message.setVisible(bool(message))

    def commit_field(self) -> None:
        """Take what is being typed in a field of the tree."""
        if (field := self.side.focusWidget()) and field.hasFocus() and self.tree.isAncestorOf(field):
            field.clearFocus()

    def moa_only_text(self) -> str:
        """Return the task in the bar if moapy cannot parse it, which leaves it to MOA."""
        return task_text(self.bar.toPlainText()).text.strip() if self.bar.error else ""

    def java_memory_options(self) -> list[str]:
        return java_memory_options(self.bar.toPlainText())

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.moa_only_text() or str(self.draft.task))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._tint_message()
        return False

    def _tint_message(self) -> None:
        palette = QPalette()
        quiet = colour(QPalette.ColorRole.PlaceholderText)
        palette.setColor(QPalette.ColorRole.WindowText, error_colour() if self._message_is_error else quiet)
        self.message.setPalette(palette)

    def _lay_out(self) -> tuple[QWidget, QWidget]:
        font = self.run_button.font()
        font.setBold(True)
        self.run_button.setFont(font)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.help.setFixedHeight(4 * self.help.fontMetrics().lineSpacing())
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        controls = row(self.bar, self.engine, self.compare_button, self.run_button, grows=self.bar)
        for control in (self.engine, self.compare_button, self.run_button):
            control.setMinimumHeight(control.fontMetrics().height() + 13)
            controls.setAlignment(control, Qt.AlignmentFlag.AlignTop)
        top = holding(column(controls, self.message))
        top.installEventFilter(self)
        return top, holding(column(self.find, self.tree, self.help, grows=self.tree))

    def _connect(self) -> None:
        self.draft.changed.connect(self._show_draft)
        self.bar.parsed.connect(self.draft.type_in)
        self.bar.refused.connect(self._show_state)
        self.bar.submitted.connect(self.run_button.click)
        self.engine.currentIndexChanged.connect(self._show_state)
        self.tree.refused.connect(self._refuse_field)
        self.tree.explained.connect(self.help.setText)
        self.find.textChanged.connect(self.tree.find)
        self.run_button.clicked.connect(self._run)

    def _show_draft(self, typed: bool) -> None:
        if not typed:
            self.bar.show_task(self.draft.task)
        self._tree_refused = False
        self._show_state()

    def _show_state(self) -> None:
        error: TaskError | None = self.bar.error
        left_to_moa = error is not None and self.engine.currentData() == MOA and not self.draft.for_experiment
        count = 1 if self.draft.for_experiment else len(self.draft.grid.cells(MOST_RUNS_IN_A_SWEEP))
        self.run_button.setText(f"Run {count} tasks" if count > 1 and not error else "Run")
        self.run_button.setEnabled(
            not self._tree_refused and (not error or left_to_moa) and bool(self.bar.toPlainText().strip())
        )
        self.compare_button.setEnabled(not error and not self._tree_refused)
        self.tree.setEnabled(not isinstance(error, MoaOnlyError))
        if isinstance(error, MoaOnlyError):
            advice = "It will run on MOA." if left_to_moa else "Choose MOA, beside Run, to run it there."
            advice = "A spec file can leave a learner to MOA." if self.draft.for_experiment else advice
            self.say(f"{error.fact}. {advice}", error=not left_to_moa)
        else:
            self.say(str(error or ""))

    def _refuse_field(self, cause: str) -> None:
        self._tree_refused = True
        self._show_state()
        self.say(cause)

    def _run(self) -> None:
        self.commit_field()
        if self.run_button.isEnabled():
            self.say("")
            self.run_wanted.emit()
