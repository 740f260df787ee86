"""Watching and stopping a run."""

from collections.abc import Sequence

from moapy.core.arrays import Floats


class Monitor:
    """Its methods are called between blocks, on the thread that runs the task. Watching never changes a result."""

    preview_points = 0
    """About how many points `preview` should get over the run, whatever the task's own sample frequency."""

    def progress(self, done: int, expected: int | None) -> None:
        """Take the number of rows so far, and about how many there will be."""

    def preview(self, names: Sequence[str], rows: Floats) -> None:
        """Take new points for a live plot."""

    def should_stop(self) -> bool:
        """Say whether to end the run now, with the rows so far. To pause it, wait in here."""
        return False
