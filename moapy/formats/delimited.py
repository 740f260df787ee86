"""Rows of numbers and words as lines with commas: the body of an ARFF file, a curve or a file of predictions."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from moapy.core.arrays import Bytes, Floats, Ints, copy_into
from moapy.core.compiled import kernel
from moapy.formats.decimals.shortest import LONGEST_DECIMAL, write_decimal
from moapy.formats.text import encode

_COMMA, _NEWLINE, _MISSING = b",\n?"


class LineFormat:
    """Prints each cell as a number or, in a column that has `words`, as the word with that index. NaN is `?`."""

    def __init__(self, columns: int, words: Mapping[int, Sequence[str]]) -> None:
        self._first_word = np.full(columns, -1)
        self._longest_line = (columns - len(words)) * (LONGEST_DECIMAL + 1)
        encoded: list[bytes] = []
        for column, choices in words.items():
            self._first_word[column] = len(encoded)
            encoded += (own := [encode(word) for word in choices])
            self._longest_line += max(map(len, own), default=0) + 2
        self._letters = np.frombuffer(b"".join(encoded), np.uint8)
        self._bounds = np.cumsum([0, *map(len, encoded)])

    def lines(self, cells: Floats) -> bytes:
        out = np.empty(max(self._longest_line, min(len(cells) * self._longest_line, 1 << 20)), np.uint8)
        pieces: list[bytes] = []
        while len(cells) or not pieces:
            rows, size = _write_lines(cells, self._first_word, self._bounds, self._letters, out, self._longest_line)
            pieces.append(out[:size].tobytes())
            cells = cells[rows:]
        return b"".join(pieces)


@kernel
def _write_lines(
    cells: Floats, first_word: Ints, bounds: Ints, letters: Bytes, out: Bytes, room: int
) -> tuple[int, int]:
    """Write rows while `out` has room for one more, and return their number and length."""
    row = end = 0
    while row < len(cells) and end + room <= len(out):
        for column in range(len(first_word)):
            cell = cells[row, column]
            if math.isnan(cell):
                out[end] = _MISSING
                end += 1
            elif first_word[column] < 0:
                end = write_decimal(cell, out, end)
            else:
                index = first_word[column] + int(cell)
                word = letters[bounds[index] : bounds[index + 1]]
                copy_into(out[end:], word)
                end += len(word)
            out[end] = _COMMA
            end += 1
        out[end - 1] = _NEWLINE
        row += 1
    return row, end
