"""The streams that read a file."""

from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np

from moapy.core.block import Block
from moapy.core.errors import DataError
from moapy.core.header import Header
from moapy.formats.arff.dates import DatePattern
from moapy.formats.arff.reader import ArffReader
from moapy.formats.rows import Reader
from moapy.options.errors import TaskError
from moapy.options.kinds import Choice, File, Int, ListOf, Text, path_of
from moapy.streams.stream import Source, Stream

_AUTO = "auto"
_SEPARATORS = {_AUTO: "", "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_DECIMAL_MARKS = {_AUTO: "", "point": ".", "comma": ","}
_HEADERS = {_AUTO: None, "yes": True, "no": False}


class FileStream(Stream):
    file = File("arffFile", "f", "The file to read.", extension="arff", output=False)
    class_index = Int("classIndex", "c", -1, "Which attribute is the target: 1 (or 0) is the first, -1 the last.", -1)

    def reader(self, path: Path, *, strings: bool) -> Reader:
        raise NotImplementedError

    def open(self, *, strings: bool = False) -> Source:
        if not self.file:
            raise TaskError(f"{self.short_name()} needs a file: -s ({self.short_name()} -f FILE)")
        reader = self.reader(path_of(self.file), strings=strings)
        if self.class_index > len(reader.attributes):
            reader.close()
            raise DataError(
                self.file, None, f"-c is {self.class_index}, but it has {len(reader.attributes)} attributes"
            )
        target = len(reader.attributes) - 1 if self.class_index < 0 else max(self.class_index - 1, 0)
        return _FileSource(reader, target, strings)


class ArffFileStream(FileStream, name="ArffFileStream"):
    """The rows of an ARFF file, plain or gzipped, read as they are needed."""

    def reader(self, path: Path, *, strings: bool) -> Reader:
        return ArffReader(path, strings=strings)


class TableStream(FileStream):
    """pyarrow is slow to import, so it is loaded only when such a file is opened."""

    labelled = ListOf(Int("nominalColumns", "n", 1, "Columns to read as labels, counted from 1.", 1), ())
    target_kind = Choice(
        "targetKind",
        "t",
        _AUTO,
        (_AUTO, "numeric"),
        "Under auto, a target of up to 20 different whole numbers is a class.",
    )
    date_pattern = Text("datePattern", "p", "How dates are written, such as d/M/yyyy, where that is ambiguous.")

    def for_numbers(self) -> Self:
        return self.replace(target_kind="numeric")

    def table_reader(self, path: Path, names: tuple[str, ...], batches: Any, notation: Any, strings: bool) -> Reader:
        try:
            DatePattern(self.date_pattern)
        except ValueError as error:
            raise TaskError(f"cannot read dates as '{self.date_pattern}': {error}") from None
        tables = import_module("moapy.formats.tables.reader")
        hints = tables.Hints(self.class_index, self.labelled, self.target_kind != _AUTO, self.date_pattern, strings)
        return tables.TableReader(path, names, batches, notation, hints)


class CsvFileStream(TableStream, name="CsvFileStream"):
    """The rows of a CSV file, plain or gzipped, however a spreadsheet saved it.

    It finds the separator, the decimal mark and the header by itself, or says what is ambiguous. A text column is
    nominal, unless most of its cells differ: then it is a string, which learners leave out. MOA has no such stream.
    """

    file = File("csvFile", "f", "The file to read.", extension="csv", output=False)
    separator = Choice("separator", "s", _AUTO, tuple(_SEPARATORS), "What parts the cells.")
    decimal_mark = Choice("decimalMark", "d", _AUTO, tuple(_DECIMAL_MARKS), "What stands before a fraction.")
    header = Choice("header", "h", _AUTO, tuple(_HEADERS), "Whether the first row has the names of the columns.")

    def reader(self, path: Path, *, strings: bool) -> Reader:
        from moapy.formats.tables.batches import csv_batches
        from moapy.formats.tables.layout import find_layout

        path.open("rb").close()  # pyarrow's errors do not name the file
        layout = find_layout(
            path, _SEPARATORS[self.separator], _DECIMAL_MARKS[self.decimal_mark], _HEADERS[self.header]
        )
        return self.table_reader(path, layout.names, lambda: csv_batches(path, layout), layout.notation, strings)


class ParquetFileStream(TableStream, name="ParquetFileStream"):
    """The rows of a Parquet file. Its text columns are read like those of a CSV file. MOA has no such stream."""

    file = File("parquetFile", "f", "The file to read.", extension="parquet", output=False)

    def reader(self, path: Path, *, strings: bool) -> Reader:
        from moapy.formats.tables.batches import parquet_batches, parquet_names
        from moapy.formats.tables.numbers import Notation

        path.open("rb").close()
        names = parquet_names(path)
        return self.table_reader(path, names, lambda: parquet_batches(path, names), Notation(".", False), strings)


STREAMS_BY_SUFFIX: dict[str, type[FileStream]] = {
    ".arff": ArffFileStream,
    ".csv": CsvFileStream,
    ".tsv": CsvFileStream,
    ".txt": CsvFileStream,
    ".parquet": ParquetFileStream,
    ".pq": ParquetFileStream,
}


def stream_for(file: str) -> FileStream:
    """Choose by the file's name. An unknown ending, such as KEEL's .dat, is taken for ARFF."""
    return STREAMS_BY_SUFFIX.get(Path(file.lower().removesuffix(".gz")).suffix, ArffFileStream)(file=file)


class _FileSource(Source):
    def __init__(self, reader: Reader, target: int, strings: bool) -> None:
        self._reader, self._target = reader, target
        attributes = reader.attributes
        inputs = [
            i for i, attribute in enumerate(attributes) if i != target and (strings or attribute.kind != "string")
        ]
        self._inputs = np.array(inputs, np.int64)
        self._inputs_first = inputs == list(range(len(inputs)))  # then a copy is several times faster than picking
        before_target = int(np.searchsorted(self._inputs, target))
        self.header = Header(reader.relation, tuple(attributes[i] for i in inputs), attributes[target], before_target)

    @property
    def expected_rows(self) -> int | None:
        return self._reader.expected_rows

    def read(self, most: int) -> Block:
        values, weights, texts = self._reader.read(most)
        inputs = values[:, : len(self._inputs)].copy() if self._inputs_first else values.take(self._inputs, axis=1)
        return Block(inputs, values[:, self._target].copy(), weights, texts)

    def close(self) -> None:
        self._reader.close()
