"""Columns of dates, in whichever of the usual spellings fits all their cells."""

import re
from contextlib import suppress
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from moapy.core.arrays import Floats
from moapy.formats.arrow import flags_of, numbers_of, text_column, texts_of
from moapy.formats.dates import DatePattern

ISO, TIME_OF_DAY = "ISO 8601", "time of day"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATE_LIKE = re.compile(
    rf"(\d{{4}}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?|\d\d?[ /-]?{_MONTH}[ /-]?\d{{2,4}}"
    rf"|([a-z]{{3,9}},? )?({_MONTH} \d\d?,?|\d\d? {_MONTH}) \d{{4}})"
    r"(,?[ T:]+\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
PERHAPS_A_DATE = re.compile(
    rf"(1[6-9]|2[01])\d\d[-/]\d\d|{_MONTH}[ -]\d{{4}}|\d\d?:\d\d(:\d\d([.,]\d+)?)?(\s?[ap]m)?", re.IGNORECASE
)
"""A month or a time of day, if all the column's cells are. Seasons and scores look the same."""

_DAYS = (
    *(form.replace("/", mark) for form in ("yyyy/M/d", "d/M/yyyy", "M/d/yyyy", "d/M/yy", "M/d/yy") for mark in "/-"),
    *("yyyy.M.d", "d.M.yyyy", "d.M.yy", "d MMM yy", "d-MMM-yy", "d/MMM/yy", "dMMMyy", "MMM d, yyyy", "MMM d yyyy"),
    *("EEE, d MMM yyyy", "EEE, MMM d, yyyy", "yyyy/MM", "MMM yyyy", "MMM-yyyy"),
)
_CLOCKS = ("H:mm", "H:mm:ss", "H:mm:ss.S", "H:mm:ss,S", "h:mm a", "h:mm:ss a", "h:mma", "h:mm:ssa")
_TIMES = tuple(clock + zone for zone in ("", " z", "z") for clock in _CLOCKS)
_DAY_AND_TIME = r"^(?P<day>.*?)(?:,?[ T:]+(?P<time>\d\d?:\d\d.*))?$"
_ISO_FORM = r"^\d{4}-\d\d-\d\dT\d\d(:\d\d(:\d\d(\.\d+)?)?)?(Z|[-+]\d\d(:?\d\d)?)$"
_TO_ISO_FORM = (
    (r"^(\d{4}-\d\d)$", r"\1-01"),
    (r"^(\d{4})-(\d)-", r"\1-0\2-"),
    (r"^(.{8})(\d)\b", r"\10\2"),
    (r"^(.{10})$", r"\1T00"),
    (r"^(.{10}) ", r"\1T"),
    (r"T(\d):", r"T0\1:"),
    (r"[.,](\d{1,6})\d*", r".\1"),
    (r" ?(?:UTC|GMT)$| Z$", "Z"),
    (r" ?(?:UTC|GMT| )([-+]\d)", r"\1"),
    (r"^(.{11}[\d:.]+)$", r"\1Z"),
)


def spellings_for(cell: str, given: str = "") -> list[str]:
    """Return the spellings worth trying on a column that has this cell: none if it is no date."""
    if given and _fits(text_column([cell]), given):
        return [given]
    if not looks_like_a_date(cell):
        return []
    if _fits(cells := text_column([cell]), ISO):
        return [ISO]
    return [spelling for spelling in (TIME_OF_DAY, *_DAYS) if _fits(cells, spelling)]


def looks_like_a_date(cell: str) -> bool:
    return bool(_DATE_LIKE.fullmatch(cell) or PERHAPS_A_DATE.fullmatch(cell))


def milliseconds(cells: pa.Array, spelling: str) -> Floats:
    """Return each cell's time since 1970 UTC, or NaN for a misfit. A time may follow the pattern of a day."""
    if spelling == ISO:
        return _iso_milliseconds(cells)
    if spelling == TIME_OF_DAY or re.search("[HhKkms]", re.sub("'[^']*'", "", spelling)):
        return _by_patterns(cells, _TIMES if spelling == TIME_OF_DAY else (spelling,))
    days, times = pc.extract_regex(cells, _DAY_AND_TIME).flatten()  # apart, each repeats
    has_time = numbers_of(pc.binary_length(times)) > 0
    return _by_patterns(days, (spelling,)) + np.where(has_time, _by_patterns(times, _TIMES) if has_time.any() else 0, 0)


def day_or_month_first(spellings: list[str]) -> list[str]:
    """Return two of the spellings that would give other dates, or none."""
    by_first_letter = {spelling[0]: spelling for spelling in reversed(spellings)}
    return [by_first_letter["d"], by_first_letter["M"]] if by_first_letter.keys() >= {"d", "M"} else []


def _fits(cells: pa.Array, spelling: str) -> bool:
    return not np.isnan(milliseconds(cells, spelling)).any()


def _by_patterns(cells: pa.Array, patterns: tuple[str, ...]) -> Floats:
    coded = cells.dictionary_encode()
    texts = np.array([*texts_of(coded.dictionary), ""], object)  # the last stands for null
    moments = np.full(len(texts), np.nan)
    for pattern in patterns:
        if len(unread := np.flatnonzero(np.isnan(moments) & (texts != ""))):
            moments[unread] = _compiled(pattern).milliseconds(texts[unread].tolist())
    return moments[np.nan_to_num(numbers_of(coded.indices), nan=-1).astype(int)]


@cache
def _compiled(pattern: str) -> DatePattern:
    return DatePattern(pattern, fractions=True)


def _iso_milliseconds(cells: pa.Array) -> Floats:
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            cells[:20].cast(pa.timestamp("us", zone))  # a cast that fails is slow for each cell
            return numbers_of(cells.cast(pa.timestamp("us", zone)))
    for pattern, replacement in _TO_ISO_FORM:
        cells = pc.replace_substring_regex(cells, pattern, replacement, max_replacements=1)
    well_formed = pc.match_substring_regex(cells, _ISO_FORM)
    moments = np.full(len(cells), np.nan)
    moments[flags_of(well_formed)] = _real_moments(cells.filter(well_formed))
    return moments


def _real_moments(cells: pa.Array) -> Floats:
    """One day that does not exist makes the cast of all fail."""
    with suppress(pa.ArrowInvalid):
        return numbers_of(cells.cast(pa.timestamp("us", "UTC")))
    if len(cells) == 1:
        return np.array([np.nan])
    return np.concatenate([_real_moments(half) for half in (cells[: len(cells) // 2], cells[len(cells) // 2 :])])
