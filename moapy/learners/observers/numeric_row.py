"""The numeric inputs of one row, side by side in lanes."""

import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import Compiled
from moapy.core.header import NUMERIC, Header
from moapy.core.lanes import WIDTH, Lanes, gather, load, padded, store


class NumericRow(Compiled):
    """An input that is missing or infinite is NaN here, and so is the padding after the last."""

    def __init__(self, header: Header) -> None:
        positions = header.positions(*NUMERIC)
        self.count, self.groups = len(positions), padded(len(positions)) // WIDTH
        self.positions = np.zeros(padded(self.count), np.int64)
        self.positions[: self.count] = positions
        self.padding = np.where(np.arange(padded(self.count)) < self.count, 0.0, math.nan)
        self.values = np.empty(padded(self.count))

    def look_at(self, x: Floats) -> None:
        for group in range(self.groups):
            values = gather(x, self.positions, group * WIDTH)
            store(self.values, group * WIDTH, values + (values * 0.0 + load(self.padding, group * WIDTH)))

    def lanes(self, group: int) -> Lanes:
        return load(self.values, group * WIDTH)
