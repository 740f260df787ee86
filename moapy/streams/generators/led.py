import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import Attribute, numbered
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Flag, Int
from moapy.streams.generators.generator import Generator, RowMaker

_SEGMENTS, _IRRELEVANT = 7, 17
_LIT = np.array(
    [
        [segment == "1" for segment in digit]
        for digit in "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011".split()  # noqa: SIM905
    ]
)


class LEDGenerator(Generator, name="generators.LEDGenerator"):
    """The digit on a faulty display of seven segments, with 17 more inputs that do not matter."""

    reference = "Breiman, Friedman, Olshen and Stone, Classification and regression trees, 1984"

    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    noise_percent = Int("noisePercentage", "n", 10, "Percent chance that a segment is wrong.", 0, 100)
    only_relevant = Flag("suppressIrrelevantAttributes", "s", "Leave out the inputs that do not matter.")

    def attributes(self) -> list[Attribute]:
        names = numbered("att", _SEGMENTS if self.only_relevant else _SEGMENTS + _IRRELEVANT)
        inputs = [Attribute(name, "nominal", ("0", "1")) for name in names]
        return [*inputs, Attribute("class", "nominal", tuple("0123456789"))]

    def build(self) -> RowMaker:
        return LedRows(self, 0)


class LEDGeneratorDrift(LEDGenerator, name="generators.LEDGeneratorDrift"):
    """LEDGenerator's rows, with some segments swapped with inputs that do not matter: a concept to drift to."""

    swapped = Int("numberAttributesDrift", "d", 1, "Number of segments that are swapped.", 0, _SEGMENTS)

    def build(self) -> RowMaker:
        return LedRows(self, 0 if self.only_relevant else self.swapped)


class LedRows(RowMaker):
    def __init__(self, options: LEDGenerator, swapped: int) -> None:
        self.random, self.noise_percent = JavaRandom(options.instance_seed), options.noise_percent
        self.swapped = swapped

    def make_row(self, x: Floats) -> float:
        digit = self.random.next_int(10)
        for i in range(_SEGMENTS):
            x[i] = _LIT[digit, i] != (self.random.next_int(100) < self.noise_percent)
        if len(x) > _SEGMENTS:
            for i in range(_IRRELEVANT):
                x[_SEGMENTS + i] = self.random.next_int(2)
        for i in range(self.swapped):
            x[i], x[_SEGMENTS + i] = x[_SEGMENTS + i], x[i]
        return digit
