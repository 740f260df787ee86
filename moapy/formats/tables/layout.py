"""Working out, from its first lines, how a CSV file is laid out."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import DataError, shorten
from moapy.core.header import MAX_ATTRIBUTES, numbered
from moapy.formats.chunks import Chunks, count_lines
from moapy.formats.tables.dialect import SPACES, Dialect, Row, find_dialect, usual_width
from moapy.formats.tables.header_row import is_header
from moapy.formats.tables.numbers import UNITS, Notation
from moapy.formats.tables.other_formats import other_format

_ENOUGH_LINES, _ENOUGH_BYTES, _FEWEST_LINES = 2000, 200_000, 12
_FIRST_BYTES = 1 << 16
_PANDAS_FOR_NO_NAME = re.compile(r"Unnamed: 0(\.\d+)*")


class Given(NamedTuple):
    """What the user has said, which is taken as it is."""

    separator: str = ""
    quote: str = ""
    decimal: str = ""
    has_header: bool | None = None
    expected_names: frozenset[str] = frozenset()
    """The inputs of the model that the rows are for."""


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    title_lines: int
    lines_above: int
    """The lines before the first row of data."""
    has_header: bool
    names: tuple[str, ...]
    notation: Notation
    first_rows: list[list[str]]
    bytes_a_row: int


def find_layout(path: Path, given: Given) -> Layout:
    lines, whole = _first_lines(path)
    dialect, rows = find_dialect(lines, given.separator, given.quote)
    rows = rows if whole or len(rows) == 1 else rows[:-1]  # the last may be cut off inside quotes
    if not rows:
        raise DataError(path, None, "the file is empty")
    if (width := usual_width(rows[1:] or rows)) > MAX_ATTRIBUTES:
        raise DataError(path, None, f"a file can have {MAX_ATTRIBUTES:,} columns, and this has {width:,}")
    if len(rows) == 2 and abs(len(rows[0].cells) - width) > 1:
        width = usual_width(rows)
    full = _from_the_first_filled([row for row in rows if len(row.cells) == width])
    notation = _notation(path, [cell for row in full[1:] for cell in row.cells], dialect.separator, given.decimal)
    if len(full) > 2 and full[1].lines_above > full[0].lines_above + 1 and _has_header(full[1:], notation, Given()):
        full = full[1:] if given.has_header is not False else full  # a title of as many words as there are columns
    above = [row for row in rows if row.lines_above < full[0].lines_above]
    has_header = _has_header(full, notation, given)
    if above and not (has_header and given.has_header is None) and given.has_header is not False:
        names = _names_of_another_width(above[-1].cells, [row.cells for row in full], dialect)
        if names and (given.has_header or is_header(names, [row.cells for row in full], notation) is not False):
            full, has_header = [Row(above.pop().lines_above, names), *full], True
    if has_header is None:
        cause = f"'{shorten(', '.join(full[0].cells))}' could be the header or a row: say which with -h yes or -h no"
        raise DataError(path, full[0].lines_above + 1, cause)
    _refuse_rows_among_titles(path, above, width, has_header)
    body = [row.cells for row in full[has_header:]]
    names = _cleaned(full[0].cells) if has_header else _made_up_names(body)
    lines_above = full[0].lines_above + has_header * (1 + count_lines("".join(full[0].cells).encode(errors="replace")))
    return Layout(dialect, len(above), lines_above, has_header, tuple(names), notation, body, len(lines) // len(rows))


def _first_lines(path: Path) -> tuple[bytes, bool]:
    """Return them, and whether they are all that there is."""
    lines: list[bytes] = []
    filled = size = 0
    with closing(Chunks(path)) as chunks:
        while chunks.has_more():
            if not lines and (cause := other_format(chunks.data[:_FIRST_BYTES])):
                raise DataError(path, None, cause)
            for line in chunks.take().splitlines(keepends=True):
                if filled >= _ENOUGH_LINES or (filled >= _FEWEST_LINES and size >= _ENOUGH_BYTES):
                    return b"".join(lines), False
                lines.append(line.replace(b"\0", b""))
                filled, size = filled + bool(line.strip(b' \t\r\n";|,')), size + len(line)
    return b"".join(lines), True


def _from_the_first_filled(rows: list[Row]) -> list[Row]:
    """A spreadsheet pads a title out to the full width, with empty cells. A row of data may lack most of its own."""
    used = sum(map(any, zip(*(row.cells for row in rows), strict=True)))
    for start, row in enumerate(rows):
        if 2 * sum(map(bool, row.cells)) > used or any(map(_is_number, row.cells)):
            return rows[start:] if not _is_padded_title(row, rows[start + 1 :], used) else rows[start + 1 :]
    return rows


def _is_padded_title(row: Row, below: list[Row], used: int) -> bool:
    return 2 * sum(map(bool, row.cells)) <= used and bool(below) and not any(map(_is_number, below[0].cells))


def _has_header(rows: list[Row], notation: Notation, given: Given) -> bool | None:
    if given.has_header is not None:
        return given.has_header
    if given.expected_names and given.expected_names <= set(rows[0].cells):
        return True
    return is_header(rows[0].cells, [row.cells for row in rows[1:]], notation)


def _names_of_another_width(cells: list[str], body: list[list[str]], dialect: Dialect) -> list[str]:
    """Return the names of the columns, if these cells are a header that has more or fewer for a known reason."""
    width = len(body[0])
    if cells[0] == "#" and dialect.separator == SPACES:  # NumPy's savetxt
        cells = cells[1:]
    while cells and not cells[-1]:
        cells = cells[:-1]
    if len(cells) == width or (1 < len(cells) < width and not any(any(row[len(cells) :]) for row in body)):
        return cells + [""] * (width - len(cells))
    if 1 < len(cells) == width - 1 and len({row[0] for row in body}) == len(body):  # R gives its row names no name
        return ["", *cells]
    return []


def _refuse_rows_among_titles(path: Path, above: list[Row], width: int, has_header: bool) -> None:
    for lines_above, cells in above:
        if cells[0].startswith(("#", "%")) or sum(map(bool, cells)) < 2:
            continue
        if 2 * sum(map(_is_number, cells)) > len(cells):
            raise DataError(path, lines_above + 1, f"the row has {len(cells)} values, and most others have {width}")
        if not has_header:
            cause = f"the header has {len(cells)} names, and the rows have {width} values"
            raise DataError(path, lines_above + 1, cause)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[.,]?\d[\d.,]*", cell))


def _cleaned(names: list[str]) -> list[str]:
    return ["" if _PANDAS_FOR_NO_NAME.fullmatch(name) else name for name in (names[0].removeprefix("# "), *names[1:])]


def _made_up_names(body: list[list[str]]) -> list[str]:
    """A separator at the end of each line makes a column that needs none."""
    width = len(body[0])
    named = width - (width > 1 and not any(row[-1] for row in body))
    return [*numbered("att", named), *[""] * (width - named)]


def _notation(path: Path, cells: list[str], separator: str, decimal: str) -> Notation:
    if decimal:
        return Notation(decimal, grouped=True)
    point, comma = Notation(".", grouped=True), Notation(",", grouped=True)
    if "," not in "".join(cells) and any("." in cell and point.fits(cell) and not comma.fits(cell) for cell in cells):
        return point  # the usual case, for which a few cells are enough
    bare = (cell.strip(f"{UNITS} \xa0\u202f-") for cell in dict.fromkeys(cells) if "." in cell or "," in cell)
    fits = {cell: (point.fits(cell), comma.fits(cell)) for cell in bare}
    votes = Counter(fits.values())
    if votes[True, False] or votes[False, True]:
        return point if votes[True, False] >= votes[False, True] else comma
    for cell, fit in fits.items():
        if fit == (True, True) and ("," in cell or separator == ";"):
            cause = (
                f"'{shorten(cell)}' could have a decimal mark or a thousands mark: say which with -d point or -d comma"
            )
            raise DataError(path, None, cause)
    return Notation("," if separator == ";" else ".", grouped=False)
