"""The generators whose classes are parted by a sine curve."""

import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import kernel
from moapy.core.header import Attribute, numbered
from moapy.options.kinds import Flag
from moapy.streams.generators.generator import RowMaker
from moapy.streams.generators.two_classes import TwoClassGenerator, TwoClassRows, function_option

_REFERENCE = "Gama, Medas, Castillo and Rodrigues, Learning with drift detection, SBIA 2004"
_CLASS = Attribute("class", "nominal", ("positive", "negative"))
_TAYLOR = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(10)))


class SineGenerator(TwoClassGenerator, name="generators.SineGenerator"):
    """Points in the unit square, positive below y = sin x (function 1) or y = 0.5 + 0.3 sin 3 pi x (function 3).

    Functions 2 and 4 are their opposites.
    """

    reference = _REFERENCE

    function = function_option(4)
    only_relevant = Flag("suppressIrrelevantAttributes", "s", "Leave out the two inputs that do not matter.")

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("att", 2 if self.only_relevant else 4)), _CLASS]

    def build(self) -> RowMaker:
        return SineRows(self)


class MixedGenerator(TwoClassGenerator, name="generators.MixedGenerator"):
    """Rows that are positive if two of these hold: v, w, and y < 0.5 + 0.3 sin 3 pi x. Function 2 is the opposite."""

    reference = _REFERENCE

    function = function_option(2)

    def attributes(self) -> list[Attribute]:
        return [*(Attribute(name, "nominal", ("0", "1")) for name in "vw"), Attribute("x"), Attribute("y"), _CLASS]

    def build(self) -> RowMaker:
        return MixedRows(self)


@kernel
def _sine(angle: float) -> float:
    """Good to 1e-15 within a quarter turn of 0, and with none of the C library's jumps."""
    series, square = 0.0, angle * angle
    for coefficient in _TAYLOR:
        series = series * square + coefficient
    return series * angle


@kernel
def _wave(x: float) -> float:
    half_turns = np.rint(3.0 * x)
    return 0.5 + 0.3 * (1 - 2 * (int(half_turns) & 1)) * _sine((3.0 * x - half_turns) * math.pi)


class SineRows(TwoClassRows):
    def draw(self, x: Floats) -> bool:
        x[0], x[1] = self.random.next_double(), self.random.next_double()
        below = x[1] < (_sine(x[0]) if self.function <= 2 else _wave(x[0]))
        return below == (self.function & 1 == 0)

    def finish(self, x: Floats, second_class: bool) -> bool:
        if len(x) > 2:
            x[2], x[3] = self.random.next_double(), self.random.next_double()
        return second_class


class MixedRows(TwoClassRows):
    def draw(self, x: Floats) -> bool:
        v, w = self.random.next_double() >= 0.5, self.random.next_double() >= 0.5
        x[0], x[1], x[2], x[3] = v, w, self.random.next_double(), self.random.next_double()
        return (v + w + (x[3] < _wave(x[2])) >= 2) == (self.function == 2)
