"""Two published regression problems, which MOA lacks: the formulas behind the data sets fried and 2dplanes."""

import math

from moapy.core.arrays import Floats
from moapy.core.header import Attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Float, Int
from moapy.streams.generators.generator import Generator, RowMaker


class FormulaGenerator(Generator):
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    noise = Float("noise", "n", 1.0, "Standard deviation of the normal noise on the target.", 0.0)

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("x", 10)), Attribute("y")]


class FriedmanGenerator(FormulaGenerator, name="generators.FriedmanGenerator"):
    """10 sin(pi x1 x2) + 20 (x3 - 0.5)^2 + 10 x4 + 5 x5, of ten inputs that are uniform from 0 to 1."""

    reference = "Friedman, Multivariate adaptive regression splines, Annals of Statistics 1991"

    def build(self) -> RowMaker:
        return FriedmanRows(self)


class Planes2DGenerator(FormulaGenerator, name="generators.Planes2DGenerator"):
    """3 + 3 x2 + 2 x3 + x4 where x1 is 1, and -3 + 3 x5 + 2 x6 + x7 where it is -1.

    The other nine of its ten inputs are -1, 0 or 1.
    """

    reference = "Breiman, Friedman, Olshen and Stone, Classification and regression trees, 1984"

    def build(self) -> RowMaker:
        return PlanesRows(self)


class FormulaRows(RowMaker):
    def __init__(self, options: FormulaGenerator) -> None:
        self.random, self.noise = JavaRandom(options.instance_seed), options.noise

    def noisy(self, target: float) -> float:
        return target + self.noise * self.random.next_gaussian()


class FriedmanRows(FormulaRows):
    def make_row(self, x: Floats) -> float:
        for i in range(len(x)):
            x[i] = self.random.next_double()
        return self.noisy(10 * math.sin(math.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4])


class PlanesRows(FormulaRows):
    def make_row(self, x: Floats) -> float:
        x[0] = 2 * self.random.next_int(2) - 1
        for i in range(1, len(x)):
            x[i] = self.random.next_int(3) - 1
        return self.noisy(3 + 3 * x[1] + 2 * x[2] + x[3] if x[0] == 1 else -3 + 3 * x[4] + 2 * x[5] + x[6])
