"""A compiled object as a draft, and back. A draft is the plain Python object that `__init__` sees as `self`."""

from typing import Any

import numpy as np
from numba.core import types
from numba.np.numpy_support import as_dtype

from moapy.core.compiled import Compiled
from moapy.core.jit.structs import StructType, assemble, fields_of


def draft_of(instance: Compiled) -> Compiled:
    """The draft shares the object's arrays. A whole number that is no int64 has its NumPy type, to show its range."""
    struct, draft = instance._numba_type_, object.__new__(type(instance))
    fields = {name: _drafted(value, struct.field_dict[name]) for name, value in fields_of(instance).items()}
    vars(draft).update(fields, _numba_type_=struct)
    return draft


def _drafted(value: Any, typ: Any) -> Any:
    kind = type(value)
    if kind is int:
        return value if typ is types.int64 else as_dtype(typ).type(value)
    if kind is list:
        return [_drafted(item, typ.dtype) for item in value]
    if isinstance(value, tuple):
        return getattr(kind, "_make", tuple)(map(_drafted, value, typ))
    return draft_of(value) if isinstance(value, Compiled) else value


def assembled(value: Any) -> Any:
    """Return the compiled object of a draft. It has its own copy of each array."""
    if type(value) is np.ndarray:
        return value.copy("A")
    if type(value) is list:
        return [assembled(item) for item in value]
    if isinstance(value, Compiled):
        fields = vars(value)
        struct: StructType = fields["_numba_type_"]
        return assemble(struct, tuple([assembled(fields[name]) for name in struct.field_dict]))
    return getattr(type(value), "_make", tuple)(map(assembled, value)) if isinstance(value, tuple) else value
