"""The rows of an ARFF file, dense or sparse, turned into numbers."""

import math
from collections.abc import Sequence

import numpy as np

from moapy.core.arrays import Bytes, Floats, Records, fill, record_type
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import Attribute
from moapy.formats.arff.labels import LabelTable
from moapy.formats.arff.tokens import CLOSE, COMMA, ESCAPED, LINE_END, OPEN, UNCLOSED, WORD, next_token
from moapy.formats.decimals.parse import parse_decimal

(
    NO_FAULT,
    TOO_FEW,
    TOO_MANY,
    EMPTY_FIELD,
    OPEN_QUOTE,
    BAD_INDEX,
    REPEATED_INDEX,
    NO_VALUE,
    OPEN_ROW,
    BAD_WEIGHT,
    STRAY,
) = range(11)
DEFERRED_CELL = record_type(row=np.int64, column=np.int64, kind=np.int64, start=np.int64, end=np.int64, line=np.int64)
"""A cell left to Python: a string, a date, a label with escapes, an odd number, or a mistake."""

_NUMBER, _LABEL, _TEXT, _SKIPPED = range(4)
_QUESTION_MARK = ord("?")


class RowParser(Compiled):
    def __init__(self, attributes: Sequence[Attribute], *, strings: bool) -> None:
        roles = {"numeric": _NUMBER, "nominal": _LABEL, "date": _TEXT, "string": _TEXT if strings else _SKIPPED}
        self.roles = np.array([roles[attribute.kind] for attribute in attributes])
        self.most_words = np.array(
            [max(text.count(" ") + 1 for text in (a.date_pattern, *a.labels)) for a in attributes]
        )
        self.labels = LabelTable(attributes)
        self.labels.fill_slots()
        self.last_given_on_line = np.zeros(len(attributes), np.int64)
        self.kind = self.start = self.end = self.position = self.line = self.row = self.column = self.deferred = 0

    def parse(
        self, text: Bytes, position: int, line: int, values: Floats, weights: Floats, deferred: Records
    ) -> tuple[int, int, int, int, int, int, int, int]:
        """Fill rows until they or the text run out, or a line is at fault.

        Return the rows and deferred cells filled, the position and line reached, and the fault with its column and
        its token's start and end.
        """
        self.position, self.line, self.row, self.deferred, fault = position, line, 0, 0, NO_FAULT
        while self.row < len(values) and self.position < len(text) and fault == NO_FAULT:
            deferred_before = self.deferred
            fault = self.parse_line(text, values[self.row], weights, deferred)
            if fault == NO_FAULT:
                self.line += 1
            else:
                self.deferred = deferred_before if fault != TOO_FEW and fault != TOO_MANY else self.deferred
                fault = OPEN_QUOTE if self.kind == UNCLOSED else fault
        return self.row, self.deferred, self.position, self.line, fault, self.column, self.start, self.end

    def parse_line(self, text: Bytes, row: Floats, weights: Floats, deferred: Records) -> int:
        self.column = 0
        self.advance(text)
        if self.kind == LINE_END or self.kind == COMMA:
            self.skip_commas(text)
            return NO_FAULT if self.kind == LINE_END else EMPTY_FIELD
        fault = self.parse_sparse(text, row, deferred) if self.kind == OPEN else self.parse_dense(text, row, deferred)
        if fault != NO_FAULT:
            return fault
        weights[self.row] = 1.0
        if self.kind == OPEN:
            self.advance(text)
            weights[self.row] = self.number(text)
            if not 0.0 <= weights[self.row] < math.inf:
                return BAD_WEIGHT
            self.advance(text)
            if self.kind != CLOSE:
                return OPEN_ROW
            self.advance(text)
            self.skip_commas(text)
        if self.kind != LINE_END:
            return STRAY
        self.row += 1
        return NO_FAULT

    def parse_dense(self, text: Bytes, row: Floats, deferred: Records) -> int:
        for column in range(len(row)):
            self.column = column
            if self.kind > ESCAPED:
                return EMPTY_FIELD if self.kind == COMMA else STRAY if self.kind == CLOSE else TOO_FEW
            self.parse_cell(text, row, deferred)
        self.skip_commas(text)
        return TOO_MANY if self.kind <= ESCAPED else NO_FAULT

    @outlined
    def parse_sparse(self, text: Bytes, row: Floats, deferred: Records) -> int:
        fill(row, 0.0)
        self.advance(text)
        while self.kind != CLOSE:
            if self.kind == LINE_END:
                return OPEN_ROW
            index = self.number(text)
            if not (0.0 <= index < len(row) and index == int(index)):
                return BAD_INDEX
            self.column = int(index)
            if self.last_given_on_line[self.column] == self.line:
                return REPEATED_INDEX
            self.last_given_on_line[self.column] = self.line
            self.advance(text)
            if self.kind > ESCAPED:
                return NO_VALUE
            self.parse_cell(text, row, deferred)
        self.advance(text)
        self.skip_commas(text)
        return NO_FAULT

    def parse_cell(self, text: Bytes, row: Floats, deferred: Records) -> None:
        """Take the present token as the cell of the present column, and move past it and its comma."""
        role, value = self.roles[self.column], math.nan
        missing = self.kind == WORD and self.end == self.start + 1 and text[self.start] == _QUESTION_MARK
        if not missing and role != _SKIPPED:
            if role == _NUMBER:
                value = self.number(text)
            else:
                if self.kind == WORD and self.most_words[self.column] > 1:
                    self.take_in_words(text)
                if role == _LABEL and self.kind != ESCAPED:
                    index = self.labels.index_of(self.column, text[self.start : self.end])
                    value = index if index >= 0 else math.nan
            if math.isnan(value):
                self.defer(deferred)
        row[self.column] = value
        self.advance(text)
        if self.kind == COMMA:
            self.advance(text)

    @outlined
    def take_in_words(self, text: Bytes) -> None:
        """Stretch the token over a label or date whose spaces were not quoted, as MOA writes them."""
        position = self.position
        for _ in range(self.most_words[self.column] - 1):
            kind, _, end, position = next_token(text, position)
            if kind != WORD:
                return
            if self.roles[self.column] == _TEXT or self.labels.index_of(self.column, text[self.start : end]) >= 0:
                self.end = self.position = end

    def defer(self, deferred: Records) -> None:
        cell = deferred[self.deferred]
        cell.row, cell.column, cell.line = self.row, self.column, self.line
        cell.kind, cell.start, cell.end = self.kind, self.start, self.end
        self.deferred += 1

    @outlined
    def number(self, text: Bytes) -> float:
        value, end = parse_decimal(text, self.start)
        return value if end == self.end else math.nan

    def skip_commas(self, text: Bytes) -> None:
        while self.kind == COMMA:
            self.advance(text)

    def advance(self, text: Bytes) -> None:
        self.kind, self.start, self.end, self.position = next_token(text, self.position)
