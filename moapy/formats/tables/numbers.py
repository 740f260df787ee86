"""Numbers as spreadsheets write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"})
NUMBER_LIKE = r"^[-−+(]?[$€£]?\s?[-−+]?[.,]?\d[\d.,'’ \x{a0}\x{202f}]*[%)€$£-]?$"
"""What a person would read as a number, whether or not we can."""
_PROBE = 20


@dataclass(frozen=True)
class Notation:
    decimal: str
    grouped: bool
    """Whether the other mark may part thousands."""

    @cached_property
    def _group(self) -> str:
        return "," if self.decimal == "." else "."

    @cached_property
    def _pattern(self) -> str:
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{self._group}]\d{{3}})+)" if self.grouped else r"\d+"
        return rf"(?i)^[-+]?(?:(?:{whole}(?:[{self.decimal}]\d*)?|[{self.decimal}]\d+)(?:e[-+]?\d+)?|inf|infinity)$"

    @cached_property
    def fits(self) -> Callable[[str], bool]:
        match = re.compile(self._pattern).match
        return lambda cell: match(cell) is not None

    def numbers(self, cells: pa.Array) -> pa.Array:
        """Return the cells as floats, with null for each that is not a number."""
        if self.decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
            with suppress(pa.ArrowInvalid):
                self._with_points(cells[:_PROBE]).cast(pa.float64())  # a cast that fails is slow for each cell
                return self._with_points(cells).cast(pa.float64())
        coded = cells.dictionary_encode()  # text repeats
        texts = pc.if_else(pc.match_substring_regex(coded.dictionary, self._pattern), coded.dictionary, None)
        return self._with_points(pc.replace_substring(texts, self._group, "")).cast(pa.float64()).take(coded.indices)

    def _with_points(self, cells: pa.Array) -> pa.Array:
        return cells if self.decimal == "." else pc.replace_substring(cells, self.decimal, ".")
