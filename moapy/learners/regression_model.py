"""The compiled side of a regressor whose training always starts from its prediction."""

from moapy.core.arrays import Floats
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.model import Model


class RegressionModel(Model):
    """A subclass writes `estimate` and `update`."""

    def estimate(self, x: Floats) -> float:
        """Return the prediction, or NaN for none yet. Work that `update` can use may be kept."""
        raise NotImplementedError

    def update(self, x: Floats, y: float, weight: float) -> None:
        """Learn from the row that was last estimated."""
        raise NotImplementedError

    def predict(self, x: Floats, votes: Floats) -> None:
        votes[0] = self.estimate(x)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.estimate(x)
        self.update(x, y, weight)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        votes[0] = self.estimate(x)
        self.update(x, y, weight)


class RowCountingModel(RegressionModel):
    """Its steps and periods are measured in rows, so weights that sum to 1 would teach it no more than one row."""

    __state__ = State(learned="full_weight", steps=[Added("full_weight", 1.0)])

    def __init__(self) -> None:
        super().__init__()
        self.full_weight = 0.0

    def as_rows(self, weight: float) -> float:
        """Return the number of rows that a weight stands for. While all are under 1, the largest counts as 1."""
        if self.full_weight == 1.0:
            return weight
        self.full_weight = min(max(self.full_weight, weight), 1.0)
        return weight / self.full_weight
