"""A preview of the task's file, with the choice of its target."""

from functools import partial
from pathlib import PurePath

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHeaderView, QLabel, QSplitter, QWidget

from moapy.experiments.for_app.file_summary import AttributeSummary, FileSummary
from moapy.streams.files import FileStream
from moapy_gui.jobs import Jobs
from moapy_gui.tables import TextTable
from moapy_gui.widgets import column, named, plain_label, row

_MOST_REMARKS = 5


class DataView(QWidget):
    target_picked = Signal(int)
    """The stream's class index."""
    summarised = Signal(str)
    """The kind of the target."""
    failed = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._stream: FileStream | None = None
        self.summary: FileSummary | None = None
        self.caption, self.target = plain_label(quiet=True), named(QComboBox(), "Target")
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.target.setMinimumContentsLength(18)
        self.attributes, self.first_rows = TextTable("Attributes"), TextTable("First rows")
        self.distribution = TextTable("Distribution of the target")
        self.distribution.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.attributes.horizontalHeader().setStretchLastSection(True)
        self._tables = QSplitter()
        for table in (self.attributes, self.first_rows, self.distribution):
            self._tables.addWidget(table)
        self._tables.setSizes([400, 330, 210])
        self._label = QLabel("&Target")
        self._label.setBuddy(self.target)
        self.setLayout(
            layout := column(
                row(self.caption, self._label, self.target, grows=self.caption), self._tables, None, grows=self._tables
            )
        )
        layout.setStretch(1, 1000)
        layout.setContentsMargins(6, 6, 6, 6)
        self.target.activated.connect(lambda _: self.target_picked.emit(self.target.currentData()))
        self._say("Open or drop an ARFF, CSV or Parquet file to see it here.")

    def show_stream(self, stream: object, *, again: bool = False) -> None:
        stream = stream if isinstance(stream, FileStream) and stream.file else None
        if stream == self._stream and not again:
            return
        self._stream = stream
        self._say(f"Reading {PurePath(stream.file).name}…" if stream else "The task's stream is not a file.")
        if stream:
            self._jobs.submit("summarise", partial(self._take, stream), stream=str(stream))

    def _say(self, text: str, summary: FileSummary | None = None) -> None:
        self.summary = summary
        self.caption.setText(text)
        for widget in (self._tables, self._label, self.target):
            widget.setVisible(summary is not None)

    def _take(self, stream: FileStream, summary: FileSummary, cause: str) -> None:
        if stream is not self._stream:
            return
        if cause:
            self._say(cause)
            self.failed.emit(cause)
            return
        attributes, count = summary["attributes"], summary["attribute_count"]
        rows = f"{summary['rows']:,} rows" if summary["whole"] else f"the first {summary['rows']:,} rows"
        missing = sum(attribute["missing"] for attribute in attributes)
        listed = f" ({len(attributes):,} listed)" * (len(attributes) < count)
        facts = f"{PurePath(stream.file).name}: {count:,} attributes{listed}, {rows}, {missing:,} missing cells"
        left_out = [f"left out {summary['left_out']}"] if summary["left_out"] else []
        self._say("; ".join([facts, *summary["remarks"][:_MOST_REMARKS], *left_out]), summary)
        self.target.clear()
        for attribute in attributes:
            is_last = attribute is attributes[-1] and not stream.ignore
            self.target.addItem(attribute["name"], -1 if is_last else attribute["number"])
        self.target.setCurrentIndex([attribute["number"] for attribute in attributes].index(summary["target"]))
        self._fill_tables(attributes, target := attributes[self.target.currentIndex()])
        self.summarised.emit(target["kind"])

    def _fill_tables(self, attributes: list[AttributeSummary], target: AttributeSummary) -> None:
        facts = [(a["name"], a["kind"], f"{a['missing']:,}", a["values"]) for a in attributes]
        self.attributes.fill(
            ("Attribute", "Kind", "Missing", "Values"), len(facts), lambda r, c: facts[r][c], left_aligned=4
        )
        names = [attribute["name"] for attribute in attributes]
        self.first_rows.fill(names, len(target["first"]), lambda r, c: attributes[c]["first"][r])
        bars, most = target["bars"], max((count for _, count in target["bars"]), default=0) or 1
        self.distribution.fill(
            (target["name"], "Rows"),
            len(bars),
            lambda r, c: f"{bars[r][1]:,}" if c else bars[r][0],
            share=lambda r, c: c * bars[r][1] / most,
            left_aligned=1,
        )
