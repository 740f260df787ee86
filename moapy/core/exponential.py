"""The exponential of four floats at once, to within a unit in the last place, with no call into the C library."""

import math

from moapy.core.compiled import kernel
from moapy.core.lanes import Lanes, bits_as_exponent, splat, where
from moapy.core.strict_math import LN2_HIGH, LN2_LOW

# Adding this rounds to a whole number, and leaves that number as a biased exponent in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023.0
_LOG2_E = 1.0 / math.log(2.0)
_TAYLOR = tuple(1.0 / math.factorial(n) for n in range(14))
_LOWEST, _HIGHEST = -708.0, 709.0


@kernel
def exp(x: Lanes) -> Lanes:
    """Return 0 below -708, where the result would lose digits, and infinity above 709."""
    shifted = x * _LOG2_E + _ROUNDER
    halvings = shifted - _ROUNDER
    r = x - halvings * LN2_HIGH - halvings * LN2_LOW
    r2, c = r * r, _TAYLOR
    r4 = r2 * r2
    # Summed as a tree, since the caller usually waits for the result.
    low = (r * c[3] + c[2]) + r2 * (r * c[5] + c[4])
    middle = (r * c[7] + c[6]) + r2 * (r * c[9] + c[8])
    high = (r * c[11] + c[10]) + r2 * (r * c[13] + c[12])
    power = (r + (r2 * low + r4 * r2 * (middle + r4 * high)) + 1.0) * bits_as_exponent(shifted)
    return where(x < _LOWEST, 0.0, where(x > _HIGHEST, splat(math.inf), power))
