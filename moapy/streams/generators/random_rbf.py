import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.bits import bits_of
from moapy.core.header import MAX_ATTRIBUTES, MAX_LABELS, Attribute, class_attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.core.memory import require_memory
from moapy.options.kinds import Float, Int
from moapy.streams.generators.generator import Generator, RowMaker

_ONE = np.float64(1.0).view(np.uint64)


class RandomRBFGenerator(Generator, name="generators.RandomRBFGenerator"):
    """Points scattered around random centres, each centre with a class.

    A row picks a centre by its weight, and lies in a random direction from it, at a normally distributed distance.
    """

    model_seed = Int("modelRandomSeed", "r", 1, "Seed of the centres.")
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    classes = Int("numClasses", "c", 2, "Number of classes.", 2, MAX_LABELS)
    inputs = Int("numAtts", "a", 10, "Number of inputs.", 0, MAX_ATTRIBUTES)
    centroids = Int("numCentroids", "n", 50, "Number of centres.", 1)

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("att", self.inputs)), class_attribute(self.classes)]

    def build(self) -> RowMaker:
        maker = RbfRows(self)
        maker.place_centres(JavaRandom(self.model_seed), self.classes)
        return maker


class RandomRBFGeneratorDrift(RandomRBFGenerator, name="generators.RandomRBFGeneratorDrift"):
    """Points scattered around random centres, which move in straight lines and bounce off the unit cube's walls."""

    reference = "Bifet, Holmes, Pfahringer, Kirkby and Gavalda, New ensemble methods for evolving data streams, 2009"

    speed = Float("speedChange", "s", 0.0, "Distance that a centre moves at each row.", 0.0)
    moving = Int("numDriftCentroids", "k", 50, "Number of centres that move.", 0)

    def build(self) -> RowMaker:
        if not self.speed:
            return super().build()
        maker = MovingRbfRows(self)
        maker.place_centres(JavaRandom(self.model_seed), self.classes)
        maker.aim(JavaRandom(self.model_seed), self.speed)
        return maker


class RbfRows(RowMaker):
    def __init__(self, options: RandomRBFGenerator, moving: int = 0) -> None:
        cells = options.centroids * (options.inputs + 4) + moving * options.inputs
        require_memory(8 * cells, f"{options.centroids:,} centres (-n) of {options.inputs:,} inputs (-a)")
        self.random = JavaRandom(options.instance_seed)
        self.centres = np.empty((options.centroids, options.inputs))
        self.labels = np.empty(options.centroids)
        self.spreads = np.empty(options.centroids)
        self.weight_through = np.empty(options.centroids)
        # For each of many equal slices of the draw, the first centre that it can pick: the search seldom goes on.
        self.first_candidate = np.empty(max(2048, 1 << options.centroids.bit_length()), np.uint32)

    def place_centres(self, random: JavaRandom, classes: int) -> None:
        weight = 0.0
        for centre in range(len(self.centres)):
            for i in range(self.centres.shape[1]):
                self.centres[centre, i] = random.next_double()
            self.labels[centre] = random.next_int(classes)
            self.spreads[centre] = random.next_double()
            weight += random.next_double()
            self.weight_through[centre] = weight
        centre = 0
        for i in range(len(self.first_candidate)):
            self.first_candidate[i] = centre = self.centre_for(i / len(self.first_candidate), centre)

    def centre_for(self, draw: float, first: int) -> int:
        weight, centre = draw * self.weight_through[-1], first
        while self.weight_through[centre] <= weight and centre < len(self.centres) - 1:
            centre += 1
        return centre

    def move_centres(self) -> None:
        pass

    def make_row(self, x: Floats) -> float:
        self.move_centres()
        draw = self.random.next_double()
        centre = self.centre_for(draw, int(self.first_candidate[int(draw * len(self.first_candidate))]))
        square = 0.0
        for i in range(len(x)):
            x[i] = direction = self.random.next_double() * 2.0 - 1.0
            square += direction * direction
        scale = self.random.next_gaussian() * self.spreads[centre] / math.sqrt(square)
        position = self.centres[centre]
        for i in range(len(x)):
            x[i] = position[i] + x[i] * scale
        return self.labels[centre]


class MovingRbfRows(RbfRows):
    def __init__(self, options: RandomRBFGeneratorDrift) -> None:
        moving = min(options.moving, options.centroids)
        super().__init__(options, moving)
        self.coordinates = self.centres.reshape(-1)
        self.steps = np.empty(moving * options.inputs)

    def aim(self, random: JavaRandom, speed: float) -> None:
        inputs = self.centres.shape[1]
        for start in range(0, len(self.steps), max(inputs, 1)):
            steps, square = self.steps[start : start + inputs], 0.0
            for i in range(inputs):
                steps[i] = random.next_double()
                square += steps[i] * steps[i]
            for i in range(inputs):
                steps[i] = steps[i] / math.sqrt(square) * speed

    def move_centres(self) -> None:
        coordinates, steps = self.coordinates, self.steps
        bounced = False
        for i in range(len(steps)):
            coordinates[i] = moved = coordinates[i] + steps[i]
            bounced |= bool(np.uint64(bits_of(moved)) > _ONE)  # which holds below 0 too
        for i in range(len(steps) if bounced else 0):
            inside = min(max(coordinates[i], 0.0), 1.0)
            coordinates[i], steps[i] = inside, steps[i] if inside == coordinates[i] else -steps[i]
