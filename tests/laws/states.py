"""Stored models, and looking into compiled objects."""

from pathlib import Path

import numpy as np
import pytest

from moapy.core.compiled import Compiled
from moapy.core.jit.structs import fields_of
from moapy.core.state import declaration_of

STORED = sorted(Path(__file__).parents[1].glob("stored/models_[0-9]*/*.moa"))
every_sample = pytest.mark.parametrize("sample", STORED, ids=lambda sample: sample.stem)


def undeclared_changes(used, fresh):
    """Yield each field that differs from a fresh object's and is declared neither as learned nor as scratch."""
    if isinstance(used, list):
        for index, item in enumerate(used):
            yield from undeclared_changes(item, fresh[index if index < len(fresh) else 0])
    elif isinstance(used, Compiled):
        declared, owner, fresh_fields = declaration_of(type(used)), type(used).__name__, fields_of(fresh)
        if not declared.is_complete:
            yield f"{owner} or a base of it has an __init__ and no __state__"
        learned = {*declared.learned, *declared.growing, *declared.any_shape, *declared.learned_if}
        for name, value in fields_of(used).items():
            if name in learned:
                yield from undeclared_changes(value, fresh_fields[name])
            elif name not in {*declared.scratch, *declared.growing_scratch} and not _same(value, fresh_fields[name]):
                yield f"{owner}.{name}"


def _same(first, second):
    if isinstance(first, Compiled):
        return _same(list(fields_of(first).values()), list(fields_of(second).values()))
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(_same, first, second))
    if isinstance(first, np.ndarray) and first.dtype.names:
        return all(_same(first[name], second[name]) for name in first.dtype.names)
    return np.array_equal(first, second, equal_nan=True)
