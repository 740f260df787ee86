"""Working out, from its first lines, how a CSV file is laid out."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from moapy.core.errors import DataError, shorten
from moapy.core.header import numbered
from moapy.formats.tables.numbers import MISSING, Notation

_SAMPLE_BYTES = 4 << 20
_ENOUGH_LINES, _ENOUGH_CHARACTERS, _FEWEST_LINES = 2000, 200_000, 40
_SEPARATORS = "\t;|,"  # the comma last: it also stands inside numbers


@dataclass(frozen=True)
class Layout:
    separator: str
    lines_above: int
    """The lines before the first row of data."""
    names: tuple[str, ...]
    notation: Notation


def find_layout(path: Path, separator: str = "", decimal: str = "", has_header: bool | None = None) -> Layout:
    """Whatever is given is taken as it is."""
    with pa.input_stream(path) as file:
        data = file.read(_SAMPLE_BYTES)
    text = data.decode("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise DataError(path, None, "this is not UTF-8 text: save it as CSV in UTF-8")
    lines = _first_lines(text)  # the same for every separator, or the one that makes the fewest cells would win
    whole = len(data) < _SAMPLE_BYTES and sum(map(len, lines)) == len(text)
    marks = separator or [mark for mark in _SEPARATORS if mark in text] or _SEPARATORS[0]
    samples = {mark: _rows(lines, mark, whole=whole) for mark in marks}
    separator = max(samples, key=lambda mark: _regularity(samples[mark]))
    if not (rows := samples[separator]):
        raise DataError(path, None, "the file is empty")
    width = _usual_width(rows)
    full = [(line, cells) for line, cells in rows if len(cells) == width]
    used = [i for i in range(width) if any(cells[i] for _, cells in full)]
    # A spreadsheet pads a title out to the full width, with empty cells.
    start = next((k for k, (_, cells) in enumerate(full) if 2 * sum(map(bool, cells)) > len(used)), 0)
    (line, first), body = full[start], [cells for _, cells in full[start + 1 :]]
    above = [(line, cells) for line, cells in rows if line < full[start][0]]
    if odd := next((row for row in above if sum(map(bool, row[1])) > 1 and _has_numbers(row[1])), None):
        raise DataError(path, odd[0] + 1, f"the row has {len(odd[1])} values, and most others have {width}")
    notation = _notation(path, [cell for cells in body for cell in cells], separator, decimal)
    if has_header is None:
        has_header = _is_header(first, body, notation)
    if not has_header and any(sum(map(bool, cells)) > 1 for _, cells in above):
        raise DataError(
            path, above[-1][0] + 1, f"the header has {len(above[-1][1])} names, and the rows have {width} values"
        )
    return Layout(separator, line + has_header, tuple(first) if has_header else numbered("att", width), notation)


def _first_lines(text: str) -> list[str]:
    lines: list[str] = []
    filled = characters = 0
    for line in io.StringIO(text, newline=""):
        lines.append(line)
        filled, characters = filled + bool(line.strip(f' \r\n"{_SEPARATORS}')), characters + len(line)
        if filled >= _ENOUGH_LINES or (filled >= _FEWEST_LINES and characters >= _ENOUGH_CHARACTERS):
            break
    return lines


def _rows(lines: list[str], separator: str, *, whole: bool) -> list[tuple[int, list[str]]]:
    """Return the rows that are not empty, each with the number of lines before it."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    rows: list[tuple[int, list[str]]] = []
    line = 0
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                rows.append((line, cells))
            line = reader.line_num
    except csv.Error:  # a field without end, as the wrong separator can make
        return rows
    return rows if whole else rows[:-1]


def _usual_width(rows: list[tuple[int, list[str]]]) -> int:
    return max(Counter(len(cells) for _, cells in rows).items(), key=lambda pair: (pair[1], pair[0]))[0]


def _regularity(rows: list[tuple[int, list[str]]]) -> int:
    """Count the rows of the usual width, if the separator parts them at all."""
    width = _usual_width(rows) if rows else 1
    return sum(len(cells) == width for _, cells in rows) if width > 1 else 0


def _has_numbers(cells: list[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"[-+]?[\d.,]+", cell)) for cell in cells) > len(cells)


def _notation(path: Path, cells: list[str], separator: str, decimal: str) -> Notation:
    if decimal:
        return Notation(decimal, grouped=True)
    point, comma = Notation(".", grouped=True), Notation(",", grouped=True)
    fits = {cell: (point.fits(cell), comma.fits(cell)) for cell in dict.fromkeys(cells) if "." in cell or "," in cell}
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


def _is_header(first: list[str], body: list[list[str]], notation: Notation) -> bool:
    """A first row is data if it has a number wherever the others have, or failing those repeats their labels."""
    counted = [str(number) for number in range(len(first))]
    if not body or first in (counted, ["", *counted[:-1]]):  # pandas numbers its columns, after that of its index
        return True
    columns = [[cell for cell in column if cell not in MISSING] for column in zip(*body, strict=True)]
    numeric = [i for i, column in enumerate(columns) if column and all(map(notation.fits, column))]
    if numeric:
        return not all(first[i] in MISSING or notation.fits(first[i]) for i in numeric)
    return not all(name in column for name, column in zip(first, columns, strict=True))
