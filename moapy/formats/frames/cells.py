"""NumPy arrays and data frames (pandas, Polars, Arrow, or a dict of columns) as rows of numbers."""

import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import MAX_LABELS, Attribute, numbered


def is_frame(data: object) -> bool:
    return not isinstance(data, np.ndarray) and (isinstance(data, Mapping) or hasattr(data, "columns"))


def columns_of(frame: Any) -> dict[str, Any]:
    names = list(frame if isinstance(frame, Mapping) else getattr(frame, "column_names", frame.columns))
    if len(set(map(str, names))) < len(names):
        raise MoapyError("two columns have the same name")
    return {str(name): frame[name] for name in names}


def input_attributes(data: Any) -> tuple[Attribute, ...]:
    if is_frame(data):
        return tuple(attribute_for(name, column) for name, column in columns_of(data).items())
    return tuple(map(Attribute, numbered("x", _matrix(data).shape[1])))


def attribute_for(name: str, column: Any, *, labelled: bool = False) -> Attribute:
    """Text and categories are nominal. Categories keep their order, and other labels are sorted."""
    pa, cells = _arrow(), _cells(name, column)
    if pa.types.is_dictionary(cells.type):
        labels = cells.dictionary.drop_null()
    elif labelled or not _is_number(cells.type):
        labels = cells.drop_null().unique().sort()
    else:
        return Attribute(name, "date" if _is_date(cells.type) else "numeric")
    if len(labels) > MAX_LABELS:
        raise MoapyError(f"'{shorten(name)}' has more than {MAX_LABELS:,} labels")
    return Attribute(name, "nominal", tuple(map(label_text, labels.to_pylist())))


def label_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def input_rows(data: Any, attributes: Sequence[Attribute], *, known_labels_only: bool = True) -> Floats:
    """A frame's columns are found by name. An array has each nominal value as the index of its label."""
    if is_frame(data):
        columns = columns_of(data)
        if absent := [attribute.name for attribute in attributes if attribute.name not in columns]:
            raise MoapyError(f"the data has no column '{shorten(absent[0])}'")
        coded = [values_of(columns[each.name], each, known_labels_only=known_labels_only) for each in attributes]
        if len(set(map(len, coded))) != 1:
            raise MoapyError("the columns differ in length" if coded else "the data has no inputs")
        return np.column_stack(coded)
    rows = _matrix(data)
    if rows.shape[1] != len(attributes):
        raise MoapyError(f"the model has {len(attributes)} inputs, and the data has {rows.shape[1]}")
    return rows


def require_indices(rows: Floats, positions: Any, counts: Any) -> None:
    """Compiled code would take any other number for a place in an array."""
    cells = rows[:, positions]
    if ((cells < 0) | (cells >= counts) | (np.floor(cells) < cells)).any():
        raise MoapyError("in an array, a nominal input must be the index of one of its labels, or NaN")


def values_of(column: Any, attribute: Attribute, *, known_labels_only: bool = True) -> Floats:
    """Unless `known_labels_only`, a new label counts as missing."""
    name, pa = shorten(attribute.name), _arrow()
    cells = _cells(attribute.name, column)
    if attribute.kind != "nominal":
        if not (_is_number(cells.type) or pa.types.is_null(cells.type)):
            raise MoapyError(f"'{name}' must hold numbers, and it holds {cells.type}")
        if _is_date(cells.type):
            cells = cells.cast(pa.timestamp("ms"), safe=False).cast(pa.int64())
        return np.array(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    coded = cells.dictionary_encode()
    indices = {label: index for index, label in enumerate(attribute.labels)}
    labels = [label_text(label) for label in coded.dictionary.to_pylist()]
    codes = coded.indices.cast(pa.int64()).fill_null(len(labels)).to_numpy()
    values = np.array([*(indices.get(label, math.nan) for label in labels), math.nan])[codes]
    if known_labels_only and len(new := codes[np.isnan(values) & (codes < len(labels))]):
        raise MoapyError(
            f"'{name}' has the new label '{shorten(labels[new[0]])}'. A model needs all its labels at the start: "
            "give them as the categories of the column, or for the target as classes="
        )
    return values


def _arrow() -> Any:
    """It is slow to import, and plain arrays do not need it."""
    return import_module("pyarrow")


def _cells(name: str, column: Any) -> Any:
    pa = _arrow()
    try:
        cells = column.to_arrow() if hasattr(column, "to_arrow") else column
        cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else pa.array(cells, from_pandas=True)
    except (pa.ArrowException, TypeError) as error:
        raise MoapyError(f"cannot read the column '{shorten(name)}': {error}") from None
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if pa.types.is_nested(cells.type):
        raise MoapyError(f"the cells of '{shorten(name)}' must be single values, and they are {cells.type}")
    return cells.cast(pa.large_string()) if pa.types.is_string_view(cells.type) else cells


def _is_date(kind: Any) -> bool:
    return _arrow().types.is_timestamp(kind) or _arrow().types.is_date(kind)


def _is_number(kind: Any) -> bool:
    types = _arrow().types
    tests = (types.is_integer, types.is_floating, types.is_boolean, types.is_decimal, types.is_null, _is_date)
    return any(test(kind) for test in tests)


def _matrix(data: Any) -> Floats:
    try:
        rows = np.array(data.toarray() if hasattr(data, "toarray") else data, np.float64, order="C", ndmin=2)
    except (ValueError, TypeError) as error:
        raise MoapyError(f"an array of inputs must hold numbers; use a data frame for labels ({error})") from None
    if rows.ndim != 2:
        raise MoapyError(f"inputs must be rows by columns, and these have {rows.ndim} dimensions")
    return rows
