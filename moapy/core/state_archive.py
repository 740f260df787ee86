"""Learned state in a zip file: `state.json`, and a pool for the arrays of each element type."""

import io
import json
import math
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moapy.core.state import BadState

_PLACE = {"pool", "start", "shape"}
_NOT_FINITE = ("nan", "inf", "-inf")
_NPY_HEADERS = {(1, 0): np.lib.format.read_array_header_1_0, (2, 0): np.lib.format.read_array_header_2_0}


def write_state(archive: zipfile.ZipFile, state: Any) -> None:
    pools: dict[Any, list[NDArray[Any]]] = {}
    numbers: dict[Any, int] = {}
    sizes: dict[Any, int] = {}

    def as_json(value: Any) -> Any:
        kind = type(value)
        if kind is dict:
            return {name: as_json(field) for name, field in value.items()}
        if kind is list:
            return [as_json(item) for item in value]
        if kind is np.ndarray:
            dtype = value.dtype
            start = sizes.get(dtype, 0)
            pools.setdefault(dtype, []).append(value.ravel())
            sizes[dtype] = start + value.size
            return {"pool": numbers.setdefault(dtype, len(numbers)), "start": start, "shape": value.shape}
        return str(value) if kind is float and not math.isfinite(value) else value

    with archive.open("state.json", "w", force_zip64=True) as member:
        member.write(json.dumps(as_json(state), allow_nan=False, separators=(",", ":")).encode())
    for dtype, arrays in pools.items():
        with archive.open(f"pool{numbers[dtype]}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array(member, np.concatenate(arrays, dtype=_packed(dtype)), allow_pickle=False)


def read_state(archive: zipfile.ZipFile) -> Any:
    pools: dict[int, NDArray[Any]] = {}
    unused: dict[int, int] = {}

    def from_json(fields: dict[str, Any]) -> Any:
        if fields.keys() != _PLACE:
            return {name: _with_floats(value) for name, value in fields.items()}
        number, start, shape = fields["pool"], fields["start"], fields["shape"]
        if number not in pools:
            pools[number] = _read_pool(archive.read(f"pool{number}.npy"))
            unused[number] = len(pools[number])
        size = math.prod(map(int, shape))
        unused[number] -= size  # arrays that overlap could take any amount of memory
        if min([start, unused[number], *shape]) < 0:
            raise BadState("has an array that is not in the file")
        return pools[number][start : start + size].reshape(shape)

    return json.loads(archive.read("state.json"), object_hook=from_json)


def _with_floats(value: Any) -> Any:
    if type(value) is list:
        return [_with_floats(item) for item in value]
    return float(value) if type(value) is str and value in _NOT_FINITE else value


def _read_pool(content: bytes) -> NDArray[Any]:
    """Go by the bytes that are there: NumPy's own reader would first allocate whatever the header claims."""
    file = io.BytesIO(content)
    dtype = _NPY_HEADERS[np.lib.format.read_magic(file)](file)[2]
    return np.frombuffer(content, dtype, offset=file.tell())


def _packed(dtype: Any) -> Any:
    """Leave out the gaps between a record's fields."""
    return np.dtype([(name, dtype[name]) for name in dtype.names]) if dtype.names else dtype
