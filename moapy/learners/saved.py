from importlib import import_module
from pathlib import Path
from typing import Any

from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.options.errors import TaskError
from moapy.options.kinds import File, path_of


class SavedModel(Classifier, Regressor, Trained, name="SavedModel"):
    """A model that moapy saved, which carries on from where it was. It is written file:PATH."""

    prefix = "file:"

    file = File("modelFile", "f", "What LearnModel -O wrote.", extension="moa", output=False)

    def untrained(self) -> Learner:
        return import_module("moapy.learners.model_file").read_learner(self._path())

    def learned(self, monitor: Any, threads: int | None) -> LearnedModel:
        return import_module("moapy.learners.model_file").load_model(self._path())

    def _path(self) -> Path:
        if not self.file:
            raise TaskError("a saved model needs a file: file:PATH")
        return path_of(self.file)
