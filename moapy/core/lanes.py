"""Four floats at a time, for compiled code.

A row has some ten inputs, too few for LLVM to vectorise a loop over them, so the hottest loops say it themselves.
Each lane is plain IEEE arithmetic: results are the same on every processor.
"""

from typing import Protocol

from moapy.core.arrays import Floats, Ints
from moapy.core.compiled import primitive

WIDTH = 4


class Mask(Protocol):
    def __and__(self, other: "Mask") -> "Mask": ...


class Lanes(Protocol):
    """A comparison with NaN is false in that lane."""

    def __add__(self, other: "Lanes | float") -> "Lanes": ...
    def __sub__(self, other: "Lanes | float") -> "Lanes": ...
    def __mul__(self, other: "Lanes | float") -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float") -> "Lanes": ...
    def __lt__(self, other: "Lanes | float") -> Mask: ...
    def __le__(self, other: "Lanes | float") -> Mask: ...
    def __gt__(self, other: "Lanes | float") -> Mask: ...
    def __ge__(self, other: "Lanes | float") -> Mask: ...
    def __eq__(self, other: "Lanes | float") -> Mask: ...  # type: ignore[override]


def padded(count: int) -> int:
    """Round up to whole lanes."""
    return -(-count // WIDTH) * WIDTH


@primitive
def splat(value: float) -> Lanes:
    raise NotImplementedError


@primitive
def with_lane(lanes: Lanes, lane: int, value: float) -> Lanes:
    """Return a copy with one lane replaced."""
    raise NotImplementedError


@primitive
def bits_as_exponent(lanes: Lanes) -> Lanes:
    """Return the floats whose exponent fields are the lowest bits of these."""
    raise NotImplementedError


@primitive
def load(row: Floats, start: int) -> Lanes:
    raise NotImplementedError


@primitive
def store(row: Floats, start: int, lanes: Lanes) -> None:
    raise NotImplementedError


@primitive
def gather(row: Floats, positions: Ints, start: int) -> Lanes:
    """Return `row[positions[start : start + WIDTH]]`."""
    raise NotImplementedError


@primitive
def where(mask: Mask, chosen: Lanes | float, otherwise: Lanes | float) -> Lanes:
    raise NotImplementedError


@primitive
def sqrt(lanes: Lanes) -> Lanes:
    raise NotImplementedError


@primitive
def first_lane(lanes: Lanes) -> float:
    raise NotImplementedError


@primitive
def lane_sum(lanes: Lanes) -> float:
    raise NotImplementedError


@primitive
def lane_product(lanes: Lanes) -> float:
    raise NotImplementedError
