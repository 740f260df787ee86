"""Reading an ARFF file a block at a time."""

import math
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats, Records
from moapy.core.block import rows_in_a_block
from moapy.core.errors import DataError, shorten
from moapy.formats.arff import rows
from moapy.formats.arff.declarations import read_declarations
from moapy.formats.arff.rows import DEFERRED_CELL, NO_FAULT, RowParser
from moapy.formats.arff.tokens import token_text
from moapy.formats.chunks import Chunks
from moapy.formats.dates import DatePattern
from moapy.formats.rows import Rows

_FAULTS = {
    rows.TOO_FEW: "the row has {column} of {count} values",
    rows.TOO_MANY: "the row has more than {count} values: '{token}' is one too many",
    rows.EMPTY_FIELD: "the value of '{name}' is empty; write ? for a missing one",
    rows.OPEN_QUOTE: "a quote is never closed",
    rows.BAD_INDEX: "the sparse index '{token}' is not one of 0 to {last}",
    rows.REPEATED_INDEX: "the sparse index {column} is given twice",
    rows.NO_VALUE: "the sparse index {column} has no value",
    rows.OPEN_ROW: "a brace is never closed",
    rows.BAD_WEIGHT: "the weight '{token}' is not a number of 0 or more",
    rows.STRAY: "'{token}' does not belong here",
}
_MISSING = ("?", "<null>")  # the second is KEEL's


class _Misfit(NamedTuple):
    row: int
    column: int
    line: int
    text: str


class ArffReader:
    """Without `strings`, string cells are read as missing."""

    def __init__(self, path: Path, *, strings: bool = True) -> None:
        with ExitStack() as on_failure:
            self._chunks = Chunks(path)
            on_failure.callback(self.close)
            self.relation, self.attributes = read_declarations(self._chunks)
            self._parser = RowParser(self.attributes, strings=strings)
            on_failure.pop_all()
        self._header_lines = self._chunks.line - 1
        self._dates = {i: DatePattern(a.date_pattern) for i, a in enumerate(self.attributes) if a.kind == "date"}
        self._failure: DataError | None = None
        self.block_rows = rows_in_a_block(len(self.attributes))
        self._deferred = np.empty(self.block_rows * len(self.attributes), DEFERRED_CELL)

    def close(self) -> None:
        self._chunks.close()

    @property
    def expected_rows(self) -> int | None:
        lines = self._chunks.expected_lines
        return None if lines is None else max(lines - self._header_lines, 0)

    def read(self, most: int) -> Rows:
        """Return up to `most` rows, and none only at the end. The rows before a faulty line come before its error."""
        most = min(most, self.block_rows)
        while True:
            if self._failure:
                raise self._failure
            more = self._chunks.has_more()
            block = self._parse(most)
            if len(block.values) or not (more and most):
                return block

    def _parse(self, most: int) -> Rows:
        chunks = self._chunks
        values, weights = np.empty((most, len(self.attributes))), np.empty(most)
        count, deferred, chunks.position, chunks.line, fault, column, start, end = self._parser.parse(
            chunks.text, chunks.position, chunks.line, values, weights, self._deferred
        )
        if fault != NO_FAULT:
            cause = _FAULTS[fault].format(
                column=column,
                count=len(self.attributes),
                last=len(self.attributes) - 1,
                name=shorten(self.attributes[column].name),
                token=shorten(token_text(chunks.data[start:end], 0)),
            )
            self._failure = DataError(chunks.path, chunks.line, cause)
        return self._settle(self._deferred[:deferred], values, weights, count)

    def _settle(self, cells: Records, values: Floats, weights: Floats, count: int) -> Rows:
        texts = {"": 0}  # first, since that is what a sparse row leaves out
        is_date = np.isin(cells["column"], list(self._dates))
        misfits = self._settle_dates(cells[is_date], values)
        for row, column, kind, start, end, line in cells[~is_date].tolist():
            text = token_text(self._chunks.data[start:end], kind)
            try:
                values[row, column] = self._value(column, text, texts)
            except ValueError:
                misfits.append(_Misfit(row, column, line, text))
                break
        if misfits:
            first = min(misfits)
            cause = self._misfit(first.column, first.text)
            self._failure, count = DataError(self._chunks.path, first.line, cause), first.row
        return Rows(values[:count], weights[:count], list(texts))

    def _settle_dates(self, cells: Records, values: Floats) -> list[_Misfit]:
        misfits, data = [], self._chunks.data
        for column, pattern in self._dates.items():
            own = cells[cells["column"] == column]
            texts = [token_text(data[start:end], kind) for _, _, kind, start, end, _ in own.tolist()]
            values[own["row"], column] = moments = pattern.milliseconds(texts)
            unread = (i for i in np.flatnonzero(np.isnan(moments)) if texts[i] not in _MISSING)
            misfits += [_Misfit(int(own["row"][i]), column, int(own["line"][i]), texts[i]) for i in islice(unread, 1)]
        return misfits

    def _value(self, column: int, text: str, texts: dict[str, int]) -> float:
        attribute = self.attributes[column]
        if attribute.kind == "string":
            return texts.setdefault(text, len(texts))
        if attribute.kind == "nominal" and text in attribute.label_indices:
            return attribute.label_indices[text]
        if text in _MISSING:
            return math.nan
        if attribute.kind == "nominal" or "_" in text:
            raise ValueError(text)
        return float(text)

    def _misfit(self, column: int, text: str) -> str:
        attribute = self.attributes[column]
        wanted = {
            "nominal": f"one of the labels {{{shorten(','.join(attribute.labels))}}}",
            "date": f"a date of the form {attribute.date_pattern}",
            "numeric": "a number",
        }
        return f"'{shorten(text)}' is not {wanted[attribute.kind]}, which '{shorten(attribute.name)}' needs"
