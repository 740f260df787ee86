"""Running a model over blocks of rows."""

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block, rows_in_a_block
from moapy.learners.model import Model


class Driver:
    def __init__(self, model: Model, vote_count: int, measurements: tuple[str, ...]) -> None:
        self.model, self.vote_count, self.measurements = model, vote_count, measurements
        self.most_rows = rows_in_a_block(vote_count)

    def run(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        """Return the votes for each row (none unless `test`), and the model's measurements at each stop."""
        votes = np.empty((len(block) * test, self.vote_count))
        measured = np.empty((len(stops), len(self.measurements)))
        self._run(block, block.weights if train else np.zeros(len(block)), votes, stops, measured)
        return votes, measured

    def _run(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        self.model.run_block(block.inputs, block.targets, weights, votes, stops, measured)
