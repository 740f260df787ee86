"""The columns of a CSV file, a batch of rows at a time. Text is trimmed, and null where it is plainly missing."""

import re
from collections.abc import Collection, Generator
from contextlib import closing
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from moapy.core.errors import DataError, shorten
from moapy.core.telling import counted
from moapy.core.workers import mapped_ahead
from moapy.formats.chunks import MAX_LINE_BYTES, Chunks, count_lines
from moapy.formats.tables.dates import spellings_for
from moapy.formats.tables.dialect import SPACES, Dialect
from moapy.formats.tables.layout import Given, find_layout
from moapy.formats.tables.missing import ALWAYS_MISSING, MISSING_WORDS, with_nulls
from moapy.formats.tables.quotes import NEVER_CLOSED, StrayQuote, end_of_whole_rows
from moapy.formats.tables.survey import MOST_EXACT_DIGITS
from moapy.formats.tables.table import Batches, Spelling, Table
from moapy.formats.text import decode, encode

_ROWS_A_BATCH = 1000  # each column of a batch costs some calls, so the batches of a wide file must be larger
_MOST_BYTES_A_BATCH = 32 << 20
_ROWS_THAT_SHOW_NUMBERS = 50
_SEPARATOR_NAMES = {";": "semicolons", "\t": "tabs", "|": "bars", SPACES: "spaces"}
_NAME_OF_A_DATE, _DATE_SERIAL = re.compile("(?i)date|day|time|stamp"), re.compile(r"[2-5]\d{4}([.,]\d+)?")
_ROW_OF_TOTALS = re.compile(rb"""(?i)[ \t,;|"']*(grand |sub-?)?(totals?|sum|summe|gesamt):?["']?[ ]*[\t,;|]""")


class SingleQuotes(DataError):
    """A row past the first lines would fit, if single quotes were quotes."""


class _Lines(NamedTuple):
    """Whole rows, and the number of their first line."""

    data: bytes
    first_line: int

    def line_at(self, position: int) -> int:
        return self.first_line + count_lines(self.data[:position])


