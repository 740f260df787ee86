"""The curves in what MOA prints, or appends to a dump file."""

import csv
import math
import re

import numpy as np

from moapy.evaluation.curve import Curve


def is_header(line: str) -> bool:
    return any(cell.strip('" \r\n').endswith("evaluation instances") for cell in line.split(",")[:5]) and "," in line


class CurveLines:
    """Takes lines as they come. Each header starts a new curve, and remarks among the rows are passed over."""

    def __init__(self) -> None:
        self.curves: list[Curve] = []
        self._text_columns = False

    def add(self, lines: list[str]) -> None:
        rows: list[list[float]] = []
        for line in lines:
            if is_header(line):
                self._flush(rows)
                names = next(csv.reader([line]))
                first = next(i for i, name in enumerate(names) if name.endswith("evaluation instances"))
                self.curves.append(Curve(names[first:]))
                self._text_columns = first > 0
            elif self.curves and "," in line:
                rows += self._row(line.split(","))
        self._flush(rows)

    def _row(self, cells: list[str]) -> list[list[float]]:
        width = len(self.curves[-1].names)
        cells = cells[-width:] if self._text_columns else cells[:width]  # MOA does not quote commas in that text
        try:
            return [
                [math.nan if cell.strip() in ("?", "") else float(cell) for cell in cells]
                + [math.nan] * (width - len(cells))
            ]
        except ValueError:
            return []

    def _flush(self, rows: list[list[float]]) -> None:
        if rows:
            self.curves[-1].extend(self.curves[-1].names, np.array(rows))
            rows.clear()


def read_curves(text: str) -> list[Curve]:
    lines = CurveLines()
    lines.add(text.splitlines())
    return lines.curves


def read_listing(text: str) -> Curve:
    """Return, as one row, the lines such as `name = 1,000.5` that come before any description of a model."""
    cells = dict(re.findall(r"^(.+) = (-?[\d,.eE+-]+|NaN)\r?$", text.partition("Model description")[0], re.MULTILINE))
    curve = Curve()
    if cells:
        curve.extend(list(cells), np.array([[float(cell.replace(",", "")) for cell in cells.values()]]))
    return curve
