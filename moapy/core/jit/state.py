"""A compiled object as plain lists, numbers and arrays, and back."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.np.numpy_support import as_dtype

from moapy.core.compiled import Compiled
from moapy.core.jit.structs import StructType, assemble, fields_of


def taken_apart(value: Any, keep_array: Callable[[Any], object]) -> Any:
    """An object becomes a dict of its fields, and an array whatever `keep_array` returns for it."""
    if isinstance(value, Compiled):
        return {name: taken_apart(field, keep_array) for name, field in fields_of(value).items()}
    if isinstance(value, list | tuple):
        return [taken_apart(item, keep_array) for item in value]
    if isinstance(value, np.ndarray):
        return keep_array(value)
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def put_together(like: Compiled, state: Any, fetch_array: Callable[[Any, Any], Any]) -> Any:
    """The types come from `like` alone, never from the state. Raise ValueError if that does not fit them."""

    def built(typ: Any, state: Any) -> Any:
        if isinstance(typ, StructType):
            if state.keys() != typ.field_dict.keys():
                raise ValueError(f"its {typ.python_class.__name__} has other fields")
            return assemble(typ, tuple(built(field, state[name]) for name, field in typ.field_dict.items()))
        if isinstance(typ, types.List):
            return [built(typ.dtype, item) for item in state]
        if isinstance(typ, types.BaseTuple):
            items = [built(*pair) for pair in zip(typ, state, strict=True)]
            return typ.instance_class(*items) if isinstance(typ, types.BaseNamedTuple) else tuple(items)
        if isinstance(typ, types.Array):
            if (array := fetch_array(state, as_dtype(typ.dtype))).ndim != typ.ndim:
                raise ValueError("an array has another shape")
            return array
        return as_dtype(typ).type(state).item()

    try:
        return built(like._numba_type_, state)
    except (TypeError, AttributeError, LookupError, OverflowError):
        raise ValueError("its state does not fit its learner") from None
