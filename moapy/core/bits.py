"""Operations on 64-bit words, for compiled code."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from moapy.core.compiled import kernel, primitive

signed = cast(Callable[[Any], int], np.int64)
"""Numba's `int()` leaves a word unsigned, and arithmetic that mixes the two gives a float."""


@kernel
def as_int32(value: int) -> int:
    """Overflow as Java's `int` does."""
    return ((value + 2**31) & (2**32 - 1)) - 2**31


@primitive
def bits_of(value: float) -> int:
    """Return the IEEE 754 bits of a float, as a signed integer."""
    raise NotImplementedError


@primitive
def from_bits(bits: int) -> float:
    raise NotImplementedError


@primitive
def swap_if(cells: NDArray[np.int64], index: int, expected: int, value: int) -> int:
    """Return what a cell held, and put the value there if that was expected, as one step for all threads."""
    raise NotImplementedError


@primitive
def leading_zeros(word: np.uint64) -> int:
    raise NotImplementedError


@primitive
def multiply_high(left: np.uint64, right: np.uint64) -> np.uint64:
    """Return the upper half of the 128-bit product."""
    raise NotImplementedError
