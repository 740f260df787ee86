"""The steps that bring stored state up to date when the learned fields of a class change.

A step gets the stored fields of one object as a dict, in which a part is a dict too, as yet without its own steps. A
path such as `nodes.depth` leads into a part, or to a column of an array of records. A field that is dropped needs no
step. A step is never removed or renamed, since files record it; it may move to a base class or a subclass.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

Stored = dict[str, Any]

FRESH: Any = object()
"""Stands for the value that a freshly built object has. For a column, that is its first row's, or else 0."""


class Step(Protocol):
    name: str

    def __call__(self, stored: Stored) -> Stored: ...


class Added:
    """Older files lack this field. It starts fresh, at a value, or at what a function makes of the stored fields."""

    def __init__(self, path: str, value: Any = FRESH) -> None:
        self.name, self._path, self._value = f"added {path}", path, value

    def __call__(self, stored: Stored) -> Stored:
        value = self._value(stored) if callable(self._value) else self._value
        holder, name = _holder(stored, self._path)
        holder[name] = value
        return stored


class Renamed:
    """Older files have this field under another name, or in another part."""

    def __init__(self, old: str, new: str) -> None:
        self.name, self._old, self._new = f"renamed {old} to {new}", old, new

    def __call__(self, stored: Stored) -> Stored:
        holder, name = _holder(stored, self._old)
        value = holder.pop(name)
        holder, name = _holder(stored, self._new)
        holder[name] = value
        return stored


class Converted:
    """Any other change: the function returns the new fields, given the old. The name must never change."""

    def __init__(self, name: str, function: Callable[[Stored], Stored]) -> None:
        self.name, self._function = name, function

    def __call__(self, stored: Stored) -> Stored:
        return self._function(stored)


def columns_of(records: Any) -> Stored:
    """Return an array of records as a dict of its columns, which may stand in its place."""
    return {name: records[name] for name in records.dtype.names} if isinstance(records, np.ndarray) else records


def _holder(stored: Stored, path: str) -> tuple[Stored, str]:
    *parts, name = path.split(".")
    for part in parts:
        stored[part] = columns_of(stored.get(part, {}))
        stored = stored[part]
    return stored, name
