"""Arrow's columns to and from NumPy. pyarrow's own ways import pandas, which takes as long as a whole small task."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moapy.core.arrays import Bools, Floats
from moapy.formats.text import decode, encode

_NAN = pa.Array.from_buffers(pa.float64(), 1, [None, pa.py_buffer(np.array([np.nan]))])[0]
NO_TEXT = pa.nulls(1, pa.string())[0]
_TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def text_column(texts: Sequence[str]) -> pa.Array:
    encoded = list(map(encode, texts))
    bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.Array.from_buffers(pa.string(), len(texts), [None, pa.py_buffer(bounds), pa.py_buffer(b"".join(encoded))])


def texts_of(cells: pa.Array) -> list[str]:
    """Leave out the nulls."""
    return list(map(decode, (cells.drop_null() if cells.null_count else cells).view(pa.binary()).to_pylist()))


def flags_of(cells: pa.Array) -> Bools:
    return numbers_of(cells) == 1.0


def is_number(kind: Any) -> bool:
    types = pa.types
    tests = (types.is_integer, types.is_floating, types.is_boolean, types.is_decimal, types.is_null, types.is_duration)
    return any(test(kind) for test in tests)


def is_date(kind: Any) -> bool:
    return pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind)


def numbers_of(cells: pa.Array) -> Floats:
    """Null is NaN, true is 1, and dates, times of day and durations are milliseconds."""
    kind = cells.type
    if kind != pa.float64():
        if pa.types.is_date(kind):
            return numbers_of(cells.cast(pa.timestamp("ms"), safe=False))
        if pa.types.is_temporal(kind):
            return _milliseconds(cells, _TICKS_A_SECOND[kind.unit])
        cells = cells.cast(pa.float64(), safe=False)
    if cells.null_count:
        cells = pc.fill_null(cells, _NAN)
    return np.frombuffer(cells.buffers()[1] or b"", np.float64, len(cells), 8 * cells.offset)


def _milliseconds(cells: pa.Array, ticks_a_second: int) -> Floats:
    """Nanoseconds have more digits than a float, so they are divided as whole numbers."""
    whole = np.dtype(f"i{cells.type.byte_width}")
    ticks = np.frombuffer(cells.buffers()[1] or b"", whole, len(cells), whole.itemsize * cells.offset).astype(np.int64)
    values = (ticks * 1000 if ticks_a_second == 1 else ticks // (ticks_a_second // 1000)).astype(np.float64)
    if cells.null_count:
        values[flags_of(cells.is_null())] = np.nan
    return values
