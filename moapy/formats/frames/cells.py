"""One column of a data frame as an attribute, and its cells as numbers."""

import math
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import MAX_LABELS, Attribute
from moapy.formats.labels import TRUTH_VALUES, label_indices, label_text

_FROM_TEXT: dict[str, Any] = {"str": str, "int": int, "float": float, "bool": "True".__eq__}


def attribute_for(name: str, column: Any, *, labelled: bool = False) -> Attribute:
    """Text and categories are nominal. Categories keep their order, and other labels are sorted."""
    pa, cells = _arrow(), _cells(name, column)
    if pa.types.is_dictionary(cells.type):
        labels = cells.dictionary.drop_null()
    elif labelled or not _is_number(cells.type):
        labels = cells.drop_null().unique().sort()
    else:
        return Attribute(name, "date" if _columns().is_date(cells.type) else "numeric")
    if len(labels) > MAX_LABELS:
        raise MoapyError(f"'{shorten(name)}' has more than {MAX_LABELS:,} labels")
    values = labels.to_pylist()
    label_type = next((kind for value in values[:1] if (kind := type(value).__name__) in _FROM_TEXT), "str")
    return Attribute(name, "nominal", tuple(map(label_text, values)), label_type=label_type)


def label_values(attribute: Attribute) -> Any:
    """Return an array of the labels as they were given."""
    return np.array(list(map(_FROM_TEXT.get(attribute.label_type, str), attribute.labels)))


def cell_value(cell: object, attribute: Attribute) -> float | None:
    """Return a plain number or a known label as its number, without the cost of a column of one."""
    if attribute.kind == "nominal":
        return attribute.label_indices.get(label_text(cell)) if isinstance(cell, str | int) else None
    return cell if isinstance(cell, float | int) and attribute.kind == "numeric" else None


def values_of(column: Any, attribute: Attribute, *, known_labels_only: bool = True) -> Floats:
    """Unless `known_labels_only`, a new label counts as missing."""
    name, pa = shorten(attribute.name), _arrow()
    cells = _cells(attribute.name, column)
    if attribute.kind != "nominal":
        if _is_number(cells.type):
            return np.array(_columns().numbers_of(cells))
        if not np.isnan(label_indices(TRUTH_VALUES, cells.drop_null().unique().to_pylist())).any():
            return values_of(cells, replace(TRUTH_VALUES, name=attribute.name))
        raise MoapyError(f"'{name}' must hold numbers, and it holds {cells.type}")
    coded = cells.dictionary_encode()
    labels = coded.dictionary.to_pylist()
    codes = coded.indices.cast(pa.int64()).fill_null(len(labels)).to_numpy()
    values = np.append(label_indices(attribute, labels), math.nan)[codes]
    if known_labels_only and len(new := codes[np.isnan(values) & (codes < len(labels))]):
        raise MoapyError(
            f"'{name}' has the new label '{shorten(label_text(labels[new[0]]))}'. A model needs all its labels at "
            "the start: give them as the categories of the column, or for the target as classes="
        )
    return values


def _arrow() -> Any:
    """It is slow to import, and plain arrays do not need it."""
    return import_module("pyarrow")


def _columns() -> Any:
    return import_module("moapy.formats.arrow")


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


def _is_number(kind: Any) -> bool:
    return _columns().is_number(kind) or _columns().is_date(kind)
