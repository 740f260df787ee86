"""Views of the one run that is selected. Each reads it only while it is on show."""

import math
from typing import Any

import numpy as np
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from moapy.evaluation.confusion import MOST_CLASSES
from moapy.experiments.for_app.keeper import CONFUSION, MODEL
from moapy.experiments.store import MOAPY, Damaged, Store
from moapy.tasks.monitor import CURVE
from moapy_gui.runs import Run
from moapy_gui.tables import TextTable
from moapy_gui.widgets import column, plain_label

_MOST_MODEL_CHARACTERS = 400_000


class Detail(QWidget):
    def __init__(self, store: Store, body: QWidget) -> None:
        super().__init__()
        self._store, self.caption = store, plain_label(quiet=True)
        self._shown: object = None
        self.setLayout(layout := column(self.caption, body, grows=body))
        layout.setContentsMargins(6, 6, 6, 6)

    def show_run(self, run: Run | None) -> None:
        state = run and (run, run.name, run.record.revision, run.record.state, len(run.rows(CURVE).curve))
        if state != self._shown or run is None:
            self._shown = state
            about = self.fill(run)
            self.caption.setText(f"{run.name}: {run.record.message or about}" if run else "Select a run.")

    def fill(self, run: Run | None) -> str:
        """Return a caption."""
        raise NotImplementedError

    def report(self, run: Run | None, kind: str) -> Any:
        if run:
            try:
                return self._store.report(run.record.id, kind)
            except Damaged:
                self._store.mark_damaged(run.record.id)
        return None


class CurveDetail(Detail):
    def __init__(self, store: Store) -> None:
        self.table = TextTable("The run's own curve")
        super().__init__(store, self.table)

    def fill(self, run: Run | None) -> str:
        names, values = (run.rows(CURVE).curve.names, run.rows(CURVE).curve.values) if run else ((), np.empty((0, 0)))
        self.table.fill(names, len(values), lambda row, column: _number(values[row, column]))
        return "the task's own curve, with a row every -f instances."


class ModelDetail(Detail):
    def __init__(self, store: Store) -> None:
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setAccessibleName("Model")
        self._text = ""
        super().__init__(store, self.text)

    def fill(self, run: Run | None) -> str:
        text = "\n".join(self.report(run, MODEL) or [])
        if text != self._text:
            self._text = text
            self.text.setPlainText(
                text[:_MOST_MODEL_CHARACTERS] + "\n(and so on)" * (len(text) > _MOST_MODEL_CHARACTERS)
            )
        if run and run.record.engine != MOAPY:
            return "MOA's curves come without a model."
        return "the model is shown when the run is paused or ends." if run and run.active else "what it has learned."


class ConfusionDetail(Detail):
    def __init__(self, store: Store) -> None:
        self.table = TextTable("Confusion matrix")
        self.table.setAlternatingRowColors(False)
        super().__init__(store, self.table)

    def fill(self, run: Run | None) -> str:
        report = self.report(run, CONFUSION) or {"labels": [], "weights": np.empty((0, 0))}
        labels, weights = report["labels"], np.array(report["weights"])
        shares = weights / weights.sum(axis=1, keepdims=True).clip(1e-300)
        self.table.fill(
            [f"{label:>10}" for label in labels],
            len(labels),
            lambda row, column: _number(weights[row, column]),
            share=lambda row, column: float(shares[row, column]),
            side=labels,
        )
        if not labels:
            return f"there is a matrix for a classifier on moapy, with up to {MOST_CLASSES} classes."
        return "a row for each actual class, and a column for each predicted one."


def _number(value: float) -> str:
    return "?" if math.isnan(value) else f"{value:,.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.6g}"
