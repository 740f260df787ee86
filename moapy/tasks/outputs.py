"""The files that a task appends to as it runs."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from moapy.core.arrays import Floats, first_largest
from moapy.core.block import Block
from moapy.core.compiled import kernel
from moapy.core.files import is_replaceable, open_to_append, whole_file
from moapy.core.header import Header
from moapy.evaluation.curve import Curve, csv_line, csv_rows
from moapy.formats.delimited import LineFormat
from moapy.options.kinds import path_of


class _Appended:
    def __init__(self, file: str) -> None:
        self._path = path_of(file)
        self._file = open_to_append(self._path) if file else None

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # only what `_write` has already failed on is left to write
                self._file.close()

    def _write(self, data: bytes) -> None:
        try:
            if self._file:
                self._file.write(data)
                self._file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None


class CurveDump(_Appended):
    """The curve's header and rows, after any columns of text that are the same in every row.

    Every row is as wide as the header. Columns that a model gains later are held back, and added at the end.
    """

    def __init__(self, file: str, constants: dict[str, str]) -> None:
        super().__init__(file)
        self._constants, self._width, self._later_columns = constants, 0, Curve()
        self._start = self._end = self._path.stat().st_size if file and is_replaceable(self._path) else 0

    def add(self, names: Sequence[str], rows: Floats) -> None:
        if self._file and len(rows):
            header = b"" if self._width else csv_line([*self._constants, *names])
            self._width = width = self._width or len(names)
            self._later_columns.extend(names[width:], rows[:, width:])
            if len(names) < width:
                rows = np.pad(rows, [(0, 0), (0, width - len(names))], constant_values=math.nan)
            prefix = csv_line([*self._constants.values(), ""]).rstrip(b"\n") if self._constants else b""
            text = header + b"".join(prefix + line for line in csv_rows(rows[:, :width]).splitlines(keepends=True))
            self._write(text)
            self._end += len(text)

    def close(self) -> None:
        super().close()
        # The lines cannot be widened in a pipe, nor among those that another run has appended meanwhile.
        if self._later_columns.names and is_replaceable(self._path) and self._path.stat().st_size == self._end:
            text = self._path.read_bytes()
            halves = zip(text[self._start :].splitlines(), self._later_columns.csv().splitlines(), strict=True)
            with whole_file(self._path) as file:
                file.write(text[: self._start])
                file.writelines(b"%b,%b\n" % pair for pair in halves)


class PredictionFile(_Appended):
    """A line for each row, with the prediction and the target. A class is given by its index."""

    def __init__(self, file: str, header: Header) -> None:
        super().__init__(file)
        self._classes = header.classes
        indices = [*map(str, range(header.classes)), " ? "]
        self._format = LineFormat(2, {0: indices, 1: indices} if header.classes else {})

    def add(self, block: Block, votes: Floats) -> None:
        if self._file:
            predicted, targets = votes[:, 0].copy(), block.targets
            if self._classes:
                _choose(votes, predicted)
                targets = np.nan_to_num(targets, nan=self._classes)
            self._write(self._format.lines(np.column_stack([predicted, targets])))


@kernel
def _choose(votes: Floats, predicted: Floats) -> None:
    for row in range(len(votes)):
        predicted[row] = first_largest(votes[row])
