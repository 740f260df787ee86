"""A look at the start of a data file, in plain lists and numbers."""

import math
from collections import Counter
from contextlib import closing
from typing import Any, TypedDict

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.errors import DataError
from moapy.core.header import Attribute
from moapy.streams.files import FileStream

_MOST_CELLS = 5_000_000
_MOST_ATTRIBUTES = 1000
_FIRST_ROWS = 50
_BARS = 12


class AttributeSummary(TypedDict):
    number: int
    name: str
    kind: str
    missing: int
    values: str
    bars: list[tuple[str, int]]
    first: list[str]


class FileSummary(TypedDict):
    rows: int
    whole: bool
    attribute_count: int
    target: int
    """Its number."""
    remarks: list[str]
    left_out: str
    attributes: list[AttributeSummary]
    """Of a very wide file, the first ones and the last."""


def summarise(stream: FileStream) -> FileSummary:
    file = stream.examine(strings=True)
    with closing(file.reader) as reader:
        target = file.roles.target or 0
        columns = sorted({*file.roles.inputs, *file.roles.left_out, target})
        shown = sorted({*columns[:_MOST_ATTRIBUTES], columns[-1], target})
        blocks = [first := reader.read(_FIRST_ROWS)]
        if not len(first.values):
            raise DataError(stream.file, None, "the file has no rows")
        while len(blocks[-1].values) and sum(block.values.size for block in blocks) < _MOST_CELLS:
            blocks.append(reader.read(100_000))
    values = np.concatenate([block.values[:, shown] for block in blocks])
    attributes = [
        _summary(i + 1, reader.attributes[i], values[:, k], first.texts, len(first.values)) for k, i in enumerate(shown)
    ]
    return {
        "rows": len(values),
        "whole": not len(blocks[-1].values),
        "attribute_count": len(columns),
        "target": target + 1,
        "remarks": list(file.remarks),
        "left_out": file.what_was_left_out(),
        "attributes": attributes,
    }


def _summary(number: int, attribute: Attribute, cells: Floats, texts: list[str], first_rows: int) -> AttributeSummary:
    def text(cell: Any) -> str:
        if math.isnan(cell):
            return "?"
        if attribute.kind == "date":
            return str(np.datetime64(int(cell), "ms")).removesuffix(".000").removesuffix("T00:00:00")
        return f"{cell:.6g}" if attribute.kind == "numeric" else (attribute.labels or texts)[int(cell)][:100]

    finite, values, bars = cells[np.isfinite(cells)], "", list[tuple[str, int]]()
    if attribute.kind == "nominal":
        counts = Counter(dict(enumerate(np.bincount(finite.astype(int)).tolist())))
        values = ", ".join(attribute.labels[:8]) + f" and {len(attribute.labels) - 8} more" * (
            len(attribute.labels) > 8
        )
        bars = [(text(label), count) for label, count in sorted(counts.most_common(_BARS))]
    elif attribute.kind != "string" and len(finite):
        low, high = finite.min(), finite.max()
        values, edges = (
            f"{text(low)} to {text(high)}",
            np.linspace(low, high, _BARS if high > low else 1, endpoint=False),
        )
        heights = np.bincount(np.searchsorted(edges, finite, "right").clip(1) - 1, minlength=len(edges))
        bars = [
            (f"from {text(float(f'{edge:.4g}') if attribute.kind == 'numeric' else edge)}", int(height))
            for edge, height in zip(edges, heights, strict=True)
        ]
    return {
        "number": number,
        "name": attribute.name,
        "kind": attribute.kind,
        "missing": int(np.isnan(cells).sum()),
        "values": values,
        "bars": bars,
        "first": list(map(text, cells[:first_rows])),
    }
