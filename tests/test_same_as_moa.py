"""`scripts/record_moa.py` recorded these curves from MOA."""

import json
from pathlib import Path

import pytest

import moapy
from moapy.bridge.comparison import compare_curves

FOLDER = Path(__file__).parent / "moa"


def lines_of(pattern):
    return [line for file in sorted(FOLDER.glob(pattern)) for line in file.read_text().splitlines()]


RECORDED = {case["task"]: case["curve"] for case in map(json.loads, lines_of("*.jsonl"))}


@pytest.mark.parametrize("task", lines_of("*.txt"))
def test_curve_equals_moas(task, monkeypatch):
    monkeypatch.chdir(moapy.sample_path("segment").parent)
    ours, theirs = moapy.run(task), moapy.Curve.from_csv(RECORDED[task])
    comparison = compare_curves(ours, theirs)
    assert comparison.verdict == "equal", comparison.detail
    assert len(ours) == len(theirs)
