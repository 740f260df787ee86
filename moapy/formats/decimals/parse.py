"""Decimal text to the nearest float (Lemire, "Number parsing at a gigabyte per second", 2021)."""

import math

import numpy as np

from moapy.core.arrays import Bytes
from moapy.core.bits import from_bits, leading_zeros, multiply_high, signed
from moapy.core.compiled import kernel, outlined
from moapy.formats.decimals.powers import HIGHEST, LOWEST, POWERS

_EXACT_POWERS = np.array([float(10**exponent) for exponent in range(23)])
_ZERO, _PLUS, _MINUS, _POINT, _E = b"0+-.e"
_LOWER_CASE = 0x20
_FULL = np.uint64(10**18)


@kernel
def parse_decimal(text: Bytes, start: int) -> tuple[float, int]:
    """Return the number that begins at `start`, and where it ends. The text must not end with it.

    NaN means "ask Python": it is no plain decimal, or one of the few that 128 bits cannot round.
    """
    negative = text[start] == _MINUS
    first = start + (negative | (text[start] == _PLUS))
    digits, position, dropped = _append_digits(text, first, np.uint64(0))
    count, exponent = position - first, dropped
    if text[position] == _POINT:
        fraction = position + 1
        digits, position, dropped_too = _append_digits(text, fraction, digits)
        count += position - fraction
        exponent -= position - fraction - dropped_too
        dropped += dropped_too
    if text[position] | _LOWER_CASE == _E:
        downward = text[position + 1] == _MINUS
        first = position + 1 + (downward | (text[position + 1] == _PLUS))
        shift, position, _ = _append_digits(text, first, np.uint64(0))
        count = count if 0 < position - first < 9 else 0
        exponent += -signed(shift) if downward else signed(shift)
    if count == 0:
        return math.nan, position
    value = _scaled(digits, exponent)
    if dropped and value != _scaled(digits + np.uint64(1), exponent):
        return math.nan, position
    return -value if negative else value, position


@kernel
def _append_digits(text: Bytes, start: int, digits: np.uint64) -> tuple[np.uint64, int, int]:
    """Return the longer number, where its digits end, and how many of them did not fit."""
    position, dropped = np.uint64(start), 0
    while _ZERO <= text[position] <= _ZERO + 9:
        if digits < _FULL:
            digits = digits * np.uint64(10) + np.uint64(text[position] - _ZERO)
        else:
            dropped += 1
        position += np.uint64(1)
    return digits, signed(position), dropped


@outlined
def _scaled(digits: np.uint64, exponent: int) -> float:
    while digits > np.uint64(2**53) and digits % np.uint64(10) == np.uint64(0):
        digits //= np.uint64(10)
        exponent += 1
    if digits <= np.uint64(2**53) and -22 <= exponent <= 22:  # one exact operation
        whole = float(np.int64(digits))
        return whole * _EXACT_POWERS[exponent] if exponent >= 0 else whole / _EXACT_POWERS[-exponent]
    if digits == np.uint64(0) or not LOWEST <= exponent <= HIGHEST:
        return math.nan
    shift = leading_zeros(digits)
    digits <<= np.uint64(shift)
    power = POWERS[exponent - LOWEST]
    carried = multiply_high(digits, power[1])
    low = digits * power[0] + carried
    high = multiply_high(digits, power[0]) + np.uint64(low < carried)
    top = signed(high >> np.uint64(63))
    mantissa = signed(high >> np.uint64(9 + top))
    spare = signed(high & np.uint64(0x1FF))
    may_carry = spare == 0x1FF and low == ~np.uint64(0)
    may_be_a_tie = spare == 0 and low == np.uint64(0) and mantissa & 3 == 1
    biased = (217706 * exponent >> 16) + 1086 + top - shift
    if may_carry or may_be_a_tie or not 0 < biased < 0x7FE:
        return math.nan
    return from_bits(((biased - 1) << 52) + ((mantissa + 1) >> 1))
