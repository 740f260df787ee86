"""A learning curve: named measurements, sampled as a run goes on."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.errors import MoapyError
from moapy.formats.delimited import LineFormat
from moapy.formats.text import decode, encode
from moapy.learners.learned import LearnedModel


class Curve:
    """`curve[name]` is a column as a NumPy array, with NaN where MOA prints `?`. `str(curve)` is MOA's CSV."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.names = tuple(names)
        self._rows = np.empty((0, len(names)))
        self._count = 0
        self.model: LearnedModel | None = None
        self.overall: Curve | None = None
        """In an experiment, the same run scored over all rows so far."""
        self.told: list[str] = []
        """In an experiment, what the run had to say about its files."""

    @classmethod
    def from_csv(cls, text: str) -> "Curve":
        """Raise ValueError unless the text is a header and rows of numbers."""
        names, *lines = csv.reader(text.splitlines())
        rows = np.full((len(lines), len(names)), math.nan)
        for row, line in zip(rows, lines, strict=True):
            row[: len(line)] = [math.nan if cell == "?" else float(cell) for cell in line]
        curve = cls()
        curve.extend(names, rows)
        return curve

    def extend(self, names: Sequence[str], rows: Floats) -> None:
        """Add rows. Columns that are new come last, and are NaN in the earlier rows."""
        self.names = tuple(dict.fromkeys((*self.names, *names)))
        count = self._count + len(rows)
        if count > len(self._rows) or len(self.names) > self._rows.shape[1]:
            larger = np.full((count + count // 2, len(self.names)), math.nan)
            larger[: self._count, : self._rows.shape[1]] = self._rows[: self._count]
            self._rows = larger
        columns = slice(None) if tuple(names) == self.names else [self.names.index(name) for name in names]
        self._rows[self._count : count, columns] = rows
        self._count = count

    @property
    def values(self) -> Floats:
        """A row for each sample and a column for each name."""
        return self._rows[: self._count]

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "model": None}  # a compiled model cannot be pickled

    def keys(self) -> tuple[str, ...]:
        return self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            raise KeyError(f"{name}; the columns are: {', '.join(self.names)}")
        return self.values[:, self.names.index(name)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype, copy=copy)

    def __len__(self) -> int:
        return self._count

    def to_frame(self) -> Any:
        """Return the curve as a pandas data frame."""
        try:
            return import_module("pandas").DataFrame(self.values, columns=list(self.names), copy=True)
        except ModuleNotFoundError:
            raise MoapyError("this needs pandas: pip install pandas. Other kinds of frame take dict(curve)") from None

    def _repr_html_(self) -> str:
        return import_module("moapy.experiments.notebook").curve_html(self)

    def csv(self) -> bytes:
        return csv_line(self.names) + csv_rows(self.values)

    def __str__(self) -> str:
        return decode(self.csv()).rstrip("\n")

    def __repr__(self) -> str:
        return f"<Curve of {len(self)} rows: {', '.join(self.names)}>"


def csv_line(cells: Sequence[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return encode(line.getvalue())


def csv_rows(rows: Floats) -> bytes:
    return LineFormat(rows.shape[1], {}).lines(np.ascontiguousarray(rows))
