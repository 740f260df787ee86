"""Watching and stopping a run."""

from collections.abc import Sequence

from moapy.core.arrays import Floats
from moapy.learners.learned import LearnedModel

CURVE, WINDOW, OVERALL = "curve", "window", "overall"
"""The series of a run: the task's own curve, and the two previews, scored over the latest rows and over all."""


class Monitor:
    """Its methods are called between blocks, on the thread that runs the task. Watching never changes a result."""

    preview_points = 0
    """About how many points each preview should have, whatever the task's sample frequency. 0 asks for none."""

    def begin(self, model: LearnedModel) -> None:
        """Take the model that is about to learn."""

    def progress(self, done: int, expected: int | None) -> None:
        """Take the number of rows so far, and about how many there will be."""

    def extend(self, series: str, names: Sequence[str], rows: Floats) -> None:
        """Take new rows of a series."""

    def confusion(self, matrix: Floats) -> None:
        """With previews, take the weight of each actual class (row) that was predicted as each class (column)."""

    def should_stop(self) -> bool:
        """Say whether to end the run now, with the rows so far. To pause it, wait in here."""
        return False
