"""Uniformly random inputs, and a target from their weighted sum. The weights can drift."""

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import MAX_ATTRIBUTES, MAX_LABELS, Attribute, class_attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.options.errors import TaskError
from moapy.options.kinds import Float, Int
from moapy.streams.generators.generator import Generator, RowMaker


class Hyperplane(Generator):
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the weights and the rows.")
    classes = Int("numClasses", "c", 2, "Number of classes declared. Only the first two occur.", 2, MAX_LABELS)
    inputs = Int("numAtts", "a", 10, "Number of inputs.", 0, MAX_ATTRIBUTES)
    drifting_inputs = Int("numDriftAtts", "k", 2, "Number of weights that drift.", 0)
    drift = Float("magChange", "t", 0.0, "How far those weights move at each row.", 0.0, 1.0)
    noise_percent = Int("noisePercentage", "n", 5, "Percentage of rows whose class is flipped.", 0, 100)
    turn_percent = Int("sigmaPercentage", "s", 10, "Percent chance, at each row, that a weight turns round.", 0, 100)

    def started(self, maker: type["HyperplaneRows"]) -> RowMaker:
        if self.drifting_inputs > self.inputs:
            raise TaskError(f"{self.drifting_inputs} weights (-k) cannot drift with only {self.inputs} inputs (-a)")
        rows = maker(self)
        rows.draw_weights()
        return rows


class HyperplaneGenerator(Hyperplane, name="generators.HyperplaneGenerator"):
    """Uniformly random points, labelled by their side of a hyperplane that can turn."""

    reference = "Hulten, Spencer and Domingos, Mining time-changing data streams, KDD 2001"

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("att", self.inputs)), class_attribute(self.classes)]

    def build(self) -> RowMaker:
        return self.started(SideRows)


class HyperplaneGeneratorForRegression(Hyperplane, name="generators.HyperplaneGeneratorForRegression"):
    """A hundred times a weighted sum of uniformly random inputs, whose weights can drift."""

    classes = Int("numClasses", "c", 2, "Has no effect, as in MOA.", 2).hidden()
    noise_percent = Int("noisePercentage", "n", 5, "Percentage of targets that are scaled up as noise.", 0, 100)

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("att", self.inputs)), Attribute("target")]

    def build(self) -> RowMaker:
        return self.started(SumRows)


class HyperplaneRows(RowMaker):
    def __init__(self, options: Hyperplane) -> None:
        self.random = JavaRandom(options.instance_seed)
        self.noise_percent, self.turn_percent = options.noise_percent, options.turn_percent
        self.weights, self.moves = np.empty(options.inputs), np.full(options.drifting_inputs, options.drift)

    def target(self, weighted: float, all_weights: float, noisy: bool) -> float:
        raise NotImplementedError

    def draw_weights(self) -> None:
        for i in range(len(self.weights)):
            self.weights[i] = self.random.next_double()

    def make_row(self, x: Floats) -> float:
        weighted = all_weights = 0.0
        for i in range(len(x)):
            x[i] = self.random.next_double()
            weighted += self.weights[i] * x[i]
            all_weights += self.weights[i]
        target = self.target(weighted, all_weights, self.random.next_int(100) < self.noise_percent)
        for i in range(len(self.moves)):
            self.weights[i] += self.moves[i]
            self.moves[i] *= 1 - 2 * (self.random.next_int(100) < self.turn_percent)
        return target


class SideRows(HyperplaneRows):
    def target(self, weighted: float, all_weights: float, noisy: bool) -> float:
        return 1.0 * ((weighted >= all_weights * 0.5) != noisy)


class SumRows(HyperplaneRows):
    def target(self, weighted: float, all_weights: float, noisy: bool) -> float:
        target = weighted * 10.0 * 10.0
        return target + target / all_weights if noisy and all_weights != 0.0 else target
