"""Comparing a result of moapy's with MOA's."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from moapy.bridge.inputs import for_moa
from moapy.evaluation.curve import Curve
from moapy.formats.arff.table import Table

_RESOURCE = re.compile("time|speed|RAM-Hours|byte", re.IGNORECASE)
_UNDEFINED_IN_MOA = re.compile("F1 Score|Precision|Recall")
_SCORE = re.compile(r"^(?!\[err|.*model ).*(correct|error|AUC|instances$)")


@dataclass(frozen=True)
class Comparison:
    """Close means that accuracy is within a percentage point in every row, and errors within 2%."""

    verdict: Literal["equal", "close", "different"]
    detail: str


def compare_curves(ours: Curve, theirs: Curve) -> Comparison:
    """Time and memory are left out. So is what MOA does not give: a row for the last instance, or a class's F1."""
    if not len(theirs):
        return Comparison("different", "MOA printed no row, so nothing could be compared: is -f larger than -i?")
    if ours.names[: len(theirs.names)] != theirs.names:
        return Comparison("different", f"the columns differ; MOA has: {', '.join(theirs.names)}")
    if len(ours) - len(theirs) not in (0, 1):
        return Comparison("different", f"moapy has {len(ours)} rows, MOA has {len(theirs)}")
    names = [name for name in theirs.names if not _RESOURCE.search(name)]
    mine, moas = (np.column_stack([curve[name][: len(theirs)] for name in names]) for curve in (ours, theirs))
    undefined = np.isnan(moas) & [bool(_UNDEFINED_IN_MOA.search(name)) for name in names]
    mine[undefined] = np.nan
    unequal = np.argwhere(~np.isclose(mine, moas, rtol=1e-9, atol=1e-9, equal_nan=True))
    if not len(unequal):
        extra = "; moapy adds a row for the last instance" if len(ours) > len(theirs) else ""
        return Comparison("equal", f"{len(theirs)} rows of {len(names)} columns, time and memory aside{extra}")
    close = all(
        np.allclose(mine[:, i], moas[:, i], *_tolerances(name), equal_nan=True)
        for i, name in enumerate(names)
        if _SCORE.match(name)
    )
    row, column = unequal[0]
    where = f"at {moas[row, 0]:.0f} instances, {names[column]}"
    values = f"{mine[row, column]} in moapy and {moas[row, column]} in MOA"
    return Comparison("close" if close else "different", f"the first difference: {where} is {values}")


def _tolerances(name: str) -> tuple[float, float]:
    return (0.0, 1.0) if "percent" in name else (0.02, 0.0) if re.search("error|AUC", name) else (1e-9, 0.0)


def compare_tables(ours: Table, theirs: Table) -> Comparison:
    """MOA is given no strings, and dates as numbers."""
    kept = [i for i, attribute in enumerate(ours.attributes) if attribute.kind != "string"]
    ours = replace(ours, attributes=tuple(for_moa(ours.attributes[i]) for i in kept), values=ours.values[:, kept])
    if ours.attributes != theirs.attributes:
        return Comparison("different", "the attributes differ")
    if len(ours.values) != len(theirs.values):
        return Comparison("different", f"moapy wrote {len(ours.values)} rows, MOA wrote {len(theirs.values)}")
    unequal = np.argwhere(~np.isclose(ours.values, theirs.values, rtol=0.0, atol=0.0, equal_nan=True))
    if not len(unequal):
        return Comparison("equal", f"{len(ours.values)} rows of {len(ours.attributes)} attributes")
    row, column = unequal[0]
    values = f"{ours.values[row, column]} in moapy and {theirs.values[row, column]} in MOA"
    verdict: Literal["close", "different"] = "different"
    if np.allclose(ours.values, theirs.values, rtol=1e-12, equal_nan=True):
        verdict = "close"
    return Comparison(verdict, f"the first difference: in row {row + 1}, {ours.attributes[column].name} is {values}")
