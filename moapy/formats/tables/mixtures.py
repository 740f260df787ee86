"""Columns that have text among their numbers or dates, which is more often a slip than a label."""

import re
from collections.abc import Iterable

from moapy.core.errors import shorten
from moapy.formats.tables.dates import PERHAPS_A_DATE, looks_like_a_date
from moapy.formats.tables.numbers import NUMBER_LIKE
from moapy.formats.tables.survey import Survey

AS_LABELS = "\0"
"""In advice, the place of the -n option that would settle all the file's columns."""
_ENOUGH_TEXTS = 5000
_MOST_NUMBERS_FOR_A_WORD = 20


class Ambiguous(ValueError):
    """A column that cannot be read without guessing."""

    def __init__(self, cause: str, advice: str) -> None:
        self.cause, self.advice = cause, advice


class Mixture:
    def __init__(self, survey: Survey, counts: dict[str, int]) -> None:
        self._survey, self._counts = survey, counts
        self._texts = sorted(counts)[:: len(counts) // _ENOUGH_TEXTS + 1]
        self._numbers = {text for text in self._texts if survey.notation.fits(text) or NUMBER_LIKE.fullmatch(text)}
        self._words = [text for text in self._texts if text not in self._numbers]

    def are_codes(self) -> bool:
        """Say whether it has digits alone in some cells, and digits with letters in others."""
        with_digits = sum(bool(re.search(r"\d", word)) for word in self._words)
        return with_digits > 1 and 2 * with_digits > len(self._words) and all(map(str.isdecimal, self._numbers))

    def refuse_stray_among_dates(self) -> None:
        survey = self._survey
        began_in_the_given_pattern = survey.date_spellings == [survey.spelling.date_pattern]
        are_dates = self._are_most_cells(filter(looks_like_a_date, self._texts))
        if began_in_the_given_pattern or (are_dates and not all(map(PERHAPS_A_DATE.fullmatch, self._texts))):
            form = f" in {survey.date_spellings[0]}" if survey.date_spellings else ""
            advice = f"mend that, give -p PATTERN, or read it as labels with {AS_LABELS}"
            raise Ambiguous(f"has dates, but {survey.not_a_date} is not one{form}", advice)

    def refuse_stray_among_numbers(self, *, numbers_wanted: bool) -> None:
        stray, numbers = self._survey.not_a_number, self._numbers
        are_numbers = self._are_most_cells(numbers) or len(numbers) > _MOST_NUMBERS_FOR_A_WORD * len(self._words)
        if stray and (are_numbers or (numbers and numbers_wanted)):
            mark = " with a decimal comma" if self._survey.notation.decimal == "," and "." in stray.text else ""
            as_missing = f"say that it is a missing value with -m ({shorten(stray.text)}), "
            advice = f"mend that, {'' if re.search('[1-9]', stray.text) else as_missing}or read it as labels with "
            raise Ambiguous(f"holds numbers{mark}, but {stray} is none", advice + AS_LABELS)

    def _are_most_cells(self, texts: Iterable[str]) -> bool:
        return 2 * sum(map(self._counts.__getitem__, texts)) > sum(map(self._counts.__getitem__, self._texts))
