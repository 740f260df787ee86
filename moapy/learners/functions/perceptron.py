import math

import numpy as np

from moapy.core.arrays import Floats, fill, total
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, load, padded, splat, store, where
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.options.kinds import Float


class Perceptron(Classifier, name="functions.Perceptron"):
    """A sigmoid unit for each class, trained by gradient descent on its squared error.

    Inputs are used as they are, a nominal one by the index of its label, so scale them first. A missing or
    infinite input contributes nothing. As in MOA, a row's weight does not change the size of its step.
    """

    reference = "Bifet, Holmes, Pfahringer and Frank, Fast perceptron decision tree learning, PAKDD 2010"

    learning_ratio = Float("learningRatio", "r", 1.0, "Size of each step.")

    def build(self, header: Header, seed: int) -> Model:
        model = PerceptronModel(header, self.learning_ratio)
        model.randomise(JavaRandom(seed))
        return model


class PerceptronModel(Model):
    def __init__(self, header: Header, learning_ratio: float) -> None:
        super().__init__()
        self.learning_ratio = learning_ratio
        self.classes = header.classes
        # A row for each input and one for the bias; classes lie side by side in lanes.
        self.weights = np.zeros((len(header.inputs) + 1, padded(header.classes)))
        self.outputs = np.zeros(padded(header.classes))
        self.class_numbers = np.arange(float(padded(header.classes)))

    def randomise(self, random: JavaRandom) -> None:
        for label in range(self.classes):
            for i in range(len(self.weights)):
                self.weights[i, label] = 0.2 * random.next_double() - 0.1

    def predict(self, x: Floats, votes: Floats) -> None:
        self.activate(x)
        self.vote(votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.activate(x)
        self.correct(x, y)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.correct(x, y)

    def activate(self, x: Floats) -> None:
        weights, outputs = self.weights, self.outputs
        for lane in range(0, self.classes, WIDTH):
            sums = splat(0.0)
            for i in range(len(x)):
                if math.isfinite(x[i]):
                    sums += load(weights[i], lane) * x[i]
            store(outputs, lane, sums + load(weights[len(x)], lane))
        for label in range(self.classes):
            outputs[label] = 1.0 / (1.0 + math.exp(-outputs[label]))

    def vote(self, votes: Floats) -> None:
        outputs = self.outputs[: self.classes]
        activation = total(outputs)
        if self.trained_weight > 0.0 and activation > 0.0:
            for label in range(len(votes)):
                votes[label] = outputs[label] / activation
        else:
            fill(votes, 0.0)

    def correct(self, x: Floats, y: float) -> None:
        weights = self.weights
        for lane in range(0, self.classes, WIDTH):
            outputs = load(self.outputs, lane)
            errors = where(load(self.class_numbers, lane) == y, 1.0, 0.0) - outputs
            steps = errors * outputs * (splat(1.0) - outputs) * self.learning_ratio
            steps = where(outputs > 0.0, steps, 0.0)  # not the padding, nor a sum that overflowed
            for i in range(len(x)):
                if math.isfinite(x[i]):
                    store(weights[i], lane, load(weights[i], lane) + steps * x[i])
            store(weights[len(x)], lane, load(weights[len(x)], lane) + steps)