class CsvFile(Table):
    def __init__(self, path: Path, given: Given, date_pattern: str, missing: tuple[str, ...]) -> None:
        super().__init__(path, [path])
        if path.is_dir():
            raise DataError(path, None, "this is a folder, not a CSV file")
        if not path.is_file():
            raise DataError(path, None, "a CSV file is read twice, which a pipe cannot be: save it to a file first")
        self._layout = layout = find_layout(path, given)
        self._dialect, self._may_take_single_quotes = layout.dialect, not given.quote and layout.dialect.quote == '"'
        self.names, self.has_own_names = layout.names, layout.has_header
        self.spelling = Spelling(layout.notation, date_pattern, typed=False)
        self._missing = (*ALWAYS_MISSING, *missing)
        self._keys = list(map(str, range(len(self.names))))
        self._plain_numbers = set(self._columns_of_plain_numbers())
        self.remarks += self._remarks()

    def batches(self, as_text: Collection[int]) -> Batches:
        def parse(lines: _Lines) -> list[pa.Array]:
            return self._columns(lines, self._plain_numbers.difference(as_text))

        with closing(mapped_ahead(parse, self._whole_rows())) as batches:
            yield from (columns for columns in batches if columns)

    def _remarks(self) -> list[str]:
        layout, separator = self._layout, _SEPARATOR_NAMES.get(self._dialect.separator)
        remarks = {
            f"cells parted by {separator}": separator,
            "decimal commas": layout.notation.decimal == "," and layout.notation.grouped,
            "single quotes": self._dialect.quote == "'",
            f"a title of {counted(layout.title_lines, 'line')} skipped": layout.title_lines,
            "no header": not layout.has_header,
            "a header of numbers": layout.has_header
            and 2 * sum(map(layout.notation.fits, self.names)) >= len(self.names),
        }
        for index in self._plain_numbers:
            if _NAME_OF_A_DATE.search(name := self.names[index]):
                are_serials = all(_DATE_SERIAL.fullmatch(row[index]) for row in layout.first_rows)
                remarks[f"'{shorten(name)}' as numbers, though they may be a spreadsheet's dates"] = are_serials
        return [remark for remark, holds in remarks.items() if holds]

    def _columns_of_plain_numbers(self) -> list[int]:
        """pyarrow parses these itself, which is about twice as fast as by way of text."""
        fits, pattern, missing = (
            self.spelling.notation.fits,
            self.spelling.date_pattern,
            {*self._missing, *MISSING_WORDS},
        )

        def is_plain(column: tuple[str, ...]) -> bool:
            cells = [cell for cell in column if cell not in missing]
            if not cells or (pattern and spellings_for(cells[0], pattern)):
                return False
            return all(fits(cell) and not (len(cell) > MOST_EXACT_DIGITS and cell.isdecimal()) for cell in cells)

        columns = zip(*self._layout.first_rows[:_ROWS_THAT_SHOW_NUMBERS], strict=True)
        return [index for index, column in enumerate(columns) if is_plain(column)]

    def _whole_rows(self) -> Generator[_Lines, None, None]:
        size = min(_ROWS_A_BATCH * self._layout.bytes_a_row, _MOST_BYTES_A_BATCH)
        cut_off = _Lines(b"", 0)
        with closing(Chunks(self.path, size)) as chunks:
            while chunks.has_more():
                line, data = chunks.line, chunks.take()
                if (above := self._layout.lines_above + 1 - line) > 0:
                    line, data = line + above, b"".join(data.splitlines(keepends=True)[above:])
                lines = _Lines(cut_off.data + data, cut_off.first_line) if cut_off.data else _Lines(data, line)
                if (position := lines.data.find(b"\0")) >= 0:
                    raise DataError(self.path, lines.line_at(position), "there is a NUL byte, which is not text")
                lines = lines._replace(data=self._dialect.without_padding(lines.data))
                try:
                    end = end_of_whole_rows(lines.data, self._dialect, len(self.names))
                except StrayQuote as quote:
                    raise DataError(self.path, lines.line_at(quote.position), NEVER_CLOSED) from None
                cut_off = _Lines(lines.data[end:], lines.line_at(end) if end < len(lines.data) else 0)
                if not (cut_off.data or chunks.has_more()):
                    end = self._end_above_the_totals(lines.data)
                if end:
                    yield lines._replace(data=lines.data[:end])
                if len(cut_off.data) > MAX_LINE_BYTES:
                    break
        if cut_off.data:
            raise DataError(self.path, cut_off.first_line, NEVER_CLOSED)

    def _end_above_the_totals(self, lines: bytes) -> int:
        """A spreadsheet's last row may sum up the others."""
        filled = lines.rstrip(b' \t\r\n",;|')
        start = max(filled.rfind(b"\n"), filled.rfind(b"\r")) + 1
        if start and (totals := _ROW_OF_TOTALS.match(lines, start)) and totals[0] not in lines[:start]:
            self.remarks = list(dict.fromkeys([*self.remarks, "a last row of totals skipped"]))
            return start
        return len(lines)

    def _columns(self, lines: _Lines, numbers: set[int]) -> list[pa.Array]:
        columns = self._parsed(lines.data, numbers)
        if columns is None or _has_an_empty_row(columns):
            filled = self._without_blank_rows(lines.data)
            columns = columns if filled is None else self._parsed(filled, numbers)
            if columns is None and numbers:
                self._plain_numbers = set()  # a word or a thousands mark among them, which only their text can show
                columns = self._columns(lines, set())
        if columns is None:
            raise self._misfit(lines)
        return columns

    def _without_blank_rows(self, lines: bytes) -> bytes | None:
        """Return nothing if there are none. The last mark is how DOS ended a file."""
        blank_row = rb'(?<![^\r\n])(?:[ \t%b\x1a]|"")+(?![^\r\n])' % encode(self._dialect.separator)
        filled, blank_rows = re.subn(blank_row, b"", lines)
        return filled if blank_rows else None

    def _parsed(self, lines: bytes, numbers: set[int]) -> list[pa.Array] | None:
        """Return nothing if a row has another width, or one of the numbers is none."""
        if not lines.strip(b"\r\n"):
            return []
        dialect = self._dialect
        reading = pyarrow.csv.ReadOptions(use_threads=False, block_size=len(lines) + 1, column_names=self._keys)
        parsing = pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            escape_char=dialect.escape or False,
            newlines_in_values=True,
        )
        converting = pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types={key: pa.float64() if i in numbers else pa.string() for i, key in enumerate(self._keys)},
            null_values=[*self._missing, *MISSING_WORDS],
            decimal_point=self.spelling.notation.decimal,
        )
        try:
            table = pyarrow.csv.read_csv(pa.BufferReader(lines), reading, parsing, converting)
        except pa.ArrowInvalid:
            return None
        columns = enumerate(column.combine_chunks() for column in table.columns)
        return [cells if i in numbers else with_nulls(_trimmed(cells), self._missing) for i, cells in columns]

    def _misfit(self, lines: _Lines) -> DataError:
        width, separator = len(self.names), self._dialect.separator
        for lines_above, cells in self._dialect.rows(lines.data):
            if len(cells) != width:
                text = lines.data.splitlines()[lines_above]
                cause = f"the row '{shorten(decode(text))}' has {counted(len(cells), 'value')}, not {width}"
                widths_otherwise = [len(row.cells) for row in Dialect(separator, "'").rows(text)]
                error = SingleQuotes if self._may_take_single_quotes and widths_otherwise == [width] else DataError
                return error(self.path, lines.first_line + lines_above, cause)
        return DataError(self.path, None, f"a row from line {lines.first_line} on does not have {width} values")


def _has_an_empty_row(columns: list[pa.Array]) -> bool:
    if not columns or not all(column.null_count for column in columns):
        return False
    return reduce(pc.and_, (column.is_null() for column in columns)).true_count > 0


def _trimmed(cells: pa.Array) -> pa.Array:
    """Looking for the lowest byte is cheaper than trimming."""
    lowest = np.frombuffer(cells.buffers()[2] or b"", np.uint8).min(initial=255)
    return pc.ascii_trim_whitespace(cells) if lowest <= ord(" ") else cells
