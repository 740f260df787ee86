"""`scripts/record_moa.py` recorded these curves from MOA."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import moapy
from moapy.bridge.comparison import compare_curves

FOLDER = Path(__file__).parent / "moa"


def lines_of(pattern):
    return [line for file in sorted(FOLDER.glob(pattern)) for line in file.read_text().splitlines()]


RECORDED = {case["task"]: case["curve"] for case in map(json.loads, lines_of("*.jsonl"))}


def allow_for_repaired_scores(task, ours, theirs):
    """Correct MOA's scores where they are false, or leave them out: tests/test_scores.py checks those."""

    def leave_out(columns, rows):
        for name in filter(re.compile(columns).search, theirs.names):
            ours[name][rows(name)] = theirs[name][rows(name)] = np.nan

    counts = theirs.values[:, 0]
    if "AbruptChangeGenerator" in task:
        leave_out("true changes|delay|warnings", lambda _: counts > 0)
    if "missing predictions skipped" in ours.names and ours["missing predictions skipped"][0] and "Basic" not in task:
        predicted = np.where(counts <= 1000, 1 - 1 / counts, 1)  # the first row has no prediction
        theirs["mean absolute error"][:] /= predicted
        theirs["root mean squared error"][:] /= np.sqrt(predicted)
        leave_out("relative|determination", lambda _: counts < 2000)


@pytest.mark.parametrize("task", lines_of("*.txt"))
def test_curve_equals_moas(task, monkeypatch):
    monkeypatch.chdir(moapy.sample_path("segment").parent)
    ours, theirs = moapy.run(task), moapy.Curve.from_csv(RECORDED[task])
    assert len(ours) == len(theirs)
    allow_for_repaired_scores(task, ours, theirs)
    comparison = compare_curves(ours, theirs)
    assert comparison.verdict == "equal", comparison.detail
