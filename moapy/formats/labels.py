"""Finding a label that another file, or a data frame, writes in its own way."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import Attribute

TRUTHS = {"false": 0, "true": 1}
TRUTH_LABELS = ("False", "True")
TRUTH_VALUES = Attribute("", "nominal", TRUTH_LABELS)
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", re.IGNORECASE | re.ASCII)


def label_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def composed(text: str) -> str:
    """An accent may be stored with its letter or after it, and the text is the same."""
    return unicodedata.normalize("NFC", text)


def whole_number(text: str) -> str | None:
    """Return 1 for +1, 1.0 or 1e0, and nothing for a fraction or a word. Digits alone, such as 007, are kept."""
    if text.isdecimal():
        return text
    if _DECIMAL.fullmatch(text) and (number := Decimal(text)) == number.to_integral_value():
        return f"{number.to_integral_value():f}" if number else "0"
    return None


def label_indices(attribute: Attribute, cells: Iterable[object]) -> Floats:
    """Return the index of each cell among the attribute's labels, or NaN.

    Text finds the same text. Failing that, TRUE finds True and 1, and 1.0 finds 1, but 2.10 never finds 2.1. A number
    has no spelling, so it finds the one label that has its value.
    """
    cells = list(cells)
    indices = np.array([attribute.label_indices.get(label_text(cell), math.nan) for cell in cells], np.float64)
    if len(unfound := np.flatnonzero(np.isnan(indices))):
        by_meaning = _unique([_meaning(label) for label in attribute.labels])
        by_value = _unique([_value(label) for label in attribute.labels])
        for i in unfound:
            cell = cells[i]
            is_number = isinstance(cell, int | float)
            indices[i] = by_value.get(cell, math.nan) if is_number else by_meaning.get(_meaning(str(cell)), math.nan)
    return indices


def has_numbers_for_labels(attribute: Attribute) -> bool:
    return any(not isinstance(_value(label), str) for label in attribute.labels)


def _meaning(text: str) -> str:
    return str(TRUTHS[text.lower()]) if text.lower() in TRUTHS else whole_number(text) or composed(text)


def _value(text: str) -> object:
    meaning = _meaning(text)
    return (
        Decimal(meaning)
        if meaning.removeprefix("-").isdecimal()
        else float(meaning)
        if _DECIMAL.fullmatch(meaning)
        else text
    )


def _unique(keys: Sequence[object]) -> dict[object, int]:
    counts = Counter(keys)
    return {key: index for index, key in enumerate(keys) if counts[key] == 1}
