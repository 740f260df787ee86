"""Quoted cells that run over the end of a line: most are text, and some begin at a stray quote and swallow rows."""

import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from moapy.formats.tables.dialect import Dialect
from moapy.formats.text import encode

NEVER_CLOSED = "a quote opens here and is never closed, so it would swallow the rows below: remove it, or close it"
_MORE_LINES_THAN_BY_CHANCE = 5
_NUMBER = re.compile(rb" *[-+]?[\d.,]+ *")


class StrayQuote(ValueError):
    def __init__(self, position: int) -> None:
        self.position = position


def end_of_whole_rows(lines: bytes, dialect: Dialect, width: int) -> int:
    """Return where the last row ends that is not cut off inside quotes. Raise `StrayQuote` at one that spoils rows."""
    if encode(dialect.quote) not in lines or not _may_end_a_line_in_quotes(lines, dialect):
        return len(lines)
    row_start = outside_from = 0
    for cell in _quoted_cells(dialect).finditer(lines):
        row_start = max(row_start, *(lines.rfind(end, outside_from, cell.start()) + 1 for end in (b"\n", b"\r")))
        outside_from = cell.end()
        if cell["closed"] is None:
            return row_start
        if len(own_lines := cell[0].splitlines()) > 1 and (cell["more"] or _are_rows(own_lines, dialect, width)):
            raise StrayQuote(cell.start())
    return len(lines)


def _may_end_a_line_in_quotes(lines: bytes, dialect: Dialect) -> bool:
    """pyarrow's search is many times faster than a look at each quoted cell."""
    quote, escaped = dialect.quote, r"|\\." if dialect.escape else ""
    inside = rf"(?:[^{quote}\r\n{escaped[1:3]}]|{quote}{quote}{escaped})*"
    bounds = pa.py_buffer((0).to_bytes(8, "little") + len(lines).to_bytes(8, "little"))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, bounds, pa.py_buffer(lines)])
    return pc.match_substring_regex(whole, rf"(?:^|[{dialect.cell_ends.decode()}]){quote}{inside}[\r\n]")[0].as_py()


@cache
def _quoted_cells(dialect: Dialect) -> re.Pattern[bytes]:
    quote, ends = encode(dialect.quote), dialect.cell_ends
    opening = rb"%b(?<![^%b].)" % (quote, ends)
    more = b"" if dialect.separator == " " else rb" *"
    return re.compile(
        rb"%b%b(?P<closed>%b%b(?P<more>[^%b]*))?" % (opening, dialect.inside_quotes, quote, more, ends), re.DOTALL
    )


def _are_rows(lines: list[bytes], dialect: Dialect, width: int) -> bool:
    """Say whether the lines of one cell are the end of a row, any whole rows, and the start of another."""
    first, *whole, last = (line.split(encode(dialect.separator)) for line in lines)
    if any(len(cells) != width for cells in whole) or width < 2:
        return False
    are_dittos = first[0] == last[-1] == encode(dialect.quote) and len(first) + len(last) == width + 1
    have_numbers = bool(whole) and all(any(map(_NUMBER.fullmatch, cells)) for cells in whole)
    return are_dittos or have_numbers or len(whole) >= _MORE_LINES_THAN_BY_CHANCE
