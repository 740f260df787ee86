"""Dates in the patterns of Java's SimpleDateFormat, with English names and American weeks. The default zone is UTC."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import compress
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
_OFFSET = r"[+-](?:[01]?\d|2[0-3])(?::?[0-5]\d)?"
_RANGES = {"M": (1, 12), "d": (1, 31), "D": (1, 366), "w": (1, 53), "W": (0, 6), "F": (1, 5), "u": (1, 7)}
_RANGES |= {"H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59), "s": (0, 60)}
_SAME_FIELD = {"Y": "y", "L": "M", "E": "u", "Z": "z", "X": "z"}

_Fields = dict[str, Ints]


class _Field(NamedTuple):
    letter: str
    expression: str
    value: Callable[[str], int]


class DatePattern:
    def __init__(self, pattern: str, *, fractions: bool = False) -> None:
        """Raise ValueError for a letter that Java lacks.

        To Java, S counts milliseconds, so that 1.5 is 1,005 of them. With `fractions` it is 1,500.
        """
        self._fields: list[_Field] = []
        self._short_years = False
        pieces = list(re.finditer(r"'((?:[^']|'')*)'|([A-Za-z])\2*|.", pattern, re.DOTALL))
        expression = ""
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            if piece[2]:
                abuts = following is not None and bool(following[2]) and _is_number(following[0])
                self._fields.append(field := _field(piece[0], abuts=abuts, fractions=fractions))
                self._short_years |= field.letter == "y" and len(piece[0]) <= 2
                expression += f"({field.expression})"
            elif piece[1] is not None:
                expression += re.escape(piece[1].replace("''", "'") or "'")
            else:
                expression += (
                    r"\s+" if piece[0] == " " and not expression.endswith(r"\s+") else re.escape(piece[0].strip())
                )
        self._match = re.compile(expression, re.IGNORECASE).fullmatch

    def milliseconds(self, texts: Sequence[str]) -> Floats:
        """Return each text's time since 1970 UTC, or NaN if it does not fit."""
        matches = list(map(self._match, texts))
        fitting = np.fromiter(map(bool, matches), np.bool_, len(matches))
        moments = np.full(len(matches), np.nan)
        if self._fields and fitting.any():
            columns = list(zip(*map(re.Match.groups, compress(matches, fitting.tolist())), strict=True))  # type: ignore[arg-type]
            pairs = list(zip(self._fields, columns, strict=True))
            fields = {field.letter: np.fromiter(map(field.value, column), np.int64) for field, column in pairs}
            moments[fitting] = _in_javas_century(fields) if self._short_years else _moments(fields)
        return moments


def _is_number(letters: str) -> bool:
    return letters[0] not in "GEazZX" and not (letters[0] in "ML" and len(letters) > 2)


def _field(letters: str, *, abuts: bool, fractions: bool) -> _Field:
    """A number that abuts on the next has as many digits as letters. Any other may have fewer."""
    letter, count = _SAME_FIELD.get(letters[0], letters[0]), len(letters)
    if letter == "z":
        return _Field(letter, f"(?:gmt|utc)?{_OFFSET}|{'|'.join(_ZONE_HOURS)}", _zone_offset)
    if not _is_number(letters):
        names = {"G": _numbered("bc ad"), "a": _numbered("am pm"), "M": _numbered(_MONTHS), "u": _numbered(_WEEKDAYS)}
        numbers = names[letter]
        return _Field(letter, "|".join(numbers), lambda name: numbers.get(name.lower(), 0))
    if letter == "y":
        digits = {1: r"\d{1,4}", 2: r"\d\d(?:\d\d)?"}.get(count, rf"0{{0,{count - 3}}}\d{{4}}")
        return _Field(letter, rf"\d{{{count}}}" if abuts else digits, int)
    if letter == "S":
        value = _fraction if fractions else lambda digits: int(digits) if len(digits) <= 3 else _fraction(digits)
        return _Field(letter, rf"\d{{{count}}}" if abuts else r"\d{1,9}", value)
    if letter not in _RANGES:
        raise ValueError(f"Java's patterns have no letter {letters[0]}")
    return _Field(letter, rf"\d{{{count if abuts else f'1,{max(count, 3)}'}}}", int)


@cache
def _numbered(names: str) -> dict[str, int]:
    """Count from 1. A name may be cut to three letters."""
    numbers = {form: number for number, name in enumerate(names.split(), 1) for form in (name, name[:3])}
    return numbers | ({"sept": 9} if names is _MONTHS else {})


def _fraction(digits: str) -> int:
    return int(digits[:3].ljust(3, "0"))


@cache
def _zone_offset(zone: str) -> int:
    if not (offset := re.search(r"([+-])(\d\d?)(?::?(\d\d))?$", re.sub(r"([+-]\d)(\d\d)$", r"\1:\2", zone))):
        return int(_ZONE_HOURS.get(zone.lower(), 0) * _HOUR)
    return int(f"{offset[1]}1") * (int(offset[2]) * _HOUR + int(offset[3] or 0) * _MINUTE)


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
