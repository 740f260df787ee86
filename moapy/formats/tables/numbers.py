"""Numbers as spreadsheets write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from moapy.formats.arrow import NO_TEXT

NUMBER_LIKE = re.compile(
    r"(?!(\d{1,3}\.){3}\d{1,3}$)"  # a network address
    r"[-−+(]?[$€£]?\s?[-−+]?[.,]?\d[\d.,'’\s]*[%)€$£-]?"
)
"""What a person would read as a number, whether or not we can."""
UNITS = "%$€£¥₹"
_UNIT = re.compile(rf"[-−+]?([{UNITS}])\s?[-−+]?[\d.,][\d.,'’\s]*|[-−+]?[\d.,][\d.,'’\s]*([{UNITS}])")
_SPACERS = "'’ \xa0\u202f"
_PROBE = 20


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    grouped: bool = False
    """Whether the other mark may part thousands. A space or an apostrophe always may."""
    unit: str = ""
    """A sign of currency or percent that stands at each number."""

    @cached_property
    def _group(self) -> str:
        return "," if self.decimal == "." else "."

    @cached_property
    def _pattern(self) -> str:
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{_SPACERS}{self._group * self.grouped}]\d{{3}})+)"
        digits, sign = rf"(?:{whole}(?:[{self.decimal}]\d*)?|[{self.decimal}]\d+)", "[-−+]?"
        if self.unit:
            unit, space = f"[{self.unit}]", "[ \xa0\u202f]?"
            return f"^(?:(?:{sign}{unit}{space}|{unit}{space}{sign}){digits}|{sign}{digits}{space}{unit})$"
        return rf"(?i)^{sign}(?:{digits}(?:e{sign}\d+)?|inf|infinity|nan)$"

    def for_cells_like(self, cell: str) -> "Notation":
        unit = _UNIT.fullmatch(cell)
        return replace(self, unit=unit[1] or unit[2]) if unit else self

    @cached_property
    def fits(self) -> Callable[[str], bool]:
        match = re.compile(self._pattern, re.ASCII).match
        return lambda cell: match(cell) is not None

    def plain(self, number: str) -> str:
        """Return the number as Python writes it."""
        return re.sub(self._ornaments, "", number).replace(self.decimal, ".").replace("−", "-")

    @cached_property
    def _ornaments(self) -> str:
        return f"[{_SPACERS}{self._group}{self.unit}]"

    def numbers(self, cells: pa.Array) -> pa.Array:
        """Return the cells as floats, with null for each that is not a number."""
        if not self.unit and (self.decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py()):
            with suppress(pa.ArrowInvalid):
                self._with_points(cells[:_PROBE]).cast(pa.float64())  # a cast that fails is slow for each cell
                return self._with_points(cells).cast(pa.float64())
        coded = cells.dictionary_encode()  # text repeats
        texts = pc.if_else(pc.match_substring_regex(coded.dictionary, self._pattern), coded.dictionary, NO_TEXT)
        texts = pc.replace_substring(pc.replace_substring_regex(texts, self._ornaments, ""), "−", "-")
        return self._with_points(texts).cast(pa.float64()).take(coded.indices)

    def _with_points(self, cells: pa.Array) -> pa.Array:
        return cells if self.decimal == "." else pc.replace_substring(cells, self.decimal, ".")
