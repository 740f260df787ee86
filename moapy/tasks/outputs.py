"""The files that a task appends to as it runs."""

from collections.abc import Sequence

import numpy as np

from moapy.core.arrays import Floats, first_largest
from moapy.core.block import Block
from moapy.core.compiled import kernel
from moapy.core.header import Header
from moapy.evaluation.curve import csv_line, csv_rows
from moapy.formats.delimited import LineFormat
from moapy.options.kinds import path_of


class _Appended:
    def __init__(self, file: str) -> None:
        self._file = path_of(file).open("ab", buffering=0) if file else None

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write(self, data: bytes) -> None:
        try:
            while self._file and data:
                data = data[self._file.write(data) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, self._file and self._file.name) from None


class CurveDump(_Appended):
    """The curve's header and rows, after any columns of text that are the same in every row."""

    def __init__(self, file: str, constants: dict[str, str]) -> None:
        super().__init__(file)
        self._constants, self._started = constants, False

    def add(self, names: Sequence[str], rows: Floats) -> None:
        if self._file and len(rows):
            header = b"" if self._started else csv_line([*self._constants, *names])
            prefix = csv_line([*self._constants.values(), ""]).rstrip(b"\n") if self._constants else b""
            self._write(header + b"".join(prefix + line for line in csv_rows(rows).splitlines(keepends=True)))
            self._started = True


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
