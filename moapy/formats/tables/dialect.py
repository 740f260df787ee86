"""What parts and quotes the cells of a CSV file, judged from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from moapy.formats.tables.dates import looks_like_a_date
from moapy.formats.text import decode, encode

SPACES = " "
"""As a separator, it stands for any run of spaces and tabs."""
_MARKS = "\t;|,"  # the comma last: it also stands inside numbers
_NUMBER = re.compile(r"[-+]?([.,]?\d+([.,]\d+)*\.?)(e[-+]?\d+)?|\?|NA|nan", re.IGNORECASE)
_ESCAPED_QUOTE = re.compile(rb'\\"[^\s,;|"]')  # a path may end in a backslash, but no text follows that
_SURE_ROWS = 200


class Row(NamedTuple):
    lines_above: int
    cells: list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    has_backslashes: bool = False
    """Whether one stands before a quote in the text. Weka, which uses single quotes, always writes so."""

    @property
    def escape(self) -> str | None:
        return "\\" if self.has_backslashes or self.quote == "'" else None

    @cached_property
    def inside_quotes(self) -> bytes:
        """Return an expression for the text between two quotes."""
        quote, escaped = self.quote, r"|\\[\s\S]" if self.escape else ""
        plain = rf"[^{quote}\\]*" if self.escape else f"[^{quote}]*"
        return encode(f"{plain}(?:(?:{quote}{quote}{escaped}){plain})*")

    @cached_property
    def cell_ends(self) -> bytes:
        """Return the bytes that stand before and after a cell, for a set in an expression."""
        return rb"\r\n" + (rb" \t" if self.separator == SPACES else encode(self.separator))

    def without_padding(self, lines: bytes) -> bytes:
        """Take out the blanks that a CSV parser would take for empty cells, or that would hide a quote from it."""
        if self.separator != SPACES and encode(f"{self.separator} {self.quote}") not in lines:
            return lines
        pieces = self._quoted_cell.split(lines) if encode(self.quote) in lines else [lines]
        outside = b"\0".join(pieces[::2])
        if self.separator == SPACES:
            outside = outside.replace(b"\t", b" ")
            while len(shorter := outside.replace(b"  ", b" ")) < len(outside):
                outside = shorter
            for line_end in (b"\n", b"\r"):
                outside = outside.replace(b" " + line_end, line_end).replace(line_end + b" ", line_end)
            outside = outside.removeprefix(b" ")
        else:
            outside = outside.replace(encode(f"{self.separator} \0"), encode(f"{self.separator}\0"))
        pieces[::2] = outside.split(b"\0")
        return b"".join(pieces)

    def rows(self, lines: bytes) -> list[Row]:
        """Return the rows that are not empty."""
        texts = map(decode, self.without_padding(lines).splitlines(keepends=True))
        reader = csv.reader(texts, delimiter=self.separator, quotechar=self.quote, escapechar=self.escape)
        rows: list[Row] = []
        lines_above = 0
        try:
            for cells in reader:
                if any(cells := list(map(str.strip, cells))):
                    rows.append(Row(lines_above, cells))
                lines_above = reader.line_num
        except csv.Error:  # a cell without end, as the wrong separator can make
            pass
        return rows

    @cached_property
    def _quoted_cell(self) -> re.Pattern[bytes]:
        quote = encode(self.quote)
        return re.compile(rb"(%b(?<![^%b ].)%b%b)" % (quote, self.cell_ends, self.inside_quotes, quote), re.DOTALL)


def find_dialect(lines: bytes, separator: str = "", quote: str = "") -> tuple[Dialect, list[Row]]:
    """Return the dialect and the rows that it gives. Whatever is given is taken as it is."""
    quote = quote or _usual_quote(lines)
    has_backslashes = bool(_ESCAPED_QUOTE.search(lines))
    marks = separator or [mark for mark in _MARKS if encode(mark) in lines] or ","
    samples = {mark: Dialect(mark, quote, has_backslashes).rows(lines) for mark in marks}
    best = max(samples, key=lambda mark: _regularity(samples[mark]))
    if not separator:
        if b" " in lines or b"\t" in lines:
            samples[SPACES] = Dialect(SPACES, quote, has_backslashes).rows(lines)
        best = next((mark for mark in samples if mark != best and _reads_better(mark, best, samples)), best)
    return Dialect(best, quote, has_backslashes), samples[best]


def usual_width(rows: list[Row]) -> int:
    return max(Counter(len(row.cells) for row in rows).items(), key=lambda pair: (pair[1], pair[0]))[0]


def _usual_quote(lines: bytes) -> str:
    def cells_in(quote: bytes) -> int:
        return len(
            re.findall(rb"%b(?<![^\s,;|].)(?:[^%b\r\n\\]|\\.)*%b(?= *[,;|\t\r\n]| +[-\d']|$)" % ((quote,) * 3), lines)
        )

    return "'" if b"'" in lines and cells_in(b"'") > cells_in(b'"') else '"'


def _regularity(rows: list[Row]) -> int:
    """Count the rows of the usual width, if the separator parts them at all."""
    width = usual_width(rows) if rows else 1
    return sum(len(row.cells) == width for row in rows) if width > 1 else 0


def _reads_better(mark: str, best: str, samples: dict[str, list[Row]]) -> bool:
    """Spaces stand in many cells, and commas in numbers, so regular rows are not proof enough for either."""
    rows, regular, to_beat = samples[mark], _regularity(samples[mark]), _regularity(samples[best])
    if 2 * regular <= len(rows) or regular < to_beat - (mark != SPACES):
        return False
    if 2 * to_beat <= len(samples[best]) and regular > to_beat:
        return True
    cells = [cell for row in rows[-_SURE_ROWS:] for cell in row.cells]
    if best == "," and any("," in cell and not _NUMBER.fullmatch(cell) for cell in cells[len(rows[0].cells) :]):
        return False
    return not to_beat or _share_of_numbers(rows) > max(_share_of_numbers(samples[best]), 0.5)


def _share_of_numbers(rows: list[Row]) -> float:
    cells = [cell for row in rows[-_SURE_ROWS:] for cell in row.cells[:_SURE_ROWS]]
    return sum(bool(_NUMBER.fullmatch(cell)) or looks_like_a_date(cell) for cell in cells) / len(cells)
