"""River's and scikit-learn's incremental estimators as learners."""

import math
import sys
from collections.abc import Iterable
from importlib import import_module
from inspect import signature
from typing import Any, ClassVar

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.learners.plain.learner import PythonClassifier, PythonLearner, PythonRegressor
from moapy.options.kinds import JAVA_INT_MAX


class _Foreign(PythonLearner):
    _template: ClassVar[Any]

    def changed_parameters(self) -> dict[str, Any]:
        return {option.keyword: getattr(self, option.keyword) for option in self.changed_options()}

    def lines(self) -> Iterable[str]:
        return repr(vars(self)["_estimator"]).splitlines()


class _River(_Foreign):
    """A row is a dict by name, with labels as text and no missing values. A class is its index."""

    def start(self, header: Header) -> None:
        parameters = self.changed_parameters()
        if not getattr(self._template, "nominal_attributes", True):
            parameters["nominal_attributes"] = [each.name for each in header.inputs if each.kind == "nominal"]
        self._estimator, self._header = self._template.clone(parameters), header
        last = _last_step(self._estimator)
        if header.classes > 2 and not last._multiclass:
            raise ValueError(f"{type(last).__name__} is for two classes, and there are {header.classes}")
        self._takes_weights = "w" in signature(last.learn_one).parameters

    def predict_one(self, x: Floats) -> Any:
        if not self._header.classes:
            return self._estimator.predict_one(self._named(x))
        try:
            chances = self._estimator.predict_proba_one(self._named(x))
        except NotImplementedError:
            return self._estimator.predict_one(self._named(x))
        return [chances.get(label, 0.0) for label in range(self._header.classes)]

    def learn_one(self, x: Floats, y: Any, weight: float) -> None:
        self._estimator.learn_one(self._named(x), y, **({"w": weight} if self._takes_weights else {}))

    def _named(self, x: Floats) -> dict[str, Any]:
        pairs = zip(self._header.inputs, x.tolist(), strict=True)
        return {a.name: a.labels[int(value)] if a.labels else value for a, value in pairs if not math.isnan(value)}


class _ScikitLearn(_Foreign):
    def start(self, header: Header) -> None:
        self._estimator = import_module("sklearn").clone(self._template).set_params(**self.changed_parameters())
        self._classes, self._started = {"classes": np.arange(header.classes)} if header.classes else {}, False

    def predict_one(self, x: Floats) -> Any:
        if not self._started:
            return None
        with np.errstate(all="ignore"):  # a variance is 0 after one row
            if hasattr(self._estimator, "predict_proba"):
                return self._estimator.predict_proba(x[None])[0]
            return self._estimator.predict(x[None])[0]

    def learn_one(self, x: Floats, y: Any, weight: float) -> None:
        self._estimator.partial_fit(
            x[None], [y], **self._classes, **({"sample_weight": [weight]} if weight != 1 else {})
        )
        self._started = True


def plug_in(estimator: Any, name: str = "") -> type[PythonLearner]:
    """Make a learner of a River or scikit-learn estimator, whose plain parameters become its options.

    Each run trains a new clone. The learner is named `plugins.NAME`, by default after the estimator's class.
    """
    estimator = estimator() if isinstance(estimator, type) else estimator
    name, module = name or type(estimator).__name__, sys._getframe(1).f_globals
    if hasattr(estimator, "learn_one"):
        base = import_module("river.base")
        kind: type[_Foreign] = _River
        last = _last_step(estimator)
        parameters = estimator._get_params() if last is estimator else {}
        classifies, regresses = isinstance(last, base.Classifier), isinstance(last, base.Regressor)
    elif hasattr(estimator, "partial_fit"):
        base, kind, parameters = import_module("sklearn.base"), _ScikitLearn, estimator.get_params(deep=False)
        classifies, regresses = base.is_classifier(estimator), base.is_regressor(estimator)
    else:
        raise MoapyError(f"{name} does not learn row by row: it has neither learn_one nor partial_fit")
    if not (classifies or regresses) or not name.isidentifier():
        raise MoapyError(
            f"{name} is neither a classifier nor a regressor" if name.isidentifier() else f"'{name}' is no name"
        )
    defaults = {key: value for key, value in parameters.items() if _fits_an_option(value) and not hasattr(kind, key)}
    members = {
        "__module__": module["__name__"],
        "__doc__": f"{type(estimator).__name__}, from {type(estimator).__module__}.",
    }
    members |= {**defaults, "__annotations__": {key: type(value) for key, value in defaults.items()}}
    learner = type(
        name, (kind, PythonClassifier if classifies else PythonRegressor), {**members, "_template": estimator}
    )
    learner.__qualname__ = f"_plugged_in_{name}"  # where pickle finds it, beside any import of the estimator's class
    module[learner.__qualname__] = learner
    return learner


def _last_step(estimator: Any) -> Any:
    return _last_step(list(estimator.steps.values())[-1]) if hasattr(estimator, "steps") else estimator


def _fits_an_option(value: object) -> bool:
    return type(value) in (bool, str) or (type(value) in (int, float) and abs(value) <= JAVA_INT_MAX)  # type: ignore[arg-type]
