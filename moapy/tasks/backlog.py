"""Models that learn each row some time after they have predicted it."""

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, with_room
from moapy.core.block import Block
from moapy.core.compiled import Compiled, allocates, outlined
from moapy.learners.driver import Driver
from moapy.learners.model import Model


class Backlog(Compiled):
    """A queue of up to `most` rows, as a ring that grows when it has to. Each row ends in its target and weight."""

    def __init__(self, inputs: int, most: int) -> None:
        self.rows, self.most = np.empty((1, inputs + 2)), most
        self.oldest = self.next = self.count = 0

    def add(self, x: Floats, y: float, weight: float) -> None:
        if self.next == len(self.rows):
            self.grow()
        row = self.rows[self.next]
        copy_into(row, x)
        row[len(x)], row[len(x) + 1] = y, weight
        self.next, self.count = self.after(self.next), self.count + 1

    @allocates
    def grow(self) -> None:
        self.rows = with_room(self.rows, self.next + 1)

    def after(self, position: int) -> int:
        return position + 1 if position + 1 < self.most else 0

    def drop_oldest(self) -> None:
        self.oldest, self.count = self.after(self.oldest), self.count - 1

    def teach_oldest(self, model: Model) -> None:
        row = self.rows[self.oldest]
        model.train_outermost(row[:-2], row[-2], row[-1])
        self.drop_oldest()


class Delayed(Model):
    def __init__(self, inner: Model, inputs: int, delay: int) -> None:
        super().__init__()
        self.inner, self.delay, self.backlog = inner, delay, Backlog(inputs, delay + 1)

    @outlined
    def measure(self, out: Floats) -> None:
        self.inner.measure(out)


class LearnsFirst(Delayed):
    """Learns what is due, and then predicts. Rows that are not predicted it learns at once, or keeps the last of."""

    def __init__(self, inner: Model, inputs: int, delay: int, *, in_batches: bool, early: bool) -> None:
        super().__init__(inner, inputs, delay)
        self.left_waiting, self.early = 1 if in_batches else delay, early

    def train(self, x: Floats, y: float, weight: float) -> None:
        if self.early:
            self.inner.train_outermost(x, y, weight)
            return
        self.backlog.add(x, y, weight)
        if self.backlog.count > self.delay:
            self.backlog.drop_oldest()

    def test_then_train(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.backlog.add(x, y, weight)
        if self.backlog.count > self.delay:
            while self.backlog.count > self.left_waiting:
                self.backlog.teach_oldest(self.inner)
        self.inner.choose(x, votes)


class PredictsFirst(Delayed):
    """The delay is counted in the rows that it is to learn, which are those with a weight."""

    def train(self, x: Floats, y: float, weight: float) -> None:
        if weight > 0.0:
            self.backlog.add(x, y, weight)
            if self.backlog.count > self.delay:
                self.backlog.teach_oldest(self.inner)

    def test_then_train(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.inner.choose(x, votes)
        self.train(x, y, weight)


class DelayedDriver(Driver):
    def __init__(self, inner: Driver, delayed: Delayed) -> None:
        super().__init__(inner.model, inner.vote_count, inner.all_measurements)
        self._delayed = delayed

    def run_into(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        self._delayed.run_block(block.inputs, block.targets, weights, votes, stops, measured)
