"""What the generators share that label their rows by one of a few numbered functions."""

from moapy.core.arrays import Floats
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Flag, Int
from moapy.streams.generators.generator import Generator, RowMaker


def function_option(count: int) -> Int:
    return Int("function", "f", 1, "Which function labels the rows.", 1, count)


class TwoClassGenerator(Generator):
    function = function_option(1)
    instance_seed = Int("instanceRandomSeed", "i", 1, "Seed of the rows.")
    balanced = Flag("balanceClasses", "b", "Skip rows so that the two classes take turns.")


class TwoClassRows(RowMaker):
    """A subclass writes `draw`, and perhaps `finish`."""

    def __init__(self, options: TwoClassGenerator) -> None:
        self.random, self.function = JavaRandom(options.instance_seed), options.function
        self.balanced, self.last_class = options.balanced, False

    def draw(self, x: Floats) -> bool:
        """Fill in a candidate row, and say whether it is of the second class."""
        raise NotImplementedError

    def finish(self, x: Floats, second_class: bool) -> bool:
        """Add noise to a row that was accepted, and return its class."""
        return second_class

    def make_row(self, x: Floats) -> float:
        while True:
            second_class = self.draw(x)
            if not self.balanced or second_class != self.last_class:
                self.last_class = second_class
                return 1.0 * self.finish(x, second_class)
