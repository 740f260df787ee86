from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import Header
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.meta.members import or_zero
from moapy.learners.model import Model
from moapy.learners.semisupervised.wrapper import UNLABELLED_USED, SemiSupervisedRegressor
from moapy.learners.target_range import TargetRange


class SelfTrainingRegressor(SemiSupervisedRegressor, name="semisupervised.SelfTrainingRegressor"):
    """Trains a regressor on its own prediction for every unlabelled row."""

    def own_measurements(self) -> tuple[str, ...]:
        return (UNLABELLED_USED, *(f"base {name}" for name in self.base_learner.measurements()))

    def build(self, header: Header, seed: int) -> Model:
        return SelfTraining(self.base_learner.build(header, seed))

    def describe(self, model: "SelfTraining", header: Header) -> Iterator[str]:
        return self.base_learner.describe(model.base, header)


class SelfTraining(Model):
    """It keeps the range of the true targets, since the base's own range grows with each prediction that it learns."""

    __state__ = State(learned="base used range", scratch="own_votes", steps=[Added("range")])

    def __init__(self, base: Model) -> None:
        super().__init__()
        self.base, self.used, self.range = base, 0, TargetRange()
        self.own_votes = np.zeros(1)

    def predict(self, x: Floats, votes: Floats) -> None:
        self.base.predict(x, votes)
        votes[0] = self.range.bounded(or_zero(votes[0]))

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.base.train(x, y, weight)
        self.range.add(y)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.base.test_then_train(x, y, weight, votes)
        votes[0] = self.range.bounded(or_zero(votes[0]))
        self.range.add(y)

    def learn_unlabelled(self, x: Floats, weight: float) -> None:
        self.predict_and_learn_unlabelled(x, weight, self.own_votes)

    def predict_and_learn_unlabelled(self, x: Floats, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.base.train(x, votes[0], weight)
        self.used += 1

    def measure_own(self, out: Floats) -> None:
        out[0] = self.used
        self.base.measure(out[1:])
