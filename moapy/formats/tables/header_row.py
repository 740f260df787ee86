"""Whether the first row of a CSV file names its columns, judged by how it differs from the rows below."""

import math
import re
from collections import Counter
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from moapy.formats.labels import TRUTHS
from moapy.formats.tables.dates import looks_like_a_date
from moapy.formats.tables.missing import ALWAYS_MISSING, MISSING_WORDS
from moapy.formats.tables.numbers import NUMBER_LIKE, Notation

_MISSING = frozenset((*ALWAYS_MISSING, *MISSING_WORDS))
_ENOUGH_CELLS = 200
_FEWEST_TO_JUDGE = 10
_FIRST_YEAR, _LAST_YEAR = 1800, 2200


class _Numbers(NamedTuple):
    first: float
    below: list[float]

    def is_far_out(self) -> bool:
        low, high = min(self.below), max(self.below)
        return not low - (high - low) <= self.first <= high + (high - low)

    def is_out_of_place(self) -> bool:
        whole_below = sum(number.is_integer() for number in self.below)
        is_a_new_code = 10 * len(set(self.below)) <= len(self.below) and self.first not in self.below
        return self.is_far_out() or is_a_new_code or (self.first.is_integer() and 10 * whole_below <= len(self.below))


class _Evidence:
    """How many columns have, in the first row, each kind of cell."""

    def __init__(self, first: list[str], body: list[list[str]], notation: Notation) -> None:
        self._notation, self._kind = notation, cache(partial(_kind, notation))
        self.words_above_values = self.values_above_values = self.labels_that_recur = self.labels_seen_once = 0
        self.numbers: list[_Numbers] = []
        for cell, column in zip(first, zip(*body, strict=True), strict=True):
            if cell not in _MISSING and (below := [each for each in column if each not in _MISSING]):
                self._weigh(cell, below)

    def _weigh(self, cell: str, below: list[str]) -> None:
        kinds = list(map(self._kind, below[:_ENOUGH_CELLS]))
        usual, own = Counter(kinds).most_common(1)[0][0], self._kind(cell)
        if usual == own == "number":
            numbers = [each for each, kind in zip(below, kinds, strict=False) if kind == "number"]
            first, *others = (float(self._notation.plain(each)) for each in (cell, *numbers))
            self.numbers.append(_Numbers(first, others))
        elif usual == own and usual not in ("code", "word"):
            self.values_above_values += 1
        elif cell in below:
            self.labels_that_recur += 1
        elif usual not in ("code", "word") or (usual == "code" and own == "word" and "word" not in kinds):
            self.words_above_values += 1
        elif 5 * sum(count == 1 for count in Counter(below).values()) < len(below):  # a new label would be rare
            self.labels_seen_once += 1


def _kind(notation: Notation, cell: str) -> str:
    if notation.fits(cell):
        return "number"
    if looks_like_a_date(cell):
        return "date"
    if NUMBER_LIKE.fullmatch(cell):
        return "amount"
    return "truth" if cell.lower() in TRUTHS else "code" if re.search(r"\d", cell) else "word"


def is_header(first: list[str], body: list[list[str]], notation: Notation) -> bool | None:
    """Return None if it could be either."""
    if not body:
        return not any(map(notation.fits, first))
    if first in body:  # the header comes again where files were joined, and then its words give it away
        body = [row for row in body if row != first]
        return bool(body) and _Evidence(first, body, notation).words_above_values > 0
    seen = _Evidence(first, body, notation)
    like_data = seen.values_above_values + seen.labels_that_recur
    numbers_are_names = _are_names(seen.numbers)
    if seen.words_above_values:
        if like_data + len(seen.numbers) * (not numbers_are_names) <= seen.words_above_values + seen.labels_seen_once:
            return True
        return False if like_data else None
    if like_data:
        return None if seen.labels_seen_once > like_data and not seen.numbers else False
    if not seen.numbers or numbers_are_names or (first[0] == "" and first[1:] == _counted(len(first) - 1)):
        return True
    return None if first == _counted(len(first)) else _are_odd_numbers_names(seen, len(body))


def _are_odd_numbers_names(seen: _Evidence, rows: int) -> bool | None:
    """Judge a first row whose numbers follow no rule, and that has no word that recurs."""
    firsts = [each.first for each in seen.numbers]
    if len(set(firsts)) < len(firsts) or rows < _FEWEST_TO_JUDGE:
        return False
    if not seen.labels_seen_once:
        are_far_out = 2 * sum(each.is_far_out() for each in seen.numbers) > len(firsts)
        return None if are_far_out or (len(firsts) > 2 and firsts == list(range(1, len(firsts) + 1))) else False
    if 2 * sum(each.is_out_of_place() for each in seen.numbers) > len(firsts) or all(map(_is_year, firsts)):
        return True
    if all(map(float.is_integer, firsts)) and firsts == sorted(firsts):  # or its label is a rare one
        return True if firsts[:2] == [0, 1] or (len(firsts) > 2 and _count_evenly(firsts)) else None
    return False


def _counted(count: int) -> list[str]:
    """Return the names that pandas gives to the columns of an array."""
    return list(map(str, range(count)))


def _are_names(columns: list[_Numbers]) -> bool:
    """Numbers are names if they count up evenly, or are years, and those below do not."""
    firsts = [column.first for column in columns]
    if not firsts or len(set(firsts)) < len(firsts):
        return False
    out_of_place = 2 * sum(column.is_out_of_place() for column in columns) >= len(columns)
    if len(firsts) > 1 and all(map(_is_year, firsts)) and firsts in (sorted(firsts), sorted(firsts, reverse=True)):
        return out_of_place or (_count_evenly(firsts) and abs(firsts[1] - firsts[0]) == 1)
    if not _count_evenly(firsts) or (len(firsts) < 3 and firsts != [0, 1][: len(firsts)]):
        return False
    rows_below = list(zip(*(column.below for column in columns), strict=False))
    if len(firsts) < 3:
        return out_of_place and len(firsts) == 2
    return (out_of_place or len(firsts) > 3 or firsts == [0, 1, 2]) and not any(map(_count_evenly, rows_below[:3]))


def _is_year(number: float) -> bool:
    return number.is_integer() and _FIRST_YEAR <= number <= _LAST_YEAR


def _count_evenly(numbers: list[float] | tuple[float, ...]) -> bool:
    steps = [after - before for before, after in pairwise(numbers)]
    return all(step and math.isclose(step, steps[0], rel_tol=0.01) for step in steps)
