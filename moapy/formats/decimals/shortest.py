"""A float as the shortest decimal that reads back as it, laid out as Java does.

The digits come from Giulietti, "The Schubfach way to render doubles", 2020.
"""

import math

import numpy as np

from moapy.core.arrays import Bytes, copy_into
from moapy.core.bits import bits_of, multiply_high, signed
from moapy.core.compiled import kernel
from moapy.formats.decimals.powers import LOWEST, POWERS

LONGEST_DECIMAL = 25
_ZERO, _MINUS, _POINT, _E = b"0-.E"
_INFINITY = np.frombuffer(b"Infinity", np.uint8)
_FOURS = (np.arange(10000)[:, None] // [1000, 100, 10, 1] % 10 + _ZERO).astype(np.uint8)
_TENS = np.array([10**exponent for exponent in range(19)])


@kernel
def write_decimal(value: float, out: Bytes, position: int) -> int:
    """Write any float but NaN at `position`, and return where it ends."""
    out[position] = _MINUS
    position += bits_of(value) < 0
    value = abs(value)
    if math.isinf(value):
        copy_into(out[position:], _INFINITY)
        return position + len(_INFINITY)
    digits, exponent = _shortest(value) if value > 0.0 else (0, 0)
    count = _digit_count(digits)
    whole = count + exponent  # digits before the point
    if -2 <= whole <= 7:
        return _write_plain(digits, count, whole, out, position)
    position = _write_plain(digits, count, 1, out, position)
    out[position], out[position + 1] = _E, _MINUS
    return _write_digits(abs(whole - 1), _digit_count(abs(whole - 1)), out, position + 1 + (whole < 1))


@kernel
def _write_plain(digits: int, count: int, whole: int, out: Bytes, position: int) -> int:
    if whole >= count:
        digits *= _TENS[whole + 1 - count]
        count = whole + 1
    elif whole < 1:
        count += 1 - whole
        whole = 1
    end = _write_digits(digits, count, out, position + 1)
    for i in range(position, position + whole):
        out[i] = out[i + 1]
    out[position + whole] = _POINT
    while out[end - 1] == _ZERO and out[end - 2] != _POINT:
        end -= 1
    return end


@kernel
def _write_digits(digits: int, count: int, out: Bytes, position: int) -> int:
    """Write the number with exactly so many digits, four at a time from its end."""
    rest, end = np.uint64(digits), position + count
    while end - 4 >= position:
        four, at = _FOURS[rest % np.uint64(10000)], np.uint64(end - 4)
        rest //= np.uint64(10000)
        out[at], out[at + np.uint64(1)], out[at + np.uint64(2)], out[at + np.uint64(3)] = (
            four[0],
            four[1],
            four[2],
            four[3],
        )
        end -= 4
    for i in range(end - position):
        out[position + i] = _FOURS[rest, 4 - (end - position) + i]
    return position + count


@kernel
def _digit_count(digits: int) -> int:
    count = 18
    while count > 1 and digits < _TENS[count - 1]:
        count -= 1
    return count


@kernel
def _shortest(value: float) -> tuple[int, int]:
    """Return digits and a power of ten for a positive, finite float. The digits may end in zeros."""
    bits = bits_of(value)
    biased, fraction = bits >> 52, bits & (2**52 - 1)
    mantissa, binary = (fraction + 2**52, biased - 1075) if biased else (fraction, -1074)
    lopsided = int(fraction == 0 and biased > 1)  # the next float down is closer than the next one up
    decimal = (binary * 1262611 - lopsided * 524031) >> 22
    shift = binary + (-decimal * 1741647 >> 19) + 1
    odd = mantissa & 1
    lowest = _times_power((4 * mantissa - 2 + lopsided) << shift, -decimal) + odd
    exact = _times_power(4 * mantissa << shift, -decimal)
    highest = _times_power((4 * mantissa + 2) << shift, -decimal) - odd
    below = exact >> 2
    coarse = signed(np.uint64(below) // np.uint64(10)) * 10
    coarse_down, coarse_up = lowest <= 4 * coarse, 4 * coarse + 40 <= highest
    down, up = lowest <= 4 * below, 4 * below + 4 <= highest
    nearest = below + (up if down != up else exact + (below & 1) > 4 * below + 2)
    return (coarse + 10 * coarse_up if (below >= 10) & (coarse_down != coarse_up) else nearest), decimal


@kernel
def _times_power(number: int, exponent: int) -> int:
    """Return the top word of the product with the power's 128 bits, rounded to odd."""
    power, factor = POWERS[exponent - LOWEST], np.uint64(number)
    carried = multiply_high(factor, power[1] + np.uint64(exponent < 0 or exponent > 55))
    low = factor * power[0] + carried
    high = multiply_high(factor, power[0]) + np.uint64(low < carried)
    return signed(high | np.uint64(low > np.uint64(1)))
