"""What a report is made of. All its text is plain, and each format escapes it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from moapy.core.arrays import Floats

NO_RESULT = "–"
PICTURE_DPI = 220


@dataclass(frozen=True)
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """So many come first. The others hold numbers."""
    best: Sequence[tuple[int, int]] = ()
    """The row and column of each cell that stands out."""


class Line(NamedTuple):
    name: str
    style: int
    x: Floats
    y: Floats
    spread: Floats | None = None
    """How far a band reaches on either side."""
    detections: Floats | None = None
    drifts: Sequence[tuple[int, int]] = ()
    """The centre and the width of each true one."""


@dataclass(frozen=True)
class Lines:
    """Panels side by side, by their titles. With `ticks`, x counts those from 0."""

    panels: Mapping[str, Sequence[Line]]
    y_label: str
    x_label: str = "instances"
    ticks: Sequence[str] = ()
    log: bool = False
    same_scale: bool = False


@dataclass(frozen=True)
class HeatMaps:
    """Each panel has a row for each of `y_ticks`. If `signed`, 0 is white and the two signs have two colours."""

    panels: Mapping[str, Floats]
    x_label: str
    x_ticks: Sequence[str]
    y_label: str
    y_ticks: Sequence[str]
    lower_is_better: bool = False
    signed: bool = False


@dataclass(frozen=True)
class RankDiagram:
    """Methods whose mean ranks are within the critical difference are joined by a bar."""

    mean_ranks: Mapping[str, float]
    critical_difference: float


Chart = Lines | HeatMaps | RankDiagram


@dataclass(frozen=True)
class Figure:
    file_name: str
    caption: str
    chart: Chart


Block = str | Table | Figure


@dataclass(frozen=True)
class Report:
    """`main` is what the command prints."""

    title: str
    sections: Mapping[str, Sequence[Block]]
    main: Sequence[Block] = field(default_factory=list)


def decimals_for(size: float) -> int:
    """Return how many decimals give a number of this size four digits."""
    return min(max(3 - math.floor(math.log10(abs(size))), 0), 12) if math.isfinite(size) and size else 2


def number_text(value: float, decimals: int | None = None, spread: float = math.nan, sign: str = "") -> str:
    if not math.isfinite(value):
        return NO_RESULT
    style = ".3e" if abs(value) >= 1e12 else f".{decimals_for(value) if decimals is None else decimals}f"
    return f"{value:{sign}z{style}}" + f" ± {spread:{style}}" * math.isfinite(spread)


def p_text(p: float) -> str:
    return NO_RESULT if math.isnan(p) else "< 0.0001" if p < 0.0001 else f"{p:.4f}"
