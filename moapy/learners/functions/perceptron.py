import math
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, fill, total
from moapy.core.exponential import exp
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, Lanes, load, padded, splat, store, where
from moapy.core.state import State
from moapy.learners.functions.stepping import SteppingModel
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.learners.wording import linear
from moapy.options.kinds import Float


class Perceptron(Classifier, name="functions.Perceptron"):
    """A sigmoid unit for each class, trained by gradient descent on its squared error.

    Inputs are used as they are, a nominal one by the index of its label, so scale them first. A missing or
    infinite input contributes nothing. A row of twice the mean weight gets two steps, and one of half gets half a step.
    """

    reference = "Bifet, Holmes, Pfahringer and Frank, Fast perceptron decision tree learning, PAKDD 2010"

    learning_ratio = Float("learningRatio", "r", 1.0, "Size of each step.")

    def build(self, header: Header, seed: int) -> Model:
        model = PerceptronModel(header, self.learning_ratio)
        model.randomise(JavaRandom(seed))
        return model

    def describe(self, model: "PerceptronModel", header: Header) -> Iterator[str]:
        names = [attribute.name for attribute in header.inputs]
        for index, label in enumerate(header.target.labels):
            weights = model.weights[index // WIDTH, index % WIDTH :: WIDTH]
            yield f"{label}: sigmoid({linear(names, weights[:-1], weights[-1])})"


class PerceptronModel(SteppingModel):
    __state__ = State(learned="weights", scratch="outputs")

    def __init__(self, header: Header, learning_ratio: float) -> None:
        super().__init__()
        self.learning_ratio = learning_ratio
        self.classes = header.classes
        # Classes lie side by side in lanes: each row has their weights for every input, and then their biases.
        self.weights = np.zeros((padded(header.classes) // WIDTH, (len(header.inputs) + 1) * WIDTH))
        self.outputs = np.zeros(padded(header.classes))
        self.class_numbers = np.arange(float(padded(header.classes)))

    def randomise(self, random: JavaRandom) -> None:
        for label in range(self.classes):
            for i in range(label % WIDTH, self.weights.shape[1], WIDTH):
                self.weights[label // WIDTH, i] = 0.2 * random.next_double() - 0.1

    def look_at(self, x: Floats) -> None:
        for lane in range(0, self.classes, WIDTH):
            store(self.outputs, lane, self.activate(x, lane))

    def step(self, x: Floats, y: float, share: float) -> None:
        for lane in range(0, self.classes, WIDTH):
            outputs = load(self.outputs, lane)
            errors = where(load(self.class_numbers, lane) == y, 1.0, 0.0) - outputs
            steps = errors * outputs * (splat(1.0) - outputs) * (self.learning_ratio * share)
            self.move(x, lane, where(outputs > 0.0, steps, 0.0))  # not where a sum overflowed to NaN

    def activate(self, x: Floats, lane: int) -> Lanes:
        weights, sums = self.weights[lane // WIDTH], splat(0.0)
        for i in range(len(x)):
            if math.isfinite(x[i]):
                sums -= load(weights, i * WIDTH) * x[i]
        return splat(1.0) / (exp(sums - load(weights, len(x) * WIDTH)) + 1.0)

    def move(self, x: Floats, lane: int, steps: Lanes) -> None:
        weights = self.weights[lane // WIDTH]
        for i in range(len(x)):
            if math.isfinite(x[i]):
                store(weights, i * WIDTH, load(weights, i * WIDTH) + steps * x[i])
        store(weights, len(x) * WIDTH, load(weights, len(x) * WIDTH) + steps)

    def vote(self, votes: Floats) -> None:
        activation = total(self.outputs[: self.classes])
        if self.trained_weight > 0.0 and activation > 0.0:
            for label in range(len(votes)):
                votes[label] = self.outputs[label] / activation
        else:
            fill(votes, 0.0)
