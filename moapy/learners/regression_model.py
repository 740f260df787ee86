"""The compiled side of a regressor whose training always starts from its prediction."""

from moapy.core.arrays import Floats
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
