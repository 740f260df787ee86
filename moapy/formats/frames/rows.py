"""The inputs, targets and weights that a caller gives, in whatever shape."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.compiled import kernel
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import NO_LABELS, Attribute, numbered
from moapy.formats.frames.cells import attribute_for, values_of


def is_one_row(data: Any) -> bool:
    if isinstance(data, Mapping):
        return all(isinstance(cell, str) or not hasattr(cell, "__len__") for cell in data.values())
    if isinstance(data, list | tuple):
        return bool(data) and not isinstance(data[0], Mapping) and np.ndim(data[0]) == 0
    return getattr(data, "ndim", 0) == 1


def columns_of(data: Any) -> dict[str, Any] | None:
    """Return the columns by name, or nothing if they have no names. A dict or a Series that is one row has them."""
    if isinstance(data, list | tuple) and data and isinstance(data[0], Mapping):
        data = {name: [row.get(name) for row in data] for name in dict.fromkeys(name for row in data for name in row)}
    if not (hasattr(data, "keys") or hasattr(data, "columns")) or hasattr(data, "toarray"):
        return None
    names = list(data.keys() if hasattr(data, "keys") else getattr(data, "column_names", data.columns))
    if len(set(map(str, names))) < len(names):
        raise MoapyError("two columns have the same name")
    if is_one_row(data):
        return {str(name): [cell] for name, cell in data.items()}
    return {str(name): data[name] for name in names}


def input_attributes(data: Any) -> tuple[Attribute, ...]:
    if (columns := columns_of(data)) is not None:
        return tuple(attribute_for(name, column) for name, column in columns.items())
    return tuple(map(Attribute, numbered("x", _matrix(data).shape[1])))


def input_rows(data: Any, attributes: Sequence[Attribute], *, known_labels_only: bool = True) -> Floats:
    """Columns are found by name, unless the attributes came from an array. That has a label as its index."""
    if (columns := columns_of(data)) is None:
        rows = _matrix(data)
        if rows.shape[1] != len(attributes):
            raise MoapyError(f"the model has {len(attributes)} inputs, and the data has {rows.shape[1]}")
        return rows
    names = tuple(attribute.name for attribute in attributes)
    if absent := [name for name in names if name not in columns]:
        if len(absent) < len(names) or names != numbered("x", len(columns)):
            raise MoapyError(f"the data has no column '{shorten(absent[0])}'")
        columns = dict(zip(names, columns.values(), strict=True))
    coded = [values_of(columns[each.name], each, known_labels_only=known_labels_only) for each in attributes]
    if len(set(map(len, coded))) != 1:
        raise MoapyError("the columns differ in length" if coded else "the data has no inputs")
    return np.column_stack(coded)


@kernel
def are_indices(cells: Floats, label_counts: Ints) -> bool:
    """Check the nominal cells of rows that are end to end. Compiled code would take any number for a place."""
    for start in range(0, len(cells), len(label_counts)):
        for i in range(len(label_counts)):
            cell = cells[start + i]
            if label_counts[i] != NO_LABELS and (cell < 0.0 or cell >= label_counts[i] or np.floor(cell) < cell):
                return False
    return True


def target_column(y: Any) -> tuple[str, Any]:
    """Return the name of the targets, and a column of them."""
    if hasattr(y, "columns") and len(columns := columns_of(y) or {}) == 1:
        return columns.popitem()
    if isinstance(y, str | list | tuple) or not hasattr(y, "__len__"):
        column = np.array(y, ndmin=1)
        y = np.array(y, object, ndmin=1) if column.dtype.kind == "U" else column  # or NaN would become text
    if len(shape := getattr(y, "shape", ())) > 1:
        if shape[1:] != (1,):
            raise MoapyError(f"moapy predicts one target, and these have the shape {shape}")
        y = y[:, 0]
    return str(getattr(y, "name", None) or "y"), y


def row_weights(weights: Any, rows: int) -> Floats:
    if weights is None:
        return np.ones(rows)
    given = np.array(weights, np.float64, ndmin=1)
    if given.shape != (rows,) or not (np.isfinite(given) & (given >= 0)).all():
        raise MoapyError(f"the weights must be {rows:,} finite numbers of 0 or more")
    return given


def _matrix(data: Any) -> Floats:
    try:
        data = data.toarray() if hasattr(data, "toarray") else data
        data = data.astype(np.float64).filled(math.nan) if hasattr(data, "filled") else data
        rows = np.array(data, np.float64, order="C", ndmin=2)
    except (ValueError, TypeError) as error:
        raise MoapyError(f"an array of inputs must hold numbers; use a data frame for labels ({error})") from None
    if rows.ndim != 2:
        raise MoapyError(f"inputs must be rows by columns, and these have {rows.ndim} dimensions")
    return rows
