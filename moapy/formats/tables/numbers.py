"""Numbers as spreadsheets write them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"})
NUMBER_LIKE = r"^[-−+(]?[$€£]?\s?[-−+]?[.,]?\d[\d.,'’ \x{a0}\x{202f}]*[%)€$£-]?$"
"""What a person would read as a number, whether or not we can."""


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

    def fits(self, cell: str) -> bool:
        return re.match(self._pattern, cell) is not None

    def numbers(self, cells: pa.Array) -> pa.Array:
        """Return the cells as floats, with null for each that is not a number."""
        if self.decimal == ".":
            with suppress(pa.ArrowInvalid):
                return cells.cast(pa.float64())
        cells = pc.if_else(pc.match_substring_regex(cells, self._pattern), cells, None)
        return pc.replace_substring(pc.replace_substring(cells, self._group, ""), self.decimal, ".").cast(pa.float64())
