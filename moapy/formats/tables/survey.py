"""What the cells of a column are, over all its rows and whatever their order."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moapy.core.arrays import Floats
from moapy.core.errors import shorten
from moapy.formats.arrow import flags_of, numbers_of, texts_of
from moapy.formats.tables.dates import milliseconds, spellings_for
from moapy.formats.tables.missing import MISSING_WORDS, with_nulls
from moapy.formats.tables.table import Spelling
from moapy.formats.text import decode

MOST_LABELS = 100_000
MOST_EXACT_DIGITS = 15
"""Two whole numbers with more digits may be one and the same float."""
_FEWEST_TO_MERGE = 4096


class Cell(NamedTuple):
    text: str
    row: int

    def __str__(self) -> str:
        return f"'{shorten(self.text)}' in row {self.row:,}"


class TextCounts:
    """How often each text occurs. Past `MOST_LABELS` different ones, it has those of the first rows only."""

    def __init__(self) -> None:
        self.overflowed = False
        self._texts: list[pa.Array] = []
        self._counts: list[Floats] = []
        self._merged = self._held = 0

    def add(self, cells: pa.Array) -> None:
        if not self.overflowed:
            texts, counts = (cells.drop_null() if cells.null_count else cells).value_counts().flatten()
            self._texts.append(texts)
            self._counts.append(numbers_of(counts))
            self._held += len(texts)
            if self._held > 2 * self._merged + _FEWEST_TO_MERGE:
                self._merge()

    def by_text(self) -> dict[str, int]:
        if not self._texts:
            return {}
        if len(self._texts) > 1:
            self._merge()
        return dict(zip(texts_of(self._texts[0]), self._counts[0].astype(int).tolist(), strict=True))

    def _merge(self) -> None:
        coded = pa.concat_arrays(self._texts).dictionary_encode()
        counts = np.bincount(numbers_of(coded.indices).astype(int), np.concatenate(self._counts))
        self._texts, self._counts = [coded.dictionary], [counts.astype(np.float64)]
        self._merged = self._held = len(counts)
        self.overflowed = self._merged > MOST_LABELS


class Survey:
    """Counting texts is slow, so it begins only when a column turns out to be neither numbers nor dates.

    If that is after its first rows, the column `needs_recount`, by a survey that `counts_all`.
    """

    def __init__(self, spelling: Spelling, *, counts_all: bool) -> None:
        self.spelling, self.counts_all = spelling, counts_all
        self.rows, self.is_empty, self.notation = 0, True, spelling.notation
        self.own_type: pa.DataType | None = None
        """In a file that has types."""
        self.counts = TextCounts()
        self.not_a_number: Cell | None = None
        self.not_a_date: Cell | None = None
        self.first = ""
        self.date_spellings: list[str] = []
        """Those that fit all the cells before `not_a_date`."""
        self._uncounted = False

    @property
    def needs_recount(self) -> bool:
        return self._uncounted and self.not_a_number is not None and self.not_a_date is not None

    def add(self, cells: pa.Array) -> None:
        is_text = cells.type == pa.string()
        self.own_type = cells.type if self.spelling.typed else None
        if cells.null_count < len(cells):
            if not is_text:
                self.is_empty = False
                self.not_a_date = self.not_a_date or Cell("", 0)
            elif not (self.not_a_number and self.not_a_date):
                self._test(cells)
            if self.counts_all or (self.not_a_number and self.not_a_date and is_text):
                self.counts.add(as_text(cells))
            else:
                self._uncounted = True
        self.rows += len(cells)

    def _test(self, cells: pa.Array) -> None:
        missing = () if self.spelling.typed else MISSING_WORDS
        if self.is_empty:
            head = cells.view(pa.binary())[0].as_py()  # mostly it is filled, and a wide file has many to look at
            if head is not None and decode(head) not in missing:
                self._begin_with(Cell(decode(head), self.rows + 1))
        if self.not_a_number and self.not_a_date:
            return
        cells = with_nulls(cells, missing) if missing else cells
        if cells.null_count == len(cells):
            return
        if self.is_empty:
            self._begin_with(self._first_of(cells, cells.is_valid()))
        if not self.not_a_number and (numbers := self.notation.numbers(cells)).null_count > cells.null_count:
            self.not_a_number = self._first_of(cells, pc.and_(cells.is_valid(), numbers.is_null()))
        if not self.not_a_date:
            self._narrow_date_spellings(cells)

    def _begin_with(self, first: Cell) -> None:
        spelling, self.is_empty, self.first = self.spelling, False, first.text
        self.notation = self.notation.for_cells_like(first.text)
        self.date_spellings = spellings_for(first.text, spelling.date_pattern)
        if spelling.typed:
            self.date_spellings = [each for each in self.date_spellings if each == spelling.date_pattern]
        self.not_a_number = first if spelling.typed or not self.notation.fits(first.text) else None
        self.not_a_date = None if self.date_spellings else first
        self.counts_all |= len(first.text) > MOST_EXACT_DIGITS and first.text.isdecimal()

    def _narrow_date_spellings(self, cells: pa.Array) -> None:
        present = flags_of(cells.is_valid())
        misfits = {each: np.isnan(milliseconds(cells, each)) & present for each in self.date_spellings}
        if fitting := [each for each in self.date_spellings if not misfits[each].any()]:
            self.date_spellings = fitting
        else:
            best = min(misfits, key=lambda each: misfits[each].sum())
            row = int(misfits[best].argmax())
            self.date_spellings, self.not_a_date = [best], Cell(texts_of(cells[row : row + 1])[0], self.rows + row + 1)

    def _first_of(self, cells: pa.Array, chosen: pa.Array) -> Cell:
        row = int(flags_of(chosen).argmax())
        return Cell(texts_of(cells[row : row + 1])[0], self.rows + row + 1)


def as_text(cells: pa.Array) -> pa.Array:
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), pa.nulls(1, cells.type)[0], cells)
    return cells if cells.type == pa.string() else cells.cast(pa.string())
