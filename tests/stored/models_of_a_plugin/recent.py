"""A compiled learner that declares no state, as the first manual had it. The models beside it are in format 1."""

import numpy as np

from moapy.core.arrays import Floats, fill, with_room
from moapy.core.compiled import allocates
from moapy.core.header import Header
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.options.kinds import Int


class Recent(Classifier, name="plugins.Recent"):
    """Adds the latest classes to the votes of naive Bayes on the first input."""

    count = Int("count", "c", 3, "Classes that vote.", 1)

    def build(self, header: Header, seed: int) -> Model:
        narrow = Header(header.name, header.inputs[:1], header.target)
        return RecentModel(self.count, NaiveBayes().build(narrow, seed))


class RecentModel(Model):
    def __init__(self, count: int, inner: Model) -> None:
        super().__init__()
        self.count, self.inner = count, inner
        self.classes, self.rows = np.zeros(0, np.int64), 0

    def predict(self, x: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        self.inner.predict(x[:1], votes)
        for label in self.classes[max(self.rows - self.count, 0) : self.rows]:
            votes[label] += 0.01

    @allocates
    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.inner.train(x[:1], y, weight)
        self.classes = with_room(self.classes, self.rows + 1)
        self.classes[self.rows] = int(y)
        self.rows += 1
