"""The streams that read a file."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from moapy.core.errors import DataError
from moapy.core.header import Attribute, Header
from moapy.core.telling import tell
from moapy.formats.arff.reader import ArffReader
from moapy.formats.dates import DatePattern
from moapy.formats.selection import LAST, Names, Selection, Unfitting
from moapy.options.errors import TaskError
from moapy.options.kinds import Choice, Column, File, Held, ListOf, Text, path_of
from moapy.streams.conforming import tell_unknown_labels
from moapy.streams.file_source import FileSource, OpenFile
from moapy.streams.rearranged import Rearranged
from moapy.streams.stream import Source, Stream

if TYPE_CHECKING:
    from moapy.formats.tables.table import Table

_AUTO, _NUMERIC, _CLASSES = "auto", "numeric", "classes"
_SEPARATORS = {_AUTO: "", "comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_QUOTES = {_AUTO: "", "double": '"', "single": "'"}
_DECIMAL_MARKS = {_AUTO: "", "point": ".", "comma": ","}
_HEADERS = {_AUTO: None, "yes": True, "no": False}


class FileStream(Stream):
    file = File("arffFile", "f", "The file to read.", extension="arff", output=False)
    class_index = Column("classIndex", "c", LAST, "The target. -1 is the last column that is not left out.")
    ignore = ListOf(Column("ignoredColumns", "ignore", 1, "Columns to leave out."), ())

    def open_file(self, path: Path, selection: Selection, *, strings: bool) -> OpenFile:
        raise NotImplementedError

    def advice_for_no_inputs(self, file: OpenFile) -> str:
        return ""

    def for_model(self, header: Header) -> Stream:
        return _ForModel(stream=self, header=header)

    def open(self, *, strings: bool = False) -> Source:
        with self._naming_the_file(), ExitStack() as on_failure:
            file = self.examine(strings=strings)
            on_failure.callback(file.reader.close)
            self._tell(file, strings=strings)
            declares_none = self.labels_are == "declared" and not file.roles.left_out
            if not (strings or declares_none or file.inputs(strings=False)):
                raise Unfitting(f"no input is left to learn from{self.advice_for_no_inputs(file)}")
            on_failure.pop_all()
        return FileSource(file, strings=strings, absent_target=Attribute(""))

    def open_as(self, header: Header) -> Source:
        """Read the file as the one was read that a model with this header was trained on."""
        with self._naming_the_file(), ExitStack() as on_failure:
            file = self.examine(model=header)
            on_failure.callback(file.reader.close)
            self._tell(file, strings=False)
            source = Rearranged.into(header, FileSource(file, strings=False, absent_target=header.target))
            on_failure.pop_all()
        tell_unknown_labels(source, self.file)
        return source

    def examine(self, *, strings: bool = False, model: Header | None = None) -> OpenFile:
        """Open the file with all its columns, and find what each is for."""
        if not self.file:
            raise TaskError(f"{self.short_name()} needs a file: -s ({self.short_name()} -f FILE)")
        with self._naming_the_file():
            return self.open_file(path_of(self.file), Selection(self.class_index, self.ignore, model), strings=strings)

    def _tell(self, file: OpenFile, *, strings: bool) -> None:
        left_out = file.what_was_left_out(strings=strings)
        if left_out or self.labels_are == "found" or file.roles.target is None:
            tell(f"{self.file}: {file.what_was_read(strings=strings)}")
        if left_out:
            tell(f"{self.file}: left out {left_out}")

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except Unfitting as error:
            raise DataError(self.file, None, str(error)) from None


class _ForModel(Stream):
    stream, header = Held[FileStream]("stream"), Held[Header]("header")

    def open(self, *, strings: bool = False) -> Source:
        return self.stream.open_as(self.header)

    def canonical(self, package: str = "") -> str:
        return self.stream.canonical(package)


class ArffFileStream(FileStream, name="ArffFileStream"):
    """The rows of an ARFF file, plain or compressed, read as they are needed."""

    labels_are = "declared"

    def open_file(self, path: Path, selection: Selection, *, strings: bool) -> OpenFile:
        with ExitStack() as on_failure:
            reader = on_failure.enter_context(closing(ArffReader(path, strings=strings)))
            roles = selection.roles(Names([attribute.name for attribute in reader.attributes]))
            on_failure.pop_all()
        texts = {i: "a string attribute" for i in roles.inputs if reader.attributes[i].kind == "string"}
        return OpenFile(reader, replace(roles, left_out=roles.left_out | texts))


class TableStream(FileStream):
    """pyarrow is slow to import, so it is loaded only when such a file is opened."""

    labels_are = "found"

    labelled = ListOf(Column("nominalColumns", "n", 1, "Columns to read as labels, each exactly as it is written."), ())
    target_kind = Choice(
        "targetKind",
        "t",
        _AUTO,
        (_AUTO, _NUMERIC, _CLASSES),
        "What a target of whole numbers is. Under auto, what the task needs, or else classes if there are up to 20.",
    )
    date_pattern = Text("datePattern", "p", "How dates are written, such as d/M/yyyy, where that is ambiguous.")

    def table(self, path: Path, selection: Selection) -> "Table":
        raise NotImplementedError

    def for_numbers(self) -> Self:
        return self.replace(target_kind=_NUMERIC)

    def for_classes(self) -> Self:
        return self.replace(target_kind=_CLASSES) if self.target_kind == _AUTO else self

    def advice_for_no_inputs(self, file: OpenFile) -> str:
        if texts := [str(index + 1) for index in file.roles.inputs]:
            return f": read the text as labels with -n {','.join(texts)}, or as dates with -p PATTERN"
        return ": it has only one column" * (len(file.reader.attributes) == 1)

    def open_file(self, path: Path, selection: Selection, *, strings: bool) -> OpenFile:
        from moapy.formats.tables.columns import Use
        from moapy.formats.tables.reader import TableReader, Wishes

        try:
            DatePattern(self.date_pattern)
        except ValueError as error:
            raise TaskError(f"cannot read dates as '{self.date_pattern}': {error}") from None
        target = {_AUTO: Use.TARGET, _NUMERIC: Use.NUMBERS, _CLASSES: Use.CLASSES}[self.target_kind]
        table = self.table(path, selection)
        reader = TableReader(table, Wishes(selection, self.labelled, target, strings))
        return OpenFile(reader, reader.roles, reader.remarks, list(table.left_out.items()), reader.expected_rows)


class CsvFileStream(TableStream, name="CsvFileStream"):
    """The rows of a CSV file, plain or compressed, however a spreadsheet or a script saved it.

    It finds the separator, the decimal mark and the header by itself, and says what it read or what is ambiguous. A
    text column is nominal, unless its cells hardly repeat: then it is left out. MOA has no such stream.
    """

    file = File("csvFile", "f", "The file to read.", extension="csv", output=False)
    separator = Choice("separator", "s", _AUTO, tuple(_SEPARATORS), "What parts the cells.")
    decimal_mark = Choice("decimalMark", "d", _AUTO, tuple(_DECIMAL_MARKS), "What stands before a fraction.")
    header = Choice("header", "h", _AUTO, tuple(_HEADERS), "Whether the first row has the names of the columns.")
    quote = Choice("quote", "q", _AUTO, tuple(_QUOTES), "What stands around a cell that has a separator in it.")
    missing = ListOf(Text("missingValues", "m", "More texts that stand for a missing value, such as -999."), ())

    def advice_for_no_inputs(self, file: OpenFile) -> str:
        one_column = len(file.reader.attributes) == 1
        return super().advice_for_no_inputs(file) + ". If it has more, give their separator with -s" * one_column

    def open_file(self, path: Path, selection: Selection, *, strings: bool) -> OpenFile:
        from moapy.formats.tables.csv_file import SingleQuotes

        try:
            return super().open_file(path, selection, strings=strings)
        except SingleQuotes:
            return self.replace(quote="single").open_file(path, selection, strings=strings)

    def table(self, path: Path, selection: Selection) -> "Table":
        from moapy.formats.tables.csv_file import CsvFile
        from moapy.formats.tables.layout import Given

        names = frozenset(attribute.name for attribute in selection.model.inputs) if selection.model else frozenset()
        marks = _SEPARATORS[self.separator], _QUOTES[self.quote], _DECIMAL_MARKS[self.decimal_mark]
        return CsvFile(path, Given(*marks, _HEADERS[self.header], names), self.date_pattern, self.missing)


class ParquetFileStream(TableStream, name="ParquetFileStream"):
    """The rows of a Parquet file, or of a folder of them, with the types that it gives. MOA has no such stream."""

    file = File("parquetFile", "f", "The file or folder to read.", extension="parquet", output=False)

    def table(self, path: Path, selection: Selection) -> "Table":
        from moapy.formats.tables.parquet_file import ParquetFile

        return ParquetFile(path, self.date_pattern)
