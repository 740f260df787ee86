from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, copy_into
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.learners.wording import class_weights


class MajorityClass(Classifier, name="functions.MajorityClass"):
    """Predicts the class seen most often: a baseline."""

    def build(self, header: Header, seed: int) -> Model:
        return MajorityClassModel(header.classes)

    def describe(self, model: "MajorityClassModel", header: Header) -> Iterator[str]:
        yield class_weights(header, model.class_weights)


class MajorityClassModel(Model):
    __state__ = State(learned="class_weights")

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.class_weights = np.zeros(classes)

    def predict(self, x: Floats, votes: Floats) -> None:
        copy_into(votes, self.class_weights)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.class_weights[int(y)] += weight
