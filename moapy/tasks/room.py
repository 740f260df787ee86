"""Refusing a task whose options ask for more memory than there is. The sums are the least that it would take."""

import math

from moapy.core.header import Header
from moapy.core.memory import require_memory
from moapy.learners.learner import Learner
from moapy.learners.limits import models_in
from moapy.options.component import Component
from moapy.streams.generators.generator import Generator
from moapy.streams.shuffled import CacheShuffledStream
from moapy.streams.stream import Stream

_CELL_BYTES = 8
_ROW_LIMITS = ("instance_limit", "max_instances", "train_size")
_ROWS_HELD = {
    "kNN": "width",
    "LearnNSE": "period",
    "AccuracyUpdatedEnsemble": "chunk_size",
    "AccuracyWeightedEnsemble": "chunk_size",
    "EvaluateInterleavedChunks": "chunk_size",
    "EvaluatePrequentialDelayed": "delay",
    "EvaluatePrequentialDelayedCV": "delay",
    "WindowAUCImbalancedPerformanceEvaluator": "width",
    "WindowClassificationPerformanceEvaluator": "width",
    "WindowRegressionPerformanceEvaluator": "width",
}


def require_room(task: Component) -> None:
    for part in task.walk():
        if isinstance(part, CacheShuffledStream) and part.stream.is_endless():
            twice = 2 * _row_bytes(_generated_header(part.stream))  # the blocks, and then all of them joined
            require_memory(part.most_rows * twice, f"shuffling {part.most_rows:,} rows (-m)")
    learner, stream = task.values.get("learner"), task.values.get("stream")
    if not (isinstance(learner, Learner) and isinstance(stream, Stream)):
        return
    folds = task.values.get("folds", 1)
    header = _generated_header(stream) if stream.is_endless() else None
    if header and task.values.get("time_limit", -1) < 0 and task.values.get("instance_limit") != 0:
        _require_room_for_rows(task, _row_bytes(header), folds)


def _require_room_for_rows(task: Component, row_bytes: int, folds: int) -> None:
    """A window, a chunk or a queue fills only as far as the run goes."""
    rows = min((task.values[key] for key in _ROW_LIMITS if task.values.get(key, 0) > 0), default=math.inf)
    if task.values.get("cache_test"):
        require_memory(task.values["test_size"] * row_bytes, "keeping the rows to test on (-n)")
    holders = [(task, 1, row_bytes), *((part, copies, row_bytes) for part, copies in models_in(task.values["learner"]))]
    holders += [(task.values["evaluator"], 1, 2 * _CELL_BYTES)] if "evaluator" in task.values else []
    for part, copies, each in holders:
        if keyword := _ROWS_HELD.get(part.moa_name.rpartition(".")[2]):
            held, option = min(part.values[keyword], rows), getattr(type(part), keyword)
            require_memory(
                folds * copies * held * each, f"holding {held:,} rows (-{option.letter} of {part.short_name()})"
            )


def _row_bytes(header: Header | None) -> int:
    return _CELL_BYTES * (2 + (len(header.inputs) if header else 0))


def _generated_header(stream: Stream) -> Header | None:
    """Return that of the widest generator in it, which takes no building."""
    columns = max((part.attributes() for part in stream.walk() if isinstance(part, Generator)), key=len, default=[])
    return Header("", tuple(columns[:-1]), columns[-1]) if columns else None
