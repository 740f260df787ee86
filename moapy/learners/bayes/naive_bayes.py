from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, Ints, fill
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.learners.observers.gaussian import GaussianNumericAttributeClassObserver, describe_gaussians
from moapy.learners.observers.nominal import NominalAttributeClassObserver, describe_counts
from moapy.learners.observers.observations import Observations, check_slots
from moapy.learners.wording import section


class NaiveBayes(Classifier, name="bayes.NaiveBayes"):
    """Bayes' rule, with the inputs taken as independent within each class.

    A numeric input is taken as normally distributed. The labels of a nominal one are counted. An input that was
    constant for 200 rows or more is left out while its new values fit no class. Weights count as numbers of rows,
    unless their mean is below 0.2: then that mean counts as one row.
    """

    def build(self, header: Header, seed: int) -> Model:
        model = NaiveBayesModel(header)
        model.forget()
        return model

    def describe(self, model: "NaiveBayesModel", header: Header) -> Iterator[str]:
        for index, label in enumerate(header.target.labels):
            lines = (
                *describe_gaussians(model.seen.numeric, index, model.seen.unit, header),
                *describe_counts(model.seen.nominal, index, header),
            )
            yield from section(f"{label} (weight {model.class_weights[index]:.6g})", lines)


class NaiveBayesModel(Model):
    __state__ = State(learned="class_weights seen")

    def __init__(self, header: Header) -> None:
        super().__init__()
        self.class_weights = np.zeros(header.classes)
        self.seen = Observations(header, GaussianNumericAttributeClassObserver(), NominalAttributeClassObserver())

    def __check__(self, _: object) -> None:
        check_slots(self.seen, 1, np.arange(1))

    def forget(self) -> None:
        fill(self.class_weights, 0.0)
        self.seen.clear(0)

    def take_inputs(self, label_counts: Ints) -> None:
        self.seen.take_inputs(label_counts)
        self.forget()

    def predict(self, x: Floats, votes: Floats) -> None:
        self.seen.look_at(0, x)
        self.seen.bayes_votes(0, x, self.class_weights, votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.seen.look_at(0, x)
        self.count(x, int(y), weight)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.count(x, int(y), weight)

    def count(self, x: Floats, label: int, weight: float) -> None:
        self.class_weights[label] += weight
        self.seen.note_row(x, weight, self.trained_weight)
        self.seen.observe(0, x, label, weight, True)
