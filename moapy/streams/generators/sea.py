from moapy.core.arrays import Floats
from moapy.core.header import Attribute, numbered
from moapy.options.kinds import Int
from moapy.streams.generators.generator import RowMaker
from moapy.streams.generators.two_classes import TwoClassGenerator, TwoClassRows, function_option


class SEAGenerator(TwoClassGenerator, name="generators.SEAGenerator"):
    """Three inputs from 0 to 10, labelled by whether the sum of the first two passes 8, 9, 7 or 9.5."""

    reference = "Street and Kim, A streaming ensemble algorithm (SEA) for large-scale classification, KDD 2001"

    function = function_option(4)
    concept_rows = Int("numInstancesConcept", "n", 0, "Has no effect, as in MOA.", 0).hidden()
    noise_percent = Int("noisePercentage", "p", 10, "Percentage of rows whose class is flipped.", 0, 100)

    def attributes(self) -> list[Attribute]:
        return [*map(Attribute, numbered("attrib", 3)), Attribute("class", "nominal", ("groupA", "groupB"))]

    def build(self) -> RowMaker:
        return SeaRows(self)


class SeaRows(TwoClassRows):
    def __init__(self, options: SEAGenerator) -> None:
        super().__init__(options)
        self.threshold, self.noise_percent = (8.0, 9.0, 7.0, 9.5)[options.function - 1], options.noise_percent

    def draw(self, x: Floats) -> bool:
        for i in range(3):
            x[i] = 10.0 * self.random.next_double()
        return x[0] + x[1] > self.threshold

    def finish(self, x: Floats, second_class: bool) -> bool:
        return second_class != (self.random.next_int(100) < self.noise_percent)
