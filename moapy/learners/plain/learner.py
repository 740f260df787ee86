"""What a researcher subclasses."""

import copy
import inspect
import sys
from collections.abc import Iterable, Iterator
from string import ascii_letters
from typing import Any

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.core.workers import Workers
from moapy.learners.driver import Driver
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.learners.model import Model
from moapy.learners.plain.callback import LearnerFailed, model_calling
from moapy.options.kinds import Choice, Flag, Float, Int, Option, Text


def _annotations(kind: type) -> dict[str, Any]:
    if sys.version_info >= (3, 14):  # where an annotation may name what is not defined yet, or only for type checkers
        from annotationlib import Format

        return inspect.get_annotations(kind, format=Format.FORWARDREF)
    return inspect.get_annotations(kind)


class PythonLearner(Learner):
    """A subclass is registered under its own name. Each attribute with a type and a default becomes an option."""

    can_be_saved = False

    def __init_subclass__(cls, name: str = "", **keywords: str) -> None:
        if "__init__" in vars(cls):
            raise MoapyError(f"{cls.__name__} can have no __init__: write options as `rate: float = 0.1`, and a start")
        taken = {option.letter for option in (*cls.options, *vars(cls).values()) if isinstance(option, Option)}
        for keyword, kind in _annotations(cls).items():
            if not keyword.startswith("_") and type(default := vars(cls).get(keyword)) in (bool, int, float, str):
                letter = next(c for c in keyword + ascii_letters if c in ascii_letters and c not in taken)
                taken.add(letter)
                option = _option(keyword, letter, float(default) if kind in (float, "float") else default)  # type: ignore[arg-type]
                option.__set_name__(cls, keyword)
                setattr(cls, keyword, option)
        cls.__doc__ = cls.__doc__ or "A learner from a plugin."
        own = cls.__module__.startswith("moapy.")
        super().__init_subclass__(name=name or ("" if own else f"plugins.{cls.__name__}"), **keywords)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "values" and name in vars(self):
            raise AttributeError("`values` holds the options of a learner: choose another name")
        super().__setattr__(name, value)

    def start(self, header: Header) -> None:
        """Set up the state, as attributes of `self`, which is a copy for this one run."""

    def predict_one(self, x: Floats) -> Any:
        """Return a class's index, a vote for each class, or a number; or None for no prediction. Change nothing."""
        raise NotImplementedError("it needs a method predict_one(self, x)")

    def learn_one(self, x: Floats, y: Any, weight: float) -> None:
        """Learn from a row. A nominal value is the index of its label, and a missing one is NaN."""
        raise NotImplementedError("it needs a method learn_one(self, x, y, weight)")

    def lines(self) -> Iterable[str]:
        """Say what has been learned."""
        return [str(self)]

    def build(self, header: Header, seed: int) -> Model:
        raise MoapyError(
            f"{self.short_name()} is plain Python, so it cannot be inside another learner; a compiled one can"
        )

    def driver(self, header: Header, seed: int, workers: Workers) -> Driver:
        worker = self.replace()
        try:
            worker.start(header)
        except Exception as error:
            raise LearnerFailed(worker, error) from error
        return self.first_driver(model_calling(worker, header), header, workers)

    def copy_model(self, model: Any, header: Header) -> Model:
        twin = model_calling(copy.deepcopy(model.worker), header)
        twin.start_from(model.weight_so_far())
        twin.keep_prior(*copy.deepcopy(model.prior_so_far()))
        return twin

    def describe(self, model: Any, header: Header) -> Iterator[str]:
        return iter(lines.splitlines() if isinstance(lines := model.worker.lines(), str) else lines)


class PythonClassifier(PythonLearner, Classifier):
    """A classifier in plain Python: write `start`, `predict_one` and `learn_one`."""


class PythonRegressor(PythonLearner, Regressor):
    """A regressor in plain Python: write `start`, `predict_one` and `learn_one`."""


class _Switch(Choice):
    """A flag can only be switched on, so this stands for one that is on by default."""

    def __get__(self, component: Any, owner: type) -> Any:
        return self if component is None else component.values[self.keyword] == "true"


def _option(keyword: str, letter: str, default: object) -> Option[Any]:
    help = f"{keyword.replace('_', ' ').capitalize()}."
    match default:
        case True:
            return _Switch(keyword, letter, "true", ("false", "true"), help)
        case False:
            return Flag(keyword, letter, help)
        case int():
            return Int(keyword, letter, default, help)
        case float():
            return Float(keyword, letter, default, help)
    text = Text(keyword, letter, help)
    text.default = str(default)
    return text
