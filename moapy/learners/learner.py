"""The declared side of a learner."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from moapy.core.errors import MoapyError, shorten
from moapy.core.header import NUMERIC, Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.options.component import Component
from moapy.options.kinds import path_of

DEFAULT_SEED = 1
PERIOD_COUNTS = ("Change detected", "Warning detected")
"""The measurements that count from the last row of the curve. An ensemble reports them after [avg] and [err]."""


def period_columns(names: Iterable[str]) -> list[str]:
    """Return the columns that count from the last row of the curve, and so add up over its rows."""
    return [name for name in names if name.replace("[avg] ", "") in PERIOD_COUNTS]


class Learner(Component, role="learner", package="moa.classifiers"):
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

    def change_column(self) -> str:
        """Name the column that, in a monitor's previews, has the number of changes detected so far, if one has."""
        return next(iter(period_columns(self.measurements())), "")

    def driver(self, header: Header, seed: int, workers: Workers) -> Driver:
        return self.driver_of(self.build(header, seed), header, workers)

    def driver_of(self, model: Any, header: Header, workers: Workers) -> Driver:
        """Set a model that this learner built to work, trained or not."""
        return Driver(model, header.vote_count, self.measurements())


class Classifier(Learner, role="classifier"):
    pass


class Regressor(Learner, role="regressor"):
    pass


@dataclass(frozen=True, repr=False)
class LearnedModel:
    """The model of a run. `str()` shows what it has learned."""

    learner: Learner
    model: Model
    header: Header

    def lines(self) -> Iterator[str]:
        return self.learner.describe(self.model, self.header)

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
