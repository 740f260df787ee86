"""Rows that are collected to be learned together."""

import numpy as np

from moapy.core.arrays import Floats, copy_into, fill, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates, kernel, outlined
from moapy.core.header import Header
from moapy.core.state import State, are_within, require
from moapy.learners.model import Model


class Chunk(Compiled):
    __state__ = State(learned="count class_counts", growing="inputs targets weights")

    def __init__(self, header: Header, size: int) -> None:
        self.size, self.count, self.class_counts = size, 0, np.zeros(header.classes)
        self.inputs, self.targets, self.weights = np.zeros((0, len(header.inputs))), np.zeros(0), np.zeros(0)

    def __check__(self, columns: Columns) -> None:
        require(
            count=0 <= self.count < self.size
            and self.count <= len(self.targets) == len(self.inputs) == len(self.weights)
        )
        require(targets=are_within(self.targets, columns.classes))
        labels = self.inputs[: self.count, columns.is_nominal]
        rows, nominals = np.nonzero(~np.isnan(labels))
        require(inputs=are_within(labels[rows, nominals], columns.label_counts[columns.is_nominal][nominals]))

    def add(self, x: Floats, y: float, weight: float) -> bool:
        """Say whether the chunk is now full."""
        if self.count == len(self.targets):
            self.grow()
        copy_into(self.inputs[self.count], x)
        self.targets[self.count], self.weights[self.count] = y, weight
        self.class_counts[int(y)] += 1.0
        self.count += 1
        return self.count == self.size

    @allocates
    def grow(self) -> None:
        rows = self.count + 1
        self.inputs, self.targets = with_room(self.inputs, rows), with_room(self.targets, rows)
        self.weights = with_room(self.weights, rows)

    def clear(self) -> None:
        self.count = 0
        fill(self.class_counts, 0.0)

    @outlined
    def teach_row(self, model: Model, row: int) -> None:
        model.train(self.inputs[row], self.targets[row], self.weights[row])

    def teach(self, model: Model) -> None:
        for row in range(self.count):
            self.teach_row(model, row)


@kernel
def error_of_guessing(class_counts: Floats, rows: int) -> float:
    """Return the mean squared error of voting for each class by its share of the rows."""
    error = 0.0
    for count in class_counts:
        error += count / rows * (1.0 - count / rows) ** 2
    return error
