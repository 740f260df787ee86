"""What every evaluator is."""

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.core.compiled import Compiled
from moapy.core.header import Header
from moapy.evaluation.confusion import count_confusion
from moapy.options.component import Component


class Scores(Compiled):
    """The compiled side of an evaluator. It only reads votes, so one pass can feed several."""

    def add(self, votes: Floats, y: float, weight: float) -> None:
        raise NotImplementedError

    def add_row(self, x: Floats, votes: Floats, y: float, weight: float) -> None:
        """Override this in place of `add` if the truth is among the inputs."""
        self.add(votes, y, weight)

    def add_rows(self, inputs: Floats, votes: Floats, targets: Floats, weights: Floats) -> None:
        for row in range(len(votes)):
            self.add_row(inputs[row], votes[row], targets[row], weights[row])

    def measure(self, out: Floats) -> None:
        """Write the scores so far. Change no later score."""
        raise NotImplementedError

    def add_block(
        self, inputs: Floats, votes: Floats, targets: Floats, weights: Floats, stops: Ints, out: Floats
    ) -> None:
        start = 0
        for i in range(len(stops) + 1):
            end = stops[i] if i < len(stops) else len(votes)
            self.add_rows(inputs[start:end], votes[start:end], targets[start:end], weights[start:end])
            if i < len(stops):
                self.measure(out[i])
            start = end


class Evaluator(Component, role="evaluator", package="moa.evaluation"):
    beyond_moa: tuple[str, ...] = ()
    """The measurements that MOA lacks. In a curve they come after all of its columns."""

    headline = ""
    """The measurement to look at first."""

    overall = False
    """Whether it scores all rows alike, and not mainly the latest."""

    def counterpart(self) -> "Evaluator | None":
        """Return the evaluator with like columns that is overall if this one is not, and the reverse, if one is."""
        raise NotImplementedError

    def over_all_rows(self) -> "Evaluator":
        """Return the evaluator that gives these scores over all rows alike."""
        return self if self.overall else self.counterpart() or self

    def measurements(self, header: Header) -> tuple[str, ...]:
        raise NotImplementedError

    def build(self, header: Header) -> Scores:
        raise NotImplementedError


class Scorer:
    """An evaluator at work."""

    def __init__(self, evaluator: Evaluator, header: Header) -> None:
        self.measurements, self._scores = evaluator.measurements(header), evaluator.build(header)

    def score(self, block: Block, votes: Floats, stops: Ints) -> Floats:
        """Add the block's votes, and return the scores after the first `stops[i]` of its rows."""
        out = np.empty((len(stops), len(self.measurements)))
        self._scores.add_block(block.inputs, votes, block.targets, block.weights, stops, out)
        return out

    def add_confusions(self, block: Block, votes: Floats, matrix: Floats) -> None:
        count_confusion(votes, block.targets, block.weights, matrix)
