from collections.abc import Iterator

from moapy.core.arrays import Floats
from moapy.core.columns import Columns
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.learners.learner import Classifier
from moapy.learners.model import Model


class NoChange(Classifier, name="functions.NoChange"):
    """Predicts the class seen last: the baseline for streams in which a class tends to stay."""

    reference = (
        "Bifet, Read, Zliobaite, Pfahringer and Holmes, Pitfalls in benchmarking data stream classification, 2013"
    )

    def build(self, header: Header, seed: int) -> Model:
        return NoChangeModel()

    def describe(self, model: "NoChangeModel", header: Header) -> Iterator[str]:
        yield header.target.labels[model.last_class]


class NoChangeModel(Model):
    __state__ = State(learned="last_class")

    def __init__(self) -> None:
        super().__init__()
        self.last_class = 0

    def __check__(self, columns: Columns) -> None:
        require(last_class=0 <= self.last_class < columns.classes)

    def predict(self, x: Floats, votes: Floats) -> None:
        for label in range(len(votes)):
            votes[label] = label == self.last_class

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.last_class = int(y)
