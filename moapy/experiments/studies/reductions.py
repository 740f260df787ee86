"""How much unlabelled rows lower the error: by the paper's measure, and with the setting chosen on other seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats
from moapy.experiments.semi_supervised import reduction


class Design(NamedTuple):
    shares: Sequence[int]
    overlaps: Sequence[int]
    thresholds: Sequence[float]
    """The first is 0, which gives the reference."""


class Scores(NamedTuple):
    """One column of a data set's runs, by seed and share unlabelled; for co-training, then by overlap and threshold."""

    plain: Floats
    self_training: Floats
    co_training: Floats

    def complete(self) -> bool:
        return all(np.isfinite(table).all() for table in self)

    def at(self, share: int) -> "Scores":
        return Scores(*(table[:, share] for table in self))


def papers_co_training(errors: Scores) -> float:
    """Take the lowest mean error of the grid, references included, against the reference with its overlap."""
    means = errors.co_training.mean(axis=0)
    overlap, threshold = np.unravel_index(means.argmin(), means.shape)
    return float(reduction(means[overlap, 0], means[overlap, threshold]))


def papers_self_training(errors: Scores) -> float:
    return max(float(reduction(errors.plain.mean(), errors.self_training.mean())), 0.0)


class Choice(NamedTuple):
    """The setting of co-training that is best on the first half of the seeds."""

    overlap: int
    threshold: int
    other_seeds: slice

    def scores(self, scores: Scores) -> Floats:
        return scores.co_training[self.other_seeds, self.overlap, self.threshold]

    def against_reference(self, scores: Scores) -> Floats:
        return reduction(scores.co_training[self.other_seeds, self.overlap, 0], self.scores(scores))

    def against_plain(self, scores: Scores) -> Floats:
        return reduction(scores.plain[self.other_seeds], self.scores(scores))


def chosen_setting(errors: Scores) -> Choice:
    half = max(len(errors.co_training) // 2, 1)
    means = errors.co_training[:half, :, 1:].mean(axis=0)
    overlap, threshold = np.unravel_index(means.argmin(), means.shape)
    return Choice(int(overlap), int(threshold) + 1, slice(half, None))
