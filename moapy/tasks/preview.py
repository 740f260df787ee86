"""What a watcher sees beyond the task's own scores."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import Block
from moapy.core.header import Header
from moapy.evaluation.confusion import confusion_matrix
from moapy.evaluation.evaluator import Scorer
from moapy.learners.driver import NO_STOPS
from moapy.tasks.loop import Step
from moapy.tasks.monitor import Monitor

_MOST_BEHIND = 4


class SecondOpinion:
    """Scores the same votes by a second evaluator, and counts confusions, on a thread of its own."""

    def __init__(self, scorer: Scorer, names: Sequence[str], header: Header, monitor: Monitor, empty: Step) -> None:
        """It gives the scores that are named, with NaN for any that the scorer lacks."""
        self._columns = [scorer.measurements.index(name) if name in scorer.measurements else -1 for name in names]
        self._scorer, self._monitor = scorer, monitor
        self._matrix = confusion_matrix(header)
        self._thread = ThreadPoolExecutor(1, "moapy-preview")
        self._coming: deque[tuple[Future[Floats], Callable[[Floats], None]]] = deque()
        self._score(empty.block, empty.votes, NO_STOPS)  # compiles

    def add(self, block: Block, votes: Floats, stops: Ints, then: Callable[[Floats], None]) -> None:
        """`then` gets the scores at the stops, on the caller's thread, now or during a later call."""
        self._coming.append((self._thread.submit(self._score, block, votes, stops), then))
        self._deliver(_MOST_BEHIND)

    def close(self) -> None:
        self._deliver(0)
        self._thread.shutdown()

    def _score(self, block: Block, votes: Floats, stops: Ints) -> Floats:
        if self._matrix is not None:
            self._scorer.add_confusions(block, votes, self._matrix)
        return np.column_stack([self._scorer.score(block, votes, stops), np.full(len(stops), np.nan)])[:, self._columns]

    def _deliver(self, most_behind: int) -> None:
        while self._coming and (len(self._coming) > most_behind or self._coming[0][0].done()):
            scores, then = self._coming.popleft()
            then(scores.result())
        if self._matrix is not None:
            self._monitor.confusion(self._matrix)
