"""How tables write a missing value."""

from collections.abc import Collection
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from moapy.formats.arrow import NO_TEXT, text_column
from moapy.formats.text import encode

ALWAYS_MISSING = ("", "?")
MISSING_WORDS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL", "None", "\\N")
"""Among numbers and dates these are missing too. Among labels, one may be a label."""


def with_nulls(cells: pa.Array, marks: tuple[str, ...]) -> pa.Array:
    if (pc.min(pc.binary_length(cells)).as_py() or 0) > max(len(encode(mark)) for mark in marks):
        return cells
    missing = pc.is_in(cells, _column_of(marks))
    return pc.if_else(missing, NO_TEXT, cells) if missing.true_count else cells


def is_one_of_the_labels(word: str, labels: Collection[str]) -> bool:
    """Say whether a word for a missing value is written like the labels: NA beside EU, or None beside Mild."""
    if word == "NA":
        return bool(labels) and all(len(label) > 1 and label.isupper() for label in labels)
    return word == "None" and bool(labels) and all(label[:1].isupper() and not label.isupper() for label in labels)


@cache
def _column_of(marks: tuple[str, ...]) -> pa.Array:
    return text_column(marks)
