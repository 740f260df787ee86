"""One warm-up for all the semi-supervised runs that differ only in their threshold and their share unlabelled."""

from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from moapy.core.block import Block
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.model import Model
from moapy.learners.semisupervised.co_training import CoTraining, CoTrainingRegressor
from moapy.streams.feed import Feed
from moapy.streams.memory import MemorySource
from moapy.streams.stream import Source, Stream
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.loop import Loop
from moapy.tasks.monitor import Monitor
from moapy.tasks.semi_supervised import EvaluatePrequentialSemiSupervised

_MOST_CELLS = 1 << 25
_KEPT = 4  # the threads of a Dask worker each have their own


def warm_up_of(task: EvaluationTask) -> EvaluationTask | None:
    """Return the same for all the tasks that can share a warm-up, and nothing for one that cannot."""
    if type(task) is not EvaluatePrequentialSemiSupervised or task.time_limit >= 0 or not task.warm_up_percent:
        return None
    learner = task.learner.replace(threshold=0) if isinstance(task.learner, CoTrainingRegressor) else task.learner
    return task.replace(learner=learner, unlabelled_percent=0, evaluator=type(task).evaluator.default)


def after_shared_warm_up(task: EvaluationTask) -> EvaluationTask:
    """Return a task with the same result, which starts from the warm-up that this process keeps."""
    if (start := _warmed_up(warm_up_of(task))) is None:
        return task
    rest = _Rest(**task.values)
    rest.start = start
    return rest


class _Kept(Stream):
    def __init__(self, header: Header, blocks: list[Block]) -> None:
        super().__init__()
        self.header, self.blocks = header, blocks

    def open(self, *, strings: bool = False) -> Source:
        return MemorySource(self.header, self.blocks)


class _Start(NamedTuple):
    model: Model
    rows: int
    seconds: float
    rest: _Kept


@lru_cache(1)
def _in_memory(stream: Stream, limit: int | None) -> _Kept | None:
    with closing(stream.open()) as source, closing(Feed(source, limit, ahead=False)) as feed:
        blocks, cells = [feed.take(0)], 0
        for block in feed:
            blocks.append(block)
            if (cells := cells + block.inputs.size + 2 * len(block)) > _MOST_CELLS:
                return None
        return _Kept(source.header, blocks)


@lru_cache(_KEPT)
def _warmed_up(task: EvaluatePrequentialSemiSupervised) -> _Start | None:
    kept = _in_memory(task.fitted_stream(), task.row_limit())
    if kept is None:
        return None
    task = task.replace(stream=kept)
    with closing(Workers(1)) as workers, task.looping(Monitor(), workers, None) as (learned, loop):
        task.warm_up(loop)
        rest = _Kept(kept.header, [loop.feed.take(0), *loop.feed])
    targets = np.concatenate([block.targets for block in kept.blocks])[: loop.warm_up_rows]
    # A row that is unlabelled for real would make the warm-up depend on the threshold.
    return _Start(learned.model, loop.warm_up_rows, loop.seconds, rest) if np.isfinite(targets).all() else None


class _Rest(EvaluatePrequentialSemiSupervised):
    start: _Start

    def fitted_stream(self) -> Stream:
        return self.start.rest

    def driver(self, header: Header, workers: Workers) -> Driver:
        model = self.learner.copy_model(self.start.model, header)
        if isinstance(model, CoTraining):
            model.set_threshold(self.learner.values["threshold"])
        return self.hiding(self.learner.driver_of(model, header, workers))

    def warm_up(self, loop: Loop) -> None:
        loop.warm_up_rows, loop.seconds = self.start.rows, self.start.seconds
