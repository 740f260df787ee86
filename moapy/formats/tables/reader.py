"""Reading a CSV or Parquet file a block at a time. A first pass finds the kinds of its columns and their labels."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from moapy.core.errors import DataError, shorten
from moapy.core.workers import made_ahead
from moapy.formats.rows import Rows
from moapy.formats.tables.batches import Batches
from moapy.formats.tables.columns import Ambiguous, Column, Wish
from moapy.formats.tables.numbers import Notation


class TableReader:
    def __init__(
        self, path: Path, names: tuple[str, ...], batches: Callable[[], Batches], notation: Notation, hints: "Hints"
    ) -> None:
        self._path, self.relation, self._strings = path, path.name.partition(".")[0], hints.strings
        twice = [name for name, count in Counter(filter(None, names)).items() if count > 1]
        if twice:
            raise DataError(path, None, f"two columns are named '{shorten(twice[0])}'")
        if any(number > len(names) for number in hints.labelled):
            raise DataError(path, None, f"-n names column {max(hints.labelled)}, but it has {len(names)}")
        named = max((i for i, name in enumerate(names) if name), default=len(names) - 1)
        target = named if hints.class_index < 0 else max(hints.class_index - 1, 0)

        def wish(i: int) -> Wish:
            if i + 1 in hints.labelled:
                return "labels"
            return "input" if i != target else "numeric target" if hints.numeric_target else "target"

        self._columns = [Column(name, i + 1, wish(i), notation, hints.date_pattern) for i, name in enumerate(names)]
        self.expected_rows: int | None = 0
        with self._naming_the_file(), closing(made_ahead(batches())) as first_pass:
            for batch in first_pass:
                self.expected_rows += len(batch[0])
                for column, cells in zip(self._columns, batch, strict=True):
                    column.survey(cells)
            while len(self._columns) > named + 1 and not self._columns[-1].filled:  # separators at the end of each line
                self._columns.pop()
            self.attributes = tuple(column.settle() for column in self._columns)
        self._batches = made_ahead(batches())
        self._rest = Rows(np.empty((0, len(self.attributes))), np.empty(0), [])

    def read(self, most: int) -> Rows:
        while most and not len(self._rest.values) and (batch := next(self._batches, None)):
            texts: dict[str, int] = {}
            values = np.full((len(batch[0]), len(self._columns)), np.nan)
            with self._naming_the_file():
                for i, column in enumerate(self._columns):
                    if self._strings or column.kind != "string":
                        values[:, i] = column.convert(batch[i], texts)
            self._rest = Rows(values, np.ones(len(values)), list(texts))
        values, weights, words = self._rest
        self._rest = Rows(values[most:], weights[most:], words)
        return Rows(values[:most], weights[:most], words)

    def close(self) -> None:
        self._batches.close()

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except Ambiguous as error:
            raise DataError(self._path, None, str(error)) from None


class Hints(NamedTuple):
    """What the user has said about the columns, which count from 1."""

    class_index: int
    labelled: Collection[int]
    numeric_target: bool
    date_pattern: str
    strings: bool
