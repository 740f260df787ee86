"""The latest rows, laid out for measuring the distance to all of them."""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, fill, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates, kernel, outlined
from moapy.core.header import NO_LABELS, Header
from moapy.core.state import State, are_within, require
from moapy.core.state_steps import Added


class Window(Compiled):
    """A ring with a row of `values` for each input. `scaled` has them on their range, redone when that changes.

    An infinite input counts as missing, and a missing one is as far from any other as it could be.
    """

    __state__ = State(
        learned="nominal count position lows highs",
        growing="targets weights",
        any_shape="values scaled",
        steps=[Added("weights", lambda old: np.ones(len(old["targets"])))],
    )

    def __init__(self, header: Header, width: int) -> None:
        inputs = len(header.inputs)
        self.nominal = np.array([attribute.kind == "nominal" for attribute in header.inputs], np.bool_)
        self.width, self.count, self.position = width, 0, 0
        self.values, self.scaled = np.zeros((inputs, 0)), np.zeros((inputs, 0))
        self.targets, self.weights = np.zeros(0), np.zeros(0)
        self.lows, self.highs = np.full(inputs, math.inf), np.full(inputs, -math.inf)

    def __check__(self, columns: Columns) -> None:
        room = len(self.targets)
        require(
            nominal=np.array_equal(self.nominal, columns.is_nominal),
            count=0 <= self.count <= room <= self.width,
            position=0 <= self.position < self.width and self.count in (self.position, self.width),
            values=self.values.shape == (columns.inputs, room),
            scaled=self.scaled.shape == (columns.inputs, room) and not np.isinf(self.scaled).any(),
            weights=len(self.weights) == room and (self.weights[: self.count] > 0.0).all(),
            targets=not columns.classes or are_within(self.targets, columns.classes),
        )

    def take_inputs(self, label_counts: Ints) -> None:
        for i in range(len(label_counts)):
            self.nominal[i] = label_counts[i] != NO_LABELS

    @outlined
    def add(self, x: Floats, y: float, weight: float) -> None:
        at, replaces = self.position, self.count == self.width
        if at == len(self.targets):
            self.grow()
        self.position, self.count = (at + 1) % self.width, min(self.count + 1, self.width)
        self.targets[at], self.weights[at] = y, weight
        for i in range(len(x)):
            value, old = x[i] if math.isfinite(x[i]) else math.nan, self.values[i, at] if replaces else math.nan
            self.values[i, at] = value
            low, high = self.lows[i], self.highs[i]
            if not self.nominal[i] and value != old and (value < low or value > high or old in (low, high)):
                self.find_range(i)
            self.scaled[i, at] = self.on_range(i, value)

    @allocates
    def grow(self) -> None:
        room = min(2 * self.count + 16, self.width)
        values, scaled = np.zeros((len(self.values), room)), np.zeros((len(self.values), room))
        for i in range(len(values)):
            copy_into(values[i], self.values[i])
            copy_into(scaled[i], self.scaled[i])
        self.values, self.scaled = values, scaled
        self.targets, self.weights = with_room(self.targets, room)[:room], with_room(self.weights, room)[:room]

    def find_range(self, i: int) -> None:
        values, scaled, low, high = self.values[i][: self.count], self.scaled[i], math.inf, -math.inf
        for value in values:
            low, high = value if value < low else low, value if value > high else high
        if low != self.lows[i] or high != self.highs[i]:
            self.lows[i], self.highs[i] = low, high
            for row in range(len(values)):
                scaled[row] = _scaled(values[row], low, high)

    def on_range(self, i: int, value: float) -> float:
        return value if self.nominal[i] else _scaled(value, self.lows[i], self.highs[i])

    def measure_distances(self, x: Floats, squares: Floats) -> None:
        fill(squares, 0.0)
        for i in range(len(x)):
            own, others = self.on_range(i, x[i]) if math.isfinite(x[i]) else math.nan, self.scaled[i]
            if self.nominal[i]:
                for row in range(len(squares)):
                    squares[row] += 0.0 if others[row] == own else 1.0
            elif math.isnan(own):
                for row in range(len(squares)):
                    squares[row] += 1.0 if math.isnan(others[row]) else _farthest(others[row]) ** 2
            else:
                to_missing = _farthest(own)
                for row in range(len(squares)):
                    gap = to_missing if math.isnan(others[row]) else own - others[row]
                    squares[row] += gap * gap


@kernel
def _scaled(value: float, low: float, high: float) -> float:
    return (value - low) / (high - low) if high > low else value * 0.0


@kernel
def _farthest(scaled: float) -> float:
    return 1.0 - scaled if scaled < 0.5 else scaled
