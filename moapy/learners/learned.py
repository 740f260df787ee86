"""A model that has learned, and what stands for one in a task."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from moapy.core.header import Header
from moapy.learners.estimator import Estimator
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.learners.model import Model
from moapy.options.kinds import Held, path_of


@dataclass(frozen=True, repr=False)
class LearnedModel(Estimator):
    """The model of a run. `str()` shows what it has learned. A task takes it as its learner, and trains a copy."""

    learner: Learner
    model: Model
    header: Header

    def lines(self) -> Iterator[str]:
        return self.learner.describe(self.model, self.header)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a file, which a task takes as `file:PATH`."""
        import_module("moapy.learners.model_file").write_model(path_of(os.fspath(path)), self)

    def as_part(self) -> "Trained":
        return _Given(model=self)

    @cached_property
    def _fitting(self) -> Any:  # type: ignore[override]
        return import_module("moapy.learners.fitting").Fitting(self)

    def __deepcopy__(self, memo: object) -> "LearnedModel":
        return LearnedModel(self.learner, self.learner.copy_model(self.model, self.header), self.header)

    def __reduce__(self) -> tuple[Any, ...]:
        files = import_module("moapy.learners.model_file")
        files.write_archive(archive := io.BytesIO(), self)
        return files.read_archive, (io.BytesIO(archive.getvalue()), "a pickle")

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


class _Given(Classifier, Regressor, Trained):
    model = Held[LearnedModel]("model")

    def untrained(self) -> Learner:
        return self.model.learner

    def learned(self, monitor: Any, threads: int | None) -> LearnedModel:
        return self.model

    def canonical(self, package: str = "") -> str:
        return f"<model of {self.model.learner} at {id(self.model):#x}>"

    def __repr__(self) -> str:
        return str(self)
