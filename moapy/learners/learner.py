"""The declared side of a learner."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Self

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import NUMERIC, Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.model import COMMON_MEASUREMENTS, Model, copy_of
from moapy.options.component import Component
from moapy.options.kinds import path_of

DEFAULT_SEED = 1
PERIOD_COUNTS = ("Change detected", "Warning detected")
"""The measurements that count from the last row of the curve. An ensemble reports them after [avg] and [err]."""


def period_columns(names: Iterable[str]) -> list[str]:
    """Return the columns that count from the last row of the curve, and so add up over its rows."""
    return [name for name in names if name.replace("[avg] ", "") in PERIOD_COUNTS]


class Learner(Component, role="learner", package="moa.classifiers"):
    """Its settings never change. `partial_fit` trains a model of its own, which no task uses."""

    can_be_saved = True

    def build(self, header: Header, seed: int) -> Model:
        """Return an untrained model for rows like these. `seed` is the task's, for a learner with no seed option."""
        raise NotImplementedError

    def describe(self, model: Any, header: Header) -> Iterator[str]:
        """Yield the lines that show a reader what a model built by this learner has learned."""
        raise NotImplementedError

    def own_measurements(self) -> tuple[str, ...]:
        """Name what the model's `measure_own` writes."""
        return ()

    def measurements(self) -> tuple[str, ...]:
        return COMMON_MEASUREMENTS + self.own_measurements()

    def driver(self, header: Header, seed: int, workers: Workers) -> Driver:
        return self.driver_of(self.build(header, seed), header, workers)

    def driver_of(self, model: Any, header: Header, workers: Workers) -> Driver:
        """Set a model that this learner built to work, trained or not."""
        return Driver(model, header.vote_count, self.measurements())

    def copy_model(self, model: Model, header: Header) -> Model:
        return copy_of(model)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Train on one row or many, of an array or a data frame. Give `classes` if the first rows lack some."""
        fitting = vars(self).get("_fitting") or import_module("moapy.learners.fitting").Fitting.begun(
            self, X, y, classes
        )
        fitting.train(X, y, sample_weight)
        self._fitting = fitting
        return self

    def predict(self, X: Any) -> Any:
        """Return the class or the number for each row. A label that the model never saw counts as missing."""
        return self._begun().predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """Return each row's votes as shares, with a column for each of `classes_`."""
        return self._begun().chances(X)

    @property
    def classes_(self) -> Any:
        return self._begun().classes

    @property
    def model_(self) -> "LearnedModel":
        """The model that `partial_fit` has trained."""
        return self._begun().learned

    def _begun(self) -> Any:
        if "_fitting" not in vars(self):
            raise _NotFitted(f"{self.short_name()} has not learned yet: call partial_fit first")
        return self._fitting


class _NotFitted(MoapyError, AttributeError):
    pass


class Classifier(Learner, role="classifier"):
    pass


class Regressor(Learner, role="regressor"):
    pass


@dataclass(frozen=True, repr=False)
class LearnedModel:
    """The model of a run. `str()` shows what it has learned, and it predicts and trains as a learner does."""

    learner: Learner
    model: Model
    header: Header

    def lines(self) -> Iterator[str]:
        return self.learner.describe(self.model, self.header)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._fitting.train(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Any:
        return self._fitting.predict(X)

    def predict_proba(self, X: Any) -> Floats:
        return self._fitting.chances(X)

    @cached_property
    def _fitting(self) -> Any:
        return import_module("moapy.learners.fitting").Fitting(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a file, which a task takes as `file:PATH`."""
        import_module("moapy.learners.model_file").write_model(path_of(os.fspath(path)), self)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        return f"<LearnedModel of {self.learner}>"


class Trained(Learner):
    """Stands, in a task, for a model that has learned already."""

    def untrained(self) -> Learner:
        raise NotImplementedError

    def learned(self, monitor: Any, threads: int | None) -> LearnedModel:
        raise NotImplementedError


def require_target(role: type[Learner], header: Header) -> None:
    target = header.target
    if role is Classifier and not header.classes:
        wanted, task = "nominal", "predict numbers with EvaluatePrequentialRegression"
    elif role is Regressor and target.kind not in NUMERIC:
        wanted, task = "numeric", "predict classes with EvaluatePrequential"
    else:
        return
    found = {"nominal": "is nominal" if target.labels else "has no labels", "numeric": "is numeric"}
    raise MoapyError(
        f"a {role.role} needs a {wanted} target, but '{shorten(target.name)}' "
        f"{found.get(target.kind, f'is a {target.kind}')}. Choose another stream (-s) or target (its -c), or {task}"
    )
