"""The ways in which a column's cells become numbers."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moapy.core.arrays import Floats
from moapy.core.header import Attribute
from moapy.formats.arrow import numbers_of, text_column, texts_of
from moapy.formats.tables.dates import milliseconds
from moapy.formats.tables.missing import MISSING_WORDS, with_nulls
from moapy.formats.tables.numbers import Notation
from moapy.formats.tables.survey import as_text


class NotAsSurveyed(ValueError):
    """A cell that was not there when the column was surveyed."""


@dataclass
class Reading:
    attribute: Attribute
    remark: str = ""
    """What was worked out, and that a user would not take for granted. For a string, why it is one."""

    def values(self, cells: pa.Array, texts: dict[str, int]) -> Floats:
        """String cells are added to `texts`, and become their index there."""
        coded = as_text(cells).dictionary_encode()
        indices = [texts.setdefault(text, len(texts)) for text in texts_of(coded.dictionary)]
        return _looked_up(np.array([*indices, np.nan]), coded.indices)


@dataclass
class Quantities(Reading):
    """Numbers, or dates if the attribute has a pattern."""

    notation: Notation = field(default_factory=Notation)

    def values(self, cells: pa.Array, texts: dict[str, int]) -> Floats:
        if cells.type != pa.string():
            return numbers_of(cells)
        cells, pattern = with_nulls(cells, MISSING_WORDS), self.attribute.date_pattern
        if pattern:
            values = milliseconds(cells, pattern)
            unread = np.isnan(values).sum()
        else:
            numbers = self.notation.numbers(cells)
            values, unread = numbers_of(numbers), numbers.null_count
        if unread > cells.null_count:
            raise NotAsSurveyed
        return values


class Codes(Reading):
    """Texts that each stand for a number: a label for its index, TRUE for 1, NA for NaN."""

    def __init__(self, attribute: Attribute, codes: dict[str, float], remark: str = "") -> None:
        super().__init__(attribute, remark)
        self._texts, self._codes = text_column(list(codes)), np.array([*codes.values(), np.nan])

    def values(self, cells: pa.Array, texts: dict[str, int]) -> Floats:
        cells = as_text(cells)
        places = pc.index_in(cells, self._texts)
        if places.null_count > cells.null_count:
            raise NotAsSurveyed
        return _looked_up(self._codes, places)


def _looked_up(values: Floats, places: pa.Array) -> Floats:
    """A null place takes the last value."""
    return values[np.nan_to_num(numbers_of(places), copy=True, nan=-1).astype(np.intp)]
