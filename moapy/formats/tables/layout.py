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
from moapy.formats.tables.dialect import Dialect, find_dialect
from moapy.formats.tables.numbers import UNITS, Notation
from moapy.formats.tables.other_formats import other_format
from moapy.formats.tables.quotes import NEVER_CLOSED, StrayQuote, end_of_whole_rows
from moapy.formats.tables.top import Top
from moapy.formats.text import encode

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
    if len(rows) < 2 and lines:
        _refuse_an_open_quote(path, dialect.without_padding(lines), dialect)
    rows = rows if whole or len(rows) == 1 else rows[:-1]  # the last may be cut off inside quotes
    if not rows:
        raise DataError(path, None, "the file is empty")
    top = Top(path, rows, dialect)
    if top.width > MAX_ATTRIBUTES:
        raise DataError(path, None, f"a file can have {MAX_ATTRIBUTES:,} columns, and this has {top.width:,}")
    notation = _notation(path, [cell for row in top.table[1:] for cell in row.cells], dialect.separator, given.decimal)
    has_header = top.find_header(notation, given.has_header, given.expected_names)
    first, body = top.table[0], [row.cells for row in top.table[has_header:]]
    names = _cleaned(first.cells) if has_header else _made_up_names(body)
    header_lines = 1 + count_lines(encode("".join(first.cells))) if has_header else 0
    return Layout(
        dialect=dialect,
        title_lines=len(top.titles()),
        lines_above=first.lines_above + header_lines,
        has_header=has_header,
        names=tuple(names),
        notation=notation,
        first_rows=body,
        bytes_a_row=len(lines) // len(rows),
    )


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


def _refuse_an_open_quote(path: Path, lines: bytes, dialect: Dialect) -> None:
    """One in the first row hides all the others."""
    try:
        end = end_of_whole_rows(lines, dialect, 1)
    except StrayQuote as quote:
        end = quote.position
    if end < len(lines):
        raise DataError(path, 1 + count_lines(lines[:end]), NEVER_CLOSED)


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
