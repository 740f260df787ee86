"""The random numbers of `java.util.Random`, by the algorithms in its specification."""

import math

import numpy as np

from moapy.core.arrays import Ints
from moapy.core.bits import signed
from moapy.core.compiled import Compiled
from moapy.core.state import State, require
from moapy.core.strict_math import strict_log

# The 48-bit state is kept in the top of a 64-bit word, where overflow does the masking.
_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 0xB << 16
_FARTHEST_GAUSSIAN = 13.0  # that the polar method can draw from 53-bit numbers


def _signed(word: int) -> int:
    return (word + 2**63) % 2**64 - 2**63


_MULTIPLIER_TWICE = _signed(_MULTIPLIER**2)
_INCREMENT_TWICE = _signed(_INCREMENT * (_MULTIPLIER + 1))


class JavaRandom(Compiled):
    __state__ = State(learned="state spare_gaussian")

    def __init__(self, seed: int) -> None:
        self.state = np.uint64(((seed ^ _MULTIPLIER) << 16) % 2**64)
        self.spare_gaussian = math.nan

    def __check__(self, _: object) -> None:
        require(spare_gaussian=not abs(self.spare_gaussian) > _FARTHEST_GAUSSIAN)

    def reseed(self, seed: int) -> None:
        self.state, self.spare_gaussian = np.uint64((seed ^ _MULTIPLIER) << 16), math.nan

    def next_bits(self, count: int) -> int:
        self.state = self.state * np.uint64(_MULTIPLIER) + np.uint64(_INCREMENT)
        return signed(self.state >> np.uint64(64 - count))

    def next_int(self, bound: int) -> int:
        """Return a number from 0 up to, but not including, `bound`."""
        bits = self.next_bits(31)
        if bound & (bound - 1) == 0:
            return (bound * bits) >> 31
        while True:
            value = signed(np.uint32(bits) % np.uint32(bound))
            if bits - value + bound <= 2**31:
                return value
            bits = self.next_bits(31)

    def next_seed(self) -> int:
        """Return any 32-bit number, as `nextInt()` does."""
        return (self.next_bits(32) ^ 2**31) - 2**31

    def shuffle(self, items: Ints) -> None:
        """Shuffle as `Collections.shuffle` does."""
        for last in range(len(items) - 1, 0, -1):
            other = self.next_int(last + 1)
            items[last], items[other] = items[other], items[last]

    def take_from(self, items: Ints, count: int) -> None:
        """Draw so many items as `list.remove(nextInt(list.size()))` does. The rest stay in order, at the front."""
        for last in range(len(items) - 1, len(items) - 1 - count, -1):
            rest = items[self.next_int(last + 1) : last + 1]
            taken = rest[0]
            for i in range(len(rest) - 1):
                rest[i] = rest[i + 1]
            items[last] = taken

    def next_double(self) -> float:
        # Both steps start from the present state, so that neither waits for the other.
        first = self.state * np.uint64(_MULTIPLIER) + np.uint64(_INCREMENT)
        self.state = self.state * np.uint64(_MULTIPLIER_TWICE) + np.uint64(_INCREMENT_TWICE)
        return float(np.int64((first >> np.uint64(38) << np.uint64(27)) + (self.state >> np.uint64(37)))) * 2.0**-53

    def next_gaussian(self) -> float:
        """Draw by Marsaglia's polar method, which gives two numbers at a time."""
        spare = self.spare_gaussian
        if not math.isnan(spare):
            self.spare_gaussian = math.nan
            return spare
        while True:
            u = 2.0 * self.next_double() - 1.0
            v = 2.0 * self.next_double() - 1.0
            square = u * u + v * v
            if 0.0 < square < 1.0:
                scale = math.sqrt(-2.0 * strict_log(square) / square)
                self.spare_gaussian = v * scale
                return u * scale
