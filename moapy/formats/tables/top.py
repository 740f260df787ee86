"""Parting the top of a CSV file into its titles, its header and its first rows."""

import re
from pathlib import Path

from moapy.core.errors import DataError, shorten
from moapy.formats.tables.dialect import SPACES, Dialect, Row, usual_width
from moapy.formats.tables.header_row import is_header
from moapy.formats.tables.numbers import Notation


class Top:
    """`table` is the rows of the usual width, from the first that is no title."""

    def __init__(self, path: Path, rows: list[Row], dialect: Dialect) -> None:
        self._path, self._rows, self._dialect = path, rows, dialect
        self.width = usual_width(rows[1:] or rows)  # a header may lack a name
        if len(rows) == 2 and abs(len(rows[0].cells) - self.width) > 1:
            self.width = usual_width(rows)
        self.table = _from_the_first_filled([row for row in rows if len(row.cells) == self.width])

    def titles(self) -> list[Row]:
        return [row for row in self._rows if row.lines_above < self.table[0].lines_above]

    def find_header(self, notation: Notation, said: bool | None, expected_names: frozenset[str]) -> bool:
        """Make `table` begin with the header, and return whether there is one. What the user `said` holds."""
        if said is not False and self._begins_with_a_title(notation):
            del self.table[0]
        first, *body = (row.cells for row in self.table)
        has_the_names = bool(expected_names) and expected_names <= set(first)
        has_header = has_the_names or is_header(first, body, notation)
        if said is not False and not has_header and (titles := self.titles()):
            names = _names_of_another_width(titles[-1].cells, [first, *body], self._dialect)
            if names and is_header(names, [first, *body], notation) is not False:
                self.table.insert(0, Row(titles[-1].lines_above, names))
                has_header = True
        if (has_header := has_header if said is None else said) is None:
            cause = f"'{shorten(', '.join(first))}' could be the header or a row: say which with -h yes or -h no"
            raise DataError(self._path, self.table[0].lines_above + 1, cause)
        self._refuse_rows_among_titles(has_header)
        return has_header

    def _begins_with_a_title(self, notation: Notation) -> bool:
        """A title may have as many words as there are columns. An empty line and the header then follow it."""
        if len(self.table) < 3 or self.table[1].lines_above == self.table[0].lines_above + 1:
            return False
        return bool(is_header(self.table[1].cells, [row.cells for row in self.table[2:]], notation))

    def _refuse_rows_among_titles(self, has_header: bool) -> None:
        for lines_above, cells in self.titles():
            if cells[0].startswith(("#", "%")) or sum(map(bool, cells)) < 2:
                continue
            if 2 * sum(map(_is_number, cells)) > len(cells):
                cause = f"the row has {len(cells)} values, and most others have {self.width}"
                raise DataError(self._path, lines_above + 1, cause)
            if not has_header:
                cause = f"the header has {len(cells)} names, and the rows have {self.width} values"
                raise DataError(self._path, lines_above + 1, cause)


def _from_the_first_filled(rows: list[Row]) -> list[Row]:
    """A spreadsheet pads a title out to the full width, with empty cells. A row of data may lack most of its own."""
    used = sum(map(any, zip(*(row.cells for row in rows), strict=True)))
    for start, row in enumerate(rows):
        if 2 * sum(map(bool, row.cells)) > used or any(map(_is_number, row.cells)):
            return rows[start:] if not _is_padded_title(row, rows[start + 1 :], used) else rows[start + 1 :]
    return rows


def _is_padded_title(row: Row, below: list[Row], used: int) -> bool:
    return 2 * sum(map(bool, row.cells)) <= used and bool(below) and not any(map(_is_number, below[0].cells))


def _names_of_another_width(cells: list[str], body: list[list[str]], dialect: Dialect) -> list[str]:
    """Return the names of the columns, if these cells are a header that has more or fewer for a known reason."""
    width = len(body[0])
    if cells[0] == "#" and dialect.separator == SPACES:  # NumPy's savetxt
        cells = cells[1:]
    while cells and not cells[-1]:
        cells = cells[:-1]
    if len(cells) == width or (1 < len(cells) < width and not any(any(row[len(cells) :]) for row in body)):
        return cells + [""] * (width - len(cells))
    row_names = {row[0] for row in body if not re.fullmatch(r"-?\d*[.,]\d+", row[0])}
    if 1 < len(cells) == width - 1 and len(row_names) == len(body):  # R gives that column no name
        return ["", *cells]
    return []


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[.,]?\d[\d.,]*", cell))
