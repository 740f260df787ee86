"""Running a model over blocks of rows."""

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block, rows_in_a_block
from moapy.learners.model import Model

NO_STOPS = np.empty(0, np.int64)


class Driver:
    def __init__(self, model: Model, vote_count: int, measurements: tuple[str, ...]) -> None:
        self.model, self.vote_count, self.all_measurements = model, vote_count, measurements
        self.measurements = tuple(dict.fromkeys(measurements))  # a wrapper may end with a name that it began with
        self.most_rows = rows_in_a_block(vote_count)

    def run(self, block: Block, stops: Ints, *, test: bool, train: bool) -> tuple[Floats, Floats]:
        """Return the votes for each row (none unless `test`), and the model's measurements at each stop."""
        votes = np.empty((len(block) * test, self.vote_count))
        measured = np.empty((len(stops), len(self.all_measurements)))
        self.run_into(block, block.weights if train else np.zeros(len(block)), votes, stops, measured)
        return votes, measured[:, : len(self.measurements)]

    def finish(self) -> None:
        """Train on any rows that were put off only until more should come."""

    def run_into(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        """Train with these weights in place of the block's, and fill in the last two arrays."""
        self.run_model(block, weights, votes, stops, measured)
        if self.vote_count > 1:
            self.model.follow_with_prior(block.targets, weights, votes)

    def run_model(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        self.model.run_block(block.inputs, block.targets, weights, votes, stops, measured)
