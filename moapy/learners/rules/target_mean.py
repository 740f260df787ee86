from collections.abc import Iterator

from moapy.core.arrays import Floats
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.learner import Regressor
from moapy.learners.rules.function import FunctionModel
from moapy.options.kinds import Float


class TargetMean(Regressor, name="rules.functions.TargetMean"):
    """Predicts the mean of the targets so far: a baseline."""

    error_fading = Float("fadingErrorFactor", "e", 0.99, "Has no effect, as in MOA.", 0.0, 1.0).hidden()

    def build(self, header: Header, seed: int) -> "MeanModel":
        return MeanModel(1.0)

    def describe(self, model: "MeanModel", header: Header) -> Iterator[str]:
        yield f"{header.target.name} = {model.mean():.6g}"


class FadingTargetMean(TargetMean, name="rules.functions.FadingTargetMean"):
    """Predicts a mean of the targets in which older ones count less and less."""

    fading = Float("fadingFactor", "f", 0.99, "Share of its weight that a row keeps at each new one.", 0.0, 1.0)

    def build(self, header: Header, seed: int) -> "MeanModel":
        return MeanModel(self.fading)


class MeanModel(FunctionModel):
    __state__ = State(learned="weight sum")

    def __init__(self, fading: float) -> None:
        super().__init__()
        self.fading, self.weight, self.sum = fading, 0.0, 0.0

    def mean(self) -> float:
        return self.sum / self.weight if self.weight > 0.0 else 0.0

    def estimate(self, x: Floats) -> float:
        return self.mean()

    def update(self, x: Floats, y: float, weight: float) -> None:
        self.weight = weight + self.fading * self.weight
        self.sum = y * weight + self.fading * self.sum

    def narrow(self) -> None:
        self.sum, self.weight = self.mean(), 1.0
