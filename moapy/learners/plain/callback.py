"""A compiled model that calls Python for each row, so that every task can drive it like any other."""

import ctypes
import math
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from moapy.core.arrays import NUMBER_TYPES, Floats, copy_into
from moapy.core.compiled import allocates
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Header
from moapy.learners.model import Model

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double, ctypes.c_double)
_failures = threading.local()


class LearnerFailed(MoapyError):
    """The learner's own code raised an exception, which is this one's cause."""

    def __init__(self, worker: object = None, error: BaseException | None = None) -> None:
        """Compiled code raises only constants, so by default this is what the callback left."""
        worker, self.__cause__ = (worker, error) if error else getattr(_failures, "last", (None, None))
        places = traceback.extract_tb(self.__cause__.__traceback__ if self.__cause__ else None)
        own = next((place for place in places if Path(place.filename).parent != Path(__file__).parent), None)
        where = f" at {own.filename}, line {own.lineno}" if own else ""
        super().__init__(f"{type(worker).__name__} failed{where}: {type(self.__cause__).__name__}: {self.__cause__}")


class Callback(Model):
    def __init__(self, function: Any, x: Floats, votes: Floats, anchor: Any) -> None:
        super().__init__()
        self.function, self.x, self.votes, self.anchor = function, x, votes, anchor

    def predict(self, x: Floats, votes: Floats) -> None:
        self.learn(x, math.nan, 0.0)
        copy_into(votes, self.votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        copy_into(self.x, x)
        if not self.function(y, weight):
            raise LearnerFailed

    def size(self) -> int:
        return 0

    def start_from(self, trained_weight: float) -> None:
        self.trained_weight = trained_weight

    @allocates
    def prior_so_far(self) -> tuple[Floats, int]:
        return self.prior_weights, self.prior_rows

    def weight_so_far(self) -> float:
        return self.trained_weight


class _Anchor(ctypes.c_int):
    """An array on this keeps the callback alive for as long as compiled code holds the model."""

    function: Any


def model_calling(worker: Any, header: Header) -> Callback:
    """`worker` has `predict_one` and `learn_one`. It is the model's attribute `worker`."""
    x, votes, classes = np.zeros(len(header.inputs)), np.zeros(header.vote_count), header.classes

    def call(y: float, weight: float) -> bool:
        try:
            if weight:
                worker.learn_one(x.copy(), int(y) if classes else y, weight)
            else:
                _write_votes(worker.predict_one(x.copy()), votes, classes)
        except BaseException as error:  # none can pass through compiled code
            _failures.last = worker, error
            return False
        return True

    anchor = _Anchor()
    anchor.function = _CALLBACK(call)
    model = Callback(anchor.function, x, votes, np.frombuffer(anchor, np.uint8))  # type: ignore[call-overload]
    vars(model)["worker"] = worker
    return model


def _is_class(prediction: Any, classes: int) -> bool:
    return isinstance(prediction, NUMBER_TYPES) and 0 <= (index := float(prediction)) < classes and index.is_integer()


def _write_votes(prediction: Any, votes: Floats, classes: int) -> None:
    if not classes:
        votes[0] = math.nan if prediction is None else prediction
        return
    if prediction is None or _is_class(prediction, classes):
        votes.fill(0.0)
        votes[int(prediction or 0)] = prediction is not None
        return
    if isinstance(prediction, Mapping) and all(label in range(classes) for label in prediction):
        prediction = [prediction.get(label, 0.0) for label in range(classes)]
    if np.shape(prediction) != (classes,):
        wanted = f"a class from 0 to {classes - 1}, {classes} votes, a dict of votes, or None"
        raise ValueError(f"predict_one must give {wanted}, not {shorten(repr(prediction))}")
    votes[:] = np.nan_to_num(prediction) if math.isnan(sum(prediction)) else prediction
