"""The unit in which rows travel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from moapy.core.arrays import Floats

BLOCK_CELLS = 1 << 19


def rows_in_a_block(cells_a_row: int) -> int:
    return max(1, BLOCK_CELLS // max(cells_a_row, 8))


@dataclass(slots=True)
class Block:
    """Consecutive rows of a stream. A missing value is NaN."""

    inputs: Floats
    targets: Floats
    weights: Floats
    texts: Sequence[str] = ()
    """What the string cells of this block index, so that no table of strings grows with the stream."""

    @classmethod
    def blank(cls, rows: int, inputs: int) -> Self:
        return cls(np.empty((rows, inputs)), np.empty(rows), np.ones(rows))

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: slice) -> "Block":
        return Block(self.inputs[rows], self.targets[rows], self.weights[rows], self.texts)
