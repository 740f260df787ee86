"""Dates in the patterns of Java's SimpleDateFormat, with English names and American weeks. The default zone is UTC."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Floats, Ints

_SECOND, _MINUTE, _HOUR, _DAY = 1000, 60_000, 3_600_000, 86_400_000
_YEARS_BACK = 80  # a year of two digits lies from this far before today to 20 years after
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_ZONE_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet"), 0),
    **{"west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "sast": 2, "hkt": 8, "sgt": 8},
    **{"jst": 9, "kst": 9, "awst": 8, "acst": 9.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "hst": -10},
    **{"akst": -9, "akdt": -8, "pst": -8, "pdt": -7, "mst": -7, "mdt": -6, "cst": -6, "cdt": -5, "est": -5, "edt": -4},
}
_ZONE_HOURS |= {"coordinated universal time": 0, "greenwich mean time": 0, "british summer time": 1}
_ZONE_HOURS |= {"central european standard time": 1, "central european time": 1, "central european summer time": 2}
_ZONE_HOURS |= {"india standard time": 5.5, "china standard time": 8, "japan standard time": 9}
_ZONE_HOURS |= {
    f"{zone} {season} time": _ZONE_HOURS[f"{zone[0]}{season[0]}t"]
    for zone in ("pacific", "mountain", "central", "eastern")
    for season in ("standard", "daylight")
}
_SPACES = r"[\s\xa0\u202f]+"
_ALL_ZEROS = str.maketrans("123456789", "0" * 9)
_RANGES = {"M": (1, 12), "d": (1, 31), "D": (1, 366), "w": (1, 53), "W": (0, 6), "F": (1, 5), "u": (1, 7)}
_RANGES |= {"H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59), "s": (0, 60)}
_RANGES |= {"z": (-24 * _HOUR, 24 * _HOUR)}
_SAME_FIELD = {"Y": "y", "L": "M", "E": "u", "Z": "z", "X": "z"}

_Fields = dict[str, Ints]


class _Field(NamedTuple):
    letter: str
    shape: str
    """An expression for its text, in which every digit is 0."""
    values: Callable[[str, Ints], Ints]
    """Takes that text, and for each row the digits in its place."""


class DatePattern:
    def __init__(self, pattern: str, *, fractions: bool = False) -> None:
        """Raise ValueError for a letter that Java lacks.

        To Java, S counts milliseconds, so that 1.5 is 1,005 of them. With `fractions` it is 1,500.
        """
        self._fields: list[_Field] = []
        self._short_years = False
        pieces = list(re.finditer(r"'((?:[^']|'')*)'|([A-Za-z])\2*| +|.", pattern, re.DOTALL))
        expression = ""
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            if piece[2]:
                abuts = following is not None and bool(following[2]) and _is_number(following[0])
                self._fields.append(field := _field(piece[0], abuts=abuts, fractions=fractions))
                self._short_years |= field.letter == "y" and len(piece[0]) <= 2
                expression += f"({field.shape})"
            else:
                text = piece[0] if piece[1] is None else piece[1].replace("''", "'") or "'"
                expression += _SPACES.join(map(re.escape, re.split(" +", text.translate(_ALL_ZEROS))))
        self._match = re.compile(expression, re.IGNORECASE | re.ASCII).fullmatch

    def milliseconds(self, texts: Sequence[str]) -> Floats:
        """Return each text's time since 1970 UTC, or NaN if it does not fit.

        Texts that differ only in their digits have one shape, which is matched once for all of them.
        """
        moments = np.full(len(texts), np.nan)
        for shape, rows in _rows_by_shape(texts).items():
            if self._fields and (match := self._match(shape)):
                letters = "".join(map(texts.__getitem__, rows)).encode("utf-32-le", "surrogatepass")
                digits = np.frombuffer(letters, "<i4").reshape(len(rows), len(shape)) - ord("0")
                fields = {
                    field.letter: field.values(match[group], digits[:, slice(*match.span(group))])
                    for group, field in enumerate(self._fields, 1)
                }
                moments[rows] = _in_javas_century(fields) if self._short_years else _moments(fields)
        return moments


def _rows_by_shape(texts: Sequence[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = defaultdict(list)
    shapes = "\0".join(texts).translate(_ALL_ZEROS).split("\0")  # far faster than text by text
    for row, shape in enumerate(
        shapes if len(shapes) == len(texts) else (text.translate(_ALL_ZEROS) for text in texts)
    ):
        rows[shape].append(row)
    return rows


def _is_number(letters: str) -> bool:
    return letters[0] not in "GEazZX" and not (letters[0] in "ML" and len(letters) > 2)


def _field(letters: str, *, abuts: bool, fractions: bool) -> _Field:
    """A number that abuts on the next has as many digits as letters. Any other may have fewer."""
    letter, count = _SAME_FIELD.get(letters[0], letters[0]), len(letters)
    if letter == "z":
        return _Field(letter, f"(?:gmt|utc)?[+-]00?(?::?00)?|{'|'.join(_ZONE_HOURS)}", _zone_offsets)
    if not _is_number(letters):
        numbers = _numbered({"G": "bc ad", "a": "am pm", "M": _MONTHS, "u": _WEEKDAYS}[letter])
        return _Field(letter, "|".join(numbers), lambda name, digits: np.full(len(digits), numbers[name.lower()]))
    if letter not in (*_RANGES, "y", "S"):
        raise ValueError(f"Java's patterns have no letter {letters[0]}")
    years = {1: "0{1,4}", 2: "00(?:00)?"}.get(count, f"0{{4,{max(count, 4)}}}")
    shape = "0" * count if abuts else years if letter == "y" else "0{1,9}"
    return _Field(letter, shape, partial(_milliseconds, fractions=fractions) if letter == "S" else _numbers)


def _numbered(names: str) -> dict[str, int]:
    """Count from 1. A name may be cut to three letters."""
    numbers = {form: number for number, name in enumerate(names.split(), 1) for form in (name, name[:3])}
    return numbers | ({"sept": 9} if names == _MONTHS else {})


def _numbers(shape: str, digits: Ints) -> Ints:
    return digits @ 10 ** np.arange(digits.shape[1], dtype=np.int64)[::-1]


def _milliseconds(shape: str, digits: Ints, *, fractions: bool) -> Ints:
    return _numbers(shape, digits[:, :3]) * 10 ** (max(3 - len(shape), 0) * fractions)


def _zone_offsets(shape: str, digits: Ints) -> Ints:
    if shape.lower() in _ZONE_HOURS:
        return np.full(len(digits), int(_ZONE_HOURS[shape.lower()] * _HOUR))
    number = _numbers(shape, digits[:, [place for place, mark in enumerate(shape) if mark == "0"]])
    hours, minutes = divmod(number, 100) if shape.count("0") > 2 else (number, 0)
    return (-1 if "-" in shape else 1) * (hours * _HOUR + minutes * _MINUTE)


def _in_javas_century(fields: _Fields) -> Floats:
    now = datetime.now(UTC)
    first_year = now.year - _YEARS_BACK
    start = _first_day(np.array(first_year), now.month) * _DAY + (now.day - 1) * _DAY
    short = fields["y"] < 100
    years = fields["y"] + short * (first_year - first_year % 100)
    earlier = _moments(fields | {"y": years})
    return np.where(short & ~(earlier >= start), _moments(fields | {"y": years + 100}), earlier)


def _moments(fields: _Fields) -> Floats:
    zeros = np.zeros_like(next(iter(fields.values())))
    days, real = _days(fields, zeros)
    for letter in fields.keys() & _RANGES.keys():
        real &= (fields[letter] >= _RANGES[letter][0]) & (fields[letter] <= _RANGES[letter][1])
    hours = fields.get("H", fields.get("k", zeros) % 24)
    if not fields.keys() & {"H", "k"}:
        hours = fields.get("K", fields.get("h", zeros) % 12) + 12 * (fields.get("a", zeros) == 2)
    time = hours * _HOUR + fields.get("m", 0) * _MINUTE + fields.get("s", 0) * _SECOND + fields.get("S", 0)
    return np.where(real, days * _DAY + time - fields.get("z", 0), np.nan)


def _days(fields: _Fields, zeros: Ints) -> tuple[Ints, np.ndarray]:
    """Return the days since 1970, and which of them exist."""
    year = fields.get("y", zeros + 1970)
    year = np.where(fields.get("G", zeros) == 1, 1 - year, year)
    month, weekday = fields.get("M", 1), fields.get("u", zeros) % 7
    first, end = _first_day(year, month), _first_day(year, month + 1)
    if "d" in fields or not fields.keys() & set("DwWF"):
        days = first + fields.get("d", 1) - 1
    elif "D" in fields:
        days, end = _first_day(year, 1) + fields["D"] - 1, _first_day(year + 1, 1)
    elif "F" in fields:
        days = first + (weekday - _weekday(first)) % 7 + 7 * (fields["F"] - 1)
    else:
        if "w" in fields:
            first, end = _first_day(year, 1), _first_day(year + 1, 1)
        days = first - _weekday(first) + 7 * (fields.get("w", fields.get("W", zeros)) - 1) + weekday
    return days, days < end


def _first_day(year: Ints, month: Ints | int) -> Ints:
    return ((year - 1970) * 12 + month - 1).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def _weekday(days: Ints) -> Ints:
    """Count from Sunday. 1970 began on a Thursday."""
    return (days + 4) % 7
