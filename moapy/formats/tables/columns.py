"""Finding out what a column holds, over all its cells, and then turning them into numbers."""

import unicodedata
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moapy.core.arrays import Floats, Ints
from moapy.core.errors import shorten
from moapy.core.header import Attribute, Kind
from moapy.formats.tables.dates import milliseconds, spellings_for
from moapy.formats.tables.numbers import NUMBER_LIKE, Notation
from moapy.formats.text import decode

MOST_LABELS = 100_000
MOST_NUMBERED_CLASSES = 20
_FEWEST_ROWS_FOR_IDS = 50
_MOST_WAITING = 2000

Wish = Literal["input", "labels", "target", "numeric target"]


class Ambiguous(ValueError):
    """A column that cannot be read without guessing."""


class Column:
    """Give it every batch with `survey`, then call `settle` once, and then `convert` each batch."""

    def __init__(self, name: str, number: int, wish: Wish, notation: Notation, date_pattern: str) -> None:
        self.name, self._number, self._wish = name, number, wish
        self._notation, self._given_pattern = notation, date_pattern
        self._rows = self.filled = self._numbers = self._number_like = 0
        self._stray = ""  # the first cell that is no number, and its row
        self._patterns: list[str] | None = None
        self._first = ""
        self._texts: set[bytes] | None = set()
        self._values: set[float] | None = set() if wish in ("target", "labels") else None
        self._waiting: list[pa.Array] = []
        self._stamped = False

    def survey(self, cells: pa.Array) -> None:
        filled = len(cells) - cells.null_count
        self._stamped = pa.types.is_timestamp(cells.type)
        if filled and self._stray and not self._patterns:
            self._waiting.append(cells.drop_null().value_counts())
            if sum(map(len, self._waiting)) > _MOST_WAITING:
                self._survey_waiting()
        elif filled and not self._stamped and len(self._patterns or ()) != 1:
            self._survey_cells(cells, np.ones(len(cells), np.int64))
        self._rows += len(cells)
        self.filled += filled

    def _survey_waiting(self) -> None:
        """Text repeats, so it is counted batch by batch, and its different cells are looked at for many together."""
        if self._waiting:
            texts, counts = pa.concat_arrays(self._waiting).flatten()
            self._waiting.clear()
            self._survey_cells(texts, counts.to_numpy())

    def _survey_cells(self, cells: pa.Array, counts: Ints) -> None:
        numbers = self._as_numbers(cells)
        self._numbers += _count(counts, numbers.is_valid())
        if self._values is not None:
            self._values |= {value for value in numbers.unique().to_pylist() if value is not None and value == value}
            self._values = self._values if len(self._values) <= MOST_LABELS else None
        if pa.types.is_string(cells.type):
            self._survey_text(cells, counts, numbers)

    def _survey_text(self, cells: pa.Array, counts: Ints, numbers: pa.Array) -> None:
        if numbers.null_count > cells.null_count:
            strays = pc.and_(cells.is_valid(), numbers.is_null())
            row = pc.index(strays, True).as_py()
            self._stray = self._stray or f"'{shorten(_text(cells, row))}' in row {self._rows + row + 1}"
            self._number_like += _count(counts, pc.and_kleene(strays, pc.match_substring_regex(cells, NUMBER_LIKE)))
        if self._patterns is None:
            self._first = _text(cells.drop_null(), 0)
            self._patterns = [] if self._wish == "labels" else spellings_for(self._first, self._given_pattern)
        if len(self._patterns) > 1:
            fitting = [p for p in self._patterns if milliseconds(cells, p).null_count == cells.null_count]
            self._patterns = fitting or self._patterns[:1]
        # While a column is all numbers its texts are of use only if it is wanted as labels, or turns out to be.
        if self._texts is not None and not self._patterns:
            distinct = cells.drop_null().unique().cast(pa.binary())
            most = MOST_LABELS if self._stray or self._wish == "labels" else 100
            self._texts |= set(distinct[: most + 1].to_pylist())
            self._texts = self._texts if len(self._texts) <= most else None

    def settle(self) -> Attribute:
        self._survey_waiting()
        self.kind, self._label_cells = self._kind(), pa.array([])
        labels, label_type = tuple[str, ...](), "str"
        if self.kind == "nominal" and self._stray:
            self._label_cells = pa.array(sorted(self._texts or ()), pa.binary())
            labels = tuple(map(decode, self._label_cells.to_pylist()))
            if self._wish != "labels":
                self._refuse_lookalikes(labels)
        elif self.kind == "nominal":
            self._label_cells = pa.array(sorted(self._values or ()), pa.float64())
            labels = tuple(repr(value).removesuffix(".0") for value in self._label_cells.to_pylist())
            label_type = "int" if all(label.lstrip("-").isdecimal() for label in labels) else "float"
        return Attribute(self.name or f"column{self._number}", self.kind, labels, label_type=label_type)

    def _refuse_lookalikes(self, labels: tuple[str, ...]) -> None:
        seen: dict[str, str] = {}
        for label in labels:
            if (other := seen.setdefault(unicodedata.normalize("NFKC", label).casefold(), label)) != label:
                pair = f"'{shorten(other)}' and '{shorten(label)}'"
                raise self._ambiguous(f"has both {pair}: spell them alike, or keep them apart with -n {self._number}")

    def _kind(self) -> Kind:
        if self._stamped or self._patterns:
            if len({pattern[0] for pattern in self._patterns or ()}) > 1:
                choices = " or ".join(f"-p ({pattern})" for pattern in self._patterns or ())
                raise self._ambiguous(
                    f"has dates such as '{shorten(self._first)}' that read either way: give {choices}"
                )
            return "date"
        if not self.name and self._wish == "input":
            return "string"  # the row numbers that pandas and R write
        if not self._stray and self._wish != "labels":
            values = self._values
            few_whole = values and len(values) <= MOST_NUMBERED_CLASSES and all(v.is_integer() for v in values)
            return "nominal" if few_whole else "numeric"
        if self._wish != "labels" and 2 * (self._numbers + self._number_like) > self.filled:
            raise self._ambiguous(
                f"holds numbers, but {self._stray} is none: mend that, or read it as labels with -n {self._number}"
            )
        distinct = self._texts if self._stray else self._values
        if self._wish == "input":
            return (
                "string" if distinct is None or 2 * len(distinct) > self.filled >= _FEWEST_ROWS_FOR_IDS else "nominal"
            )
        if distinct is None:
            raise self._ambiguous("has too many different values to be read as labels")
        return "nominal"

    def convert(self, cells: pa.Array, texts: dict[str, int]) -> Floats:
        """String cells are added to `texts`, and become their index there."""
        if self.kind == "string":
            words = cells.cast(pa.string()).cast(pa.binary()).to_pylist()
            values = pa.array([word if word is None else texts.setdefault(decode(word), len(texts)) for word in words])
        elif self.kind == "nominal":
            values = pc.index_in(cells.cast(pa.binary()) if self._stray else self._as_numbers(cells), self._label_cells)
        elif self._patterns:
            values = milliseconds(cells, self._patterns[0])
            if values.null_count > cells.null_count:
                odd = _text(cells, pc.index(pc.and_(cells.is_valid(), values.is_null()), True).as_py())
                raise self._ambiguous(
                    f"has dates, but '{shorten(odd)}' is not one in {self._patterns[0]}: give -p PATTERN"
                )
        else:
            values = cells.cast(pa.int64()) if self._stamped else self._as_numbers(cells)
        return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)

    def _as_numbers(self, cells: pa.Array) -> pa.Array:
        return self._notation.numbers(cells) if pa.types.is_string(cells.type) else cells

    def _ambiguous(self, cause: str) -> Ambiguous:
        return Ambiguous(f"the column '{shorten(self.name)}' {cause}")


def _count(counts: Ints, chosen: pa.Array) -> int:
    return int(counts.sum(where=chosen.to_numpy(zero_copy_only=False)))


def _text(cells: pa.Array, row: int) -> str:
    return cells.cast(pa.binary())[row].as_py().decode(errors="replace")
