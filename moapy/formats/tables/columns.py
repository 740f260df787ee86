"""Deciding, from its survey, how a column is read."""

import math
import re
import unicodedata
from enum import Enum, auto

import pyarrow as pa

from moapy.core.errors import shorten
from moapy.core.header import Attribute
from moapy.formats.arrow import is_date
from moapy.formats.labels import TRUTH_LABELS, TRUTHS, composed, whole_number
from moapy.formats.tables.dates import ISO, TIME_OF_DAY, day_or_month_first
from moapy.formats.tables.missing import MISSING_WORDS, is_one_of_the_labels
from moapy.formats.tables.mixtures import AS_LABELS, Ambiguous, Mixture
from moapy.formats.tables.readings import Codes, Quantities, Reading
from moapy.formats.tables.survey import MOST_LABELS, Survey

_MOST_NUMBERED_CLASSES = 20
_FEWEST_TO_SHOW_REPEATS = 20
_PAIRS_FOR_ONE_ALIKE = 1000
_MOST_LABELS_THAT_MUST_AGREE = 20  # among many, such as surnames, two may well look alike


class Use(Enum):
    INPUT = auto()
    TARGET = auto()
    """Of a task that may want classes or numbers."""
    CLASSES = auto()
    NUMBERS = auto()
    DATES = auto()
    LABELS = auto()

    @property
    def needs_text(self) -> bool:
        return self in (Use.TARGET, Use.CLASSES, Use.LABELS)


def reading_of(name: str, survey: Survey, use: Use) -> Reading:
    return _Column(name, survey, use).reading()


