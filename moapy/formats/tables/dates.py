"""Columns of dates, in whichever of the usual spellings fits all their cells."""

import re
from contextlib import suppress
from itertools import product

import pyarrow as pa
import pyarrow.compute as pc

from moapy.formats.arff.dates import DatePattern

ISO = "ISO 8601"
_LOOKS_LIKE_A_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?"
    r"|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}|[A-Za-z]{3,9} \d\d?, \d{4})"
    r"([ T]\d\d?:\d\d.*)?"
)
_DAYS = (
    *(form.replace("/", mark) for form in ("yyyy/M/d", "d/M/yyyy", "M/d/yyyy", "d/M/yy", "M/d/yy") for mark in "/-"),
    *(
        "yyyy.M.d",
        "d.M.yyyy",
        "d.M.yy",
        "d MMM yyyy",
        "d MMMM yyyy",
        "d-MMM-yyyy",
        "d-MMM-yy",
        "MMM d, yyyy",
        "MMMM d, yyyy",
    ),
)
_TIMES = ("", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a")


def spellings_for(cell: str, given: str) -> list[str]:
    """Return the patterns worth trying on a column that starts with this cell: none if it is no date."""
    if given and milliseconds(pa.array([cell]), given).null_count == 0:
        return [given]
    if not _LOOKS_LIKE_A_DATE.fullmatch(cell):
        return []
    if milliseconds(pa.array([cell]), ISO).null_count == 0:
        return [ISO]
    return [
        "".join(parts)
        for parts in product(_DAYS, _TIMES)
        if _milliseconds_of(cell, DatePattern("".join(parts))) is not None
    ] or [ISO]


def milliseconds(cells: pa.Array, pattern: str) -> pa.Array:
    """Return each cell's time since 1970 UTC, or null if it does not fit."""
    if pattern == ISO:
        for zone in (None, "UTC"):
            with suppress(pa.ArrowInvalid):
                return pc.divide(cells.cast(pa.timestamp("us", zone)).cast(pa.int64()), 1000).cast(pa.float64())
        if len(cells) == 1:
            return pa.nulls(1, pa.float64())
        return pa.concat_arrays(
            [milliseconds(half, ISO) for half in (cells[: len(cells) // 2], cells[len(cells) // 2 :])]
        )
    encoded, reader = cells.dictionary_encode(), DatePattern(pattern)
    distinct = (cell.decode(errors="replace") for cell in encoded.dictionary.cast(pa.binary()).to_pylist())
    return pa.array([_milliseconds_of(cell, reader) for cell in distinct], pa.float64()).take(encoded.indices)


def _milliseconds_of(cell: str, pattern: DatePattern) -> float | None:
    try:
        return float(pattern.milliseconds(cell))
    except ValueError:
        return None
