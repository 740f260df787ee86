"""The numeric inputs of one row, side by side in lanes."""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled
from moapy.core.header import NUMERIC, Header
from moapy.core.lanes import WIDTH, Lanes, gather, load, padded, store
from moapy.core.state import State, are_within, require


class NumericRow(Compiled):
    """An input that is missing or infinite is NaN here, and so is the padding after the last."""

    __state__ = State(learned="count groups positions", scratch="values")

    def __init__(self, header: Header) -> None:
        positions, room = header.positions(*NUMERIC), padded(len(header.inputs))
        self.count, self.groups = len(positions), padded(len(positions)) // WIDTH
        self.positions = np.zeros(room, np.int64)
        self.positions[: self.count] = positions
        self.padding = np.repeat([0.0, math.nan], room)
        self.values = np.zeros(room)

    def __check__(self, columns: Columns) -> None:
        room = len(self.values)
        require(count=0 <= self.count <= room, groups=0 <= self.groups * WIDTH <= room)
        require(positions=are_within(self.positions, columns.inputs))

    def make_room(self, count: int) -> None:
        self.groups = (count + WIDTH - 1) // WIDTH

    def watch(self, positions: Ints) -> None:
        self.count = len(positions)
        copy_into(self.positions, positions)

    def look_at(self, x: Floats) -> None:
        padding = len(self.values) - self.count
        for at in range(0, self.groups * WIDTH, WIDTH):
            values = gather(x, self.positions, at)
            store(self.values, at, values + (values * 0.0 + load(self.padding, padding + at)))

    def lanes(self, group: int) -> Lanes:
        return load(self.values, group * WIDTH)
