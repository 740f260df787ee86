from moapy.core.arrays import Floats
from moapy.core.header import Attribute
from moapy.streams.generators.generator import RowMaker
from moapy.streams.generators.two_classes import TwoClassGenerator, TwoClassRows, function_option

_SMALL, _RED, _GREEN, _CIRCLE = 0, 0, 2, 0


class STAGGERGenerator(TwoClassGenerator, name="generators.STAGGERGenerator"):
    """Objects with a size, a colour and a shape. True are those small and red, green or round, or not small."""

    reference = "Schlimmer and Granger, Incremental learning from noisy data, Machine Learning 1986"

    function = function_option(3)

    def attributes(self) -> list[Attribute]:
        return [
            Attribute("size", "nominal", ("small", "medium", "large")),
            Attribute("color", "nominal", ("red", "blue", "green")),
            Attribute("shape", "nominal", ("circle", "square", "triangle")),
            Attribute("class", "nominal", ("false", "true")),
        ]

    def build(self) -> RowMaker:
        return StaggerRows(self)


class StaggerRows(TwoClassRows):
    def draw(self, x: Floats) -> bool:
        size, colour, shape = self.random.next_int(3), self.random.next_int(3), self.random.next_int(3)
        x[0], x[1], x[2] = size, colour, shape
        if self.function == 1:
            return (size == _SMALL) & (colour == _RED)
        return (colour == _GREEN) | (shape == _CIRCLE) if self.function == 2 else size != _SMALL
