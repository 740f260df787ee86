"""What every filter is."""

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import Compiled
from moapy.core.header import Header
from moapy.options.component import Component


class RowFilter(Compiled):
    def filter_row(self, x: Floats, y: float, weight: float) -> float:
        """Change the inputs in place, and return the new target."""
        raise NotImplementedError

    def filter_rows(self, inputs: Floats, targets: Floats, weights: Floats) -> None:
        for row in range(len(targets)):
            targets[row] = self.filter_row(inputs[row], targets[row], weights[row])


class Filter(Component, role="filter", package="moa.streams.filters"):
    def build(self, header: Header) -> RowFilter:
        raise NotImplementedError


class CellFilter(RowFilter):
    """Changes each value by itself, in the order of the file. The target has the column after the last input."""

    def __init__(self, header: Header) -> None:
        attributes = (*header.inputs, header.target)
        columns = list(range(len(header.inputs)))
        columns.insert(len(columns) if header.target_position is None else header.target_position, len(columns))
        self.columns = np.array([column for column in columns if attributes[column].kind != "string"], np.int64)
        self.nominal = np.array([attribute.kind == "nominal" for attribute in attributes])
        # The labels of all columns, end to end.
        self.first_label = np.cumsum([0, *(len(attribute.labels) for attribute in attributes)], dtype=np.int64)

    def filter_number(self, column: int, value: float, weight: float) -> float:
        raise NotImplementedError

    def filter_label(self, column: int, value: float, weight: float) -> float:
        raise NotImplementedError

    def filter_row(self, x: Floats, y: float, weight: float) -> float:
        for column in self.columns:
            value = x[column] if column < len(x) else y
            if self.nominal[column]:
                value = self.filter_label(column, value, weight)
            else:
                value = self.filter_number(column, value, weight)
            if column < len(x):
                x[column] = value
            else:
                y = value
        return y
