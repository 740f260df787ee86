"""What the reader of columns needs of a CSV or Parquet file."""

from collections.abc import Collection, Generator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from moapy.core.errors import DataError
from moapy.formats.tables.numbers import Notation

Batches = Generator[list[pa.Array], None, None]


class Spelling(NamedTuple):
    """How a table's text is to be understood."""

    notation: Notation
    date_pattern: str
    typed: bool
    """Whether the file has types of its own, so that its text is only text."""


class Table:
    names: tuple[str, ...]
    """Empty for a column that has none."""
    spelling: Spelling
    has_own_names = True

    def __init__(self, path: Path, files: Sequence[Path]) -> None:
        self.path, self._files = path, files
        self._stamps = self._read_stamps()
        self.remarks: list[str] = []
        """What was worked out, and that a user would not take for granted."""
        self.left_out: dict[str, str] = {}
        """The columns that are not among `names`, and why."""

    def batches(self, as_text: Collection[int]) -> Batches:
        """Yield the columns of some rows. Unless they are wanted `as_text`, numbers may come as such."""
        raise NotImplementedError

    def require_unchanged(self) -> None:
        if self._read_stamps() != self._stamps:
            raise self.changed()

    def changed(self) -> DataError:
        return DataError(self.path, None, "the file changed while it was being read: run the task on a copy of it")

    def _read_stamps(self) -> list[tuple[int, int, int]]:
        return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in map(Path.stat, self._files)]
