"""Error rates that change at known rows, on which to try a change detector."""

from moapy.core.arrays import Floats
from moapy.core.header import Attribute
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Flag, Float, Int
from moapy.streams.generators.generator import Generator, RowMaker
from moapy.streams.stream import Drift

VALUE, CHANGE = range(2)
"""The inputs of these streams. Their target is the rate itself."""
_LOW, _HIGH = 0.2, 0.8


class ChangeGenerator(Generator, role="change generator", package="moa.streams.generators.cd"):
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    plain_rate = Flag("notBinaryStream", "b", "Give the rate itself, and not 0 or 1 drawn at that rate.")
    period = Int("numInstancesConcept", "p", 500, "Has no effect, as in MOA.", 0).hidden()

    def attributes(self) -> list[Attribute]:
        value = Attribute("input") if self.plain_rate else Attribute("input", "nominal", ("0", "1"))
        return [value, Attribute("change", "nominal", ("0", "1")), Attribute("ground truth input")]


class NoChangeGenerator(ChangeGenerator, name="NoChangeGenerator"):
    """An error rate that stays at 0.2."""

    def build(self) -> RowMaker:
        return RisingRate(self, -1, 0.0)


class GradualChangeGenerator(ChangeGenerator, name="GradualChangeGenerator"):
    """An error rate of 0.2 that starts to climb steadily, up to 1."""

    period = Int("numInstancesConcept", "p", 500, "Row at which the rate starts to climb.", 0)
    slope = Float("changeDrift", "c", 0.001, "Rise at each row.", 0.0)

    def build(self) -> RowMaker:
        return RisingRate(self, self.period if self.slope else -1, self.slope)

    def true_drifts(self, rows: int) -> list[Drift]:
        if not self.slope or self.period > rows:
            return []
        width = round(min((1.0 - _LOW) / self.slope, rows - self.period))
        return [(self.period + width // 2, width)]


class AbruptChangeGenerator(ChangeGenerator, name="AbruptChangeGenerator"):
    """An error rate that jumps from 0.2 to 0.8 in the middle of each period, and back at its end.

    As in MOA, its rows mark only the rises as changes. EvaluateConceptDrift counts the falls too.
    """

    period = Int("numInstancesConcept", "p", 500, "Rows in a period.", 1)

    def build(self) -> RowMaker:
        return JumpingRate(self)

    def true_drifts(self, rows: int) -> list[Drift]:
        rises, falls = (range(first, rows + 1, self.period) for first in (self.period // 2, self.period))
        return [(row, 0) for row in sorted([*rises, *falls]) if row > 1] if self.period > 1 else []


class RateRows(RowMaker):
    def __init__(self, options: ChangeGenerator) -> None:
        self.random, self.plain_rate, self.row = JavaRandom(options.instance_seed), options.plain_rate, 0

    def show(self, x: Floats, rate: float, changes: bool) -> float:
        x[VALUE], x[CHANGE] = rate if self.plain_rate else 1.0 * (self.random.next_double() <= rate), changes
        return rate


class RisingRate(RateRows):
    def __init__(self, options: ChangeGenerator, start: int, slope: float) -> None:
        super().__init__(options)
        self.start, self.slope = start, slope

    def make_row(self, x: Floats) -> float:
        self.row += 1
        return self.show(x, min(_LOW + max(self.row - self.start, 0) * self.slope, 1.0), self.row == self.start)


class JumpingRate(RateRows):
    def __init__(self, options: ChangeGenerator) -> None:
        super().__init__(options)
        self.period, self.rate = options.period, _HIGH

    def make_row(self, x: Floats) -> float:
        self.row = self.row + 1 if self.row + 1 < self.period else 0
        before, self.rate = self.rate, _LOW if self.row < self.period // 2 else _HIGH
        return self.show(x, self.rate, self.rate > before)
