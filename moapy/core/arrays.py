"""Array types, and small array routines for compiled code. NumPy's own take Numba far longer to compile."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from moapy.core.compiled import allocates, kernel, primitive

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Bools = NDArray[np.bool_]
Records = NDArray[Any]
NUMBER_TYPES = (float, int, np.number, np.bool_)


def record_type(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


@kernel
def total(values: Floats) -> float:
    result = 0.0
    for i in range(len(values)):
        result += values[i]
    return result


@kernel
def first_largest(values: Floats) -> int:
    """Return the index of the largest value, the first among equals."""
    best, largest = 0, values[0]
    for i in range(1, len(values)):
        larger = values[i] > largest
        best = i if larger else best
        largest = values[i] if larger else largest
    return best


@kernel
def fill(target: NDArray[Any], value: float) -> None:
    for i in range(len(target)):
        target[i] = value


@kernel
def copy_into(target: NDArray[Any], source: NDArray[Any]) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@allocates
def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """Return the array if it has this many rows, or else a longer copy whose new rows are 0."""
    return array if rows <= len(array) else lengthened(array, max(rows, len(array) + len(array) // 2))


@primitive
def lengthened(array: NDArray[Any], rows: int) -> NDArray[Any]:
    raise NotImplementedError


@allocates
def remove_at(items: list[Any], index: int) -> None:
    """Numba's `pop(index)` leaves a stale reference in the list, which the next `append` frees a second time."""
    for i in range(index, len(items) - 1):
        items[i] = items[i + 1]
    items.pop()
