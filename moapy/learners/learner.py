"""The declared side of a learner."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from moapy.core.errors import MoapyError, shorten
from moapy.core.header import NUMERIC, Header
from moapy.core.workers import Workers
from moapy.learners import seeds
from moapy.learners.driver import Driver
from moapy.learners.estimator import Estimator
from moapy.learners.model import COMMON_MEASUREMENTS, Model, copy_of
from moapy.options.component import Component

if TYPE_CHECKING:
    from moapy.learners.learned import LearnedModel

DEFAULT_SEED = seeds.DEFAULT_SEED
PERIOD_COUNTS = ("Change detected", "Warning detected")
"""The measurements that count from the last row of the curve. An ensemble reports them after [avg] and [err]."""


def period_columns(names: Iterable[str]) -> list[str]:
    """Return the columns that count from the last row of the curve, and so add up over its rows."""
    return [name for name in names if name.replace("[avg] ", "") in PERIOD_COUNTS]


class Learner(Component, Estimator, role="learner", package="moa.classifiers"):
    """Its settings never change. `partial_fit` trains a model of its own, and a task that trains starts anew."""

    can_be_saved = True
    _is_fitted = False

    def __init_subclass__(cls, name: str = "", role: str = "", package: str = "") -> None:
        seeds.add_seed_option(cls, name)
        super().__init_subclass__(name, role, package)

    def build(self, header: Header, seed: int) -> Model:
        """Return an untrained model for rows like these. `seed` is the one to draw from, unless it declares its own."""
        raise NotImplementedError

    def describe(self, model: Any, header: Header) -> Iterator[str]:
        """Yield the lines that show a reader what a model built by this learner has learned."""
        yield str(self)

    def own_measurements(self) -> tuple[str, ...]:
        """Name what the model's `measure_own` writes."""
        return ()

    def measurements(self) -> tuple[str, ...]:
        return COMMON_MEASUREMENTS + self.own_measurements()

    def driver(self, header: Header, seed: int, workers: Workers) -> Driver:
        if not isinstance(model := self.build(header, seed), Model):
            raise MoapyError(f"the build of {self.short_name()} must return a Model, not {type(model).__name__}")
        return self.first_driver(model, header, workers)

    def first_driver(self, model: Model, header: Header, workers: Workers) -> Driver:
        """Set an untrained model to work as the outermost one."""
        if header.classes and isinstance(self, Classifier):
            model.keep_prior(np.zeros(header.classes), 0)
        return self.driver_of(model, header, workers)

    def driver_of(self, model: Any, header: Header, workers: Workers) -> Driver:
        """Set a model that this learner built to work, trained or not."""
        return Driver(model, header.vote_count, self.measurements())

    def copy_model(self, model: Model, header: Header) -> Model:
        return copy_of(model)

    def classifies(self, if_either: bool = True) -> bool:
        """Say whether it predicts classes. The outermost learner in it that can predict only one kind decides."""
        for part in self.walk():
            if isinstance(part, Learner) and not (isinstance(part, Classifier) and isinstance(part, Regressor)):
                return isinstance(part, Classifier)
        return if_either

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        if not self._is_fitted:
            return self.fit(X, y, classes, sample_weight)
        self._fitting.train(X, y, sample_weight)
        return self

    def fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Start a new model, and train it on the rows, once each and in order."""
        learned = import_module("moapy.learners.fitting").untrained_for(self, X, y, classes)
        self._fitting, self._is_fitted = learned.partial_fit(X, y, classes, sample_weight)._fitting, True
        return self

    @property
    def model_(self) -> "LearnedModel":
        """The model that `partial_fit` has trained."""
        return self._fitting.learned

    @cached_property
    def _fitting(self) -> Any:  # type: ignore[override]
        raise _NotFitted(f"{self.short_name()} has not learned yet: call partial_fit first")

    def __sklearn_is_fitted__(self) -> bool:
        return self._is_fitted

    def __sklearn_clone__(self) -> Self:
        return self.replace()

    def __sklearn_tags__(self) -> Any:
        sklearn, kind = import_module("sklearn.base"), "Classifier" if self.classifies() else "Regressor"
        return type(kind, (getattr(sklearn, f"{kind}Mixin"), sklearn.BaseEstimator), {})().__sklearn_tags__()


class _NotFitted(MoapyError, AttributeError):
    pass


class Classifier(Learner, role="classifier"):
    pass


class Regressor(Learner, role="regressor"):
    pass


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