class _Column:
    def __init__(self, name: str, survey: Survey, use: Use) -> None:
        self.name, self.survey, self.use, self.notation = name, survey, use, survey.notation
        self.typed = survey.spelling.typed
        self.counts = survey.counts.by_text()
        self.missing_words = [] if self.typed else [word for word in MISSING_WORDS if word in self.counts]
        self.texts = [text for text in self.counts if text not in self.missing_words]

    def reading(self) -> Reading:
        survey = self.survey
        if self.use is Use.LABELS:
            return self.labels()
        if (survey.own_type is not None and is_date(survey.own_type)) or (self.use is Use.DATES and survey.is_empty):
            return Quantities(Attribute(self.name, "date"))
        if survey.date_spellings and not survey.not_a_date:
            return self.dates()
        if self.texts and survey.own_type in (None, pa.bool_()) and all(text.lower() in TRUTHS for text in self.texts):
            return self.truths()
        if not survey.not_a_number:
            return self.numbers()
        return self.text()

    def text(self) -> Reading:
        has_too_many = self.use is Use.INPUT and self.survey.counts.overflowed
        is_identifier = self.is_identifier()
        if not self.typed:
            mixture = Mixture(self.survey, {text: self.counts[text] for text in self.texts})
            mixture.refuse_stray_among_dates()
            if not (self.use is Use.INPUT and (is_identifier or has_too_many) and mixture.are_codes()):
                mixture.refuse_stray_among_numbers(numbers_wanted=self.use is Use.NUMBERS)
        if has_too_many:
            return Reading(Attribute(self.name, "string"), f"more than {MOST_LABELS:,} different values")
        if is_identifier:
            return Reading(Attribute(self.name, "string"), "an identifier or free text: its cells hardly repeat")
        reading = self.labels()
        if not self.typed and (pair := self.lookalikes()):
            if self.use is not Use.INPUT or len(self.texts) <= _MOST_LABELS_THAT_MUST_AGREE:
                raise Ambiguous(f"has both {pair}", f"spell them alike, or keep them apart with {AS_LABELS}")
            reading.remark = f"{pair} in '{shorten(self.name)}' as two labels"
        return reading

    def dates(self) -> Reading:
        spellings = self.survey.date_spellings
        if either := day_or_month_first(spellings):
            cause = f"has dates such as '{shorten(self.survey.first)}' that read either way"
            raise Ambiguous(cause, f"give -p ({either[0]}) or -p ({either[1]})")
        is_plain = spellings[0] in (ISO, TIME_OF_DAY, self.survey.spelling.date_pattern)
        remark = "" if is_plain else f"dates in '{shorten(self.name)}' as {spellings[0]}"
        return Quantities(Attribute(self.name, "date", date_pattern=spellings[0]), remark)

    def truths(self) -> Reading:
        codes = {text: TRUTHS.get(text.lower(), math.nan) for text in self.counts}
        if self.use in (Use.TARGET, Use.CLASSES):
            return Codes(Attribute(self.name, "nominal", TRUTH_LABELS, label_type="bool"), codes)
        return Codes(Attribute(self.name), codes)

    def numbers(self) -> Reading:
        survey, unit = self.survey, self.notation.unit
        as_numbers = Quantities(
            Attribute(self.name), unit and f"'{shorten(self.name)}' without its {unit}", self.notation
        )
        if self.use is Use.INPUT and self.texts:  # they were counted, for they have more digits than a float
            are_codes = all(map(str.isdecimal, self.texts)) and not (self.is_identifier() or survey.counts.overflowed)
            return self.labels() if are_codes else as_numbers
        if self.use not in (Use.TARGET, Use.CLASSES) or survey.is_empty:
            return as_numbers
        fraction = next((text for text in self.texts if not whole_number(self.notation.plain(text))), None)
        if self.use is Use.CLASSES and (fraction or self.is_identifier() or survey.counts.overflowed):
            cause = f"holds numbers such as {shorten(fraction)}" if fraction else "holds numbers that hardly repeat"
            advice = "predict them with EvaluatePrequentialRegression, choose another target with -c"
            raise Ambiguous(
                f"is the target of a classifier, and {cause}", f"{advice}, or read it as labels with {AS_LABELS}"
            )
        if fraction:
            return as_numbers
        classes = {text: whole_number(self.notation.plain(text)) or text for text in self.texts}
        if self.use is Use.TARGET and len(set(classes.values())) > _MOST_NUMBERED_CLASSES:
            return as_numbers
        return self.coded(classes)

    def labels(self) -> Reading:
        if self.survey.counts.overflowed:
            raise Ambiguous(f"has more than {MOST_LABELS:,} different values", "that is the limit for labels")
        label_of = {text: text if self.use is Use.LABELS else composed(text) for text in self.texts}
        if not self.survey.not_a_number or not self.missing_words:
            return self.coded(label_of)
        kept = [word for word in self.missing_words if self.use is Use.LABELS or is_one_of_the_labels(word, self.texts)]
        reading = self.coded(label_of | {word: word for word in kept})
        if self.use is not Use.LABELS:
            word, name = (kept or self.missing_words)[0], shorten(self.name)
            meaning = f"a label (-m {word} makes it missing)" if kept else "missing (-n makes it a label)"
            reading.remark = f"{word} in '{name}' as {meaning}"
        return reading

    def coded(self, label_of: dict[str, str]) -> Reading:
        """Numbers are sorted by value, and words by their letters."""
        labels, label_type = sorted(set(label_of.values())), "str"
        if labels and not self.survey.not_a_number and all(map(self.notation.fits, labels)):
            labels.sort(key=lambda label: float(self.notation.plain(label)))
            label_type = _number_type(labels)
        attribute = Attribute(self.name, "nominal", tuple(labels), label_type=label_type)
        index_of = {text: attribute.label_indices[label] for text, label in label_of.items()}
        return Codes(attribute, {text: index_of.get(text, math.nan) for text in self.counts})

    def is_identifier(self) -> bool:
        """The share of pairs of rows that are alike does not grow with their number, as that of repeats does."""
        counts = [self.counts[text] for text in self.texts]
        cells = sum(counts)
        if cells < _FEWEST_TO_SHOW_REPEATS:  # any few labels may all differ, so only codes are known for what they are
            are_codes = cells > 1 and all(re.search(r"\d", text) for text in self.texts)
            return self.use is Use.INPUT and are_codes and len(counts) == cells
        alike = sum(count * (count - 1) for count in counts)
        return 2 * len(counts) > cells and _PAIRS_FOR_ONE_ALIKE * alike < cells * (cells - 1)

    def lookalikes(self) -> str:
        seen: dict[str, str] = {}
        for label in sorted(map(composed, self.texts)):
            folded = unicodedata.normalize("NFKC", label).casefold().strip()
            if (other := seen.setdefault(folded.removesuffix("."), label)) != label:
                return f"'{shorten(other)}' and '{shorten(label)}'"
        return ""


def _number_type(labels: list[str]) -> str:
    """Return the type that Python can have these labels in, and still tell them apart."""
    if all(re.fullmatch(r"0|-?[1-9]\d{0,17}", label) for label in labels):
        return "int"
    are_floats = all(re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", label) for label in labels)
    return "float" if are_floats and len(set(map(float, labels))) == len(labels) else "str"
