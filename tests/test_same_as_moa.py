"""`scripts/record_moa.py` recorded these curves from MOA."""

import json
from pathlib import Path

import pytest

import moapy
from moapy.bridge.comparison import compare_curves

FOLDER = Path(__file__).parent / "moa"
RECORDED = {case["task"]: case["curve"] for case in map(json.loads, (FOLDER / "curves.jsonl").read_text().splitlines())}


@pytest.mark.parametrize("task", (FOLDER / "tasks.txt").read_text().splitlines())
def test_curve_equals_moas(task, monkeypatch):
    monkeypatch.chdir(moapy.sample_path("segment").parent)
    ours, theirs = moapy.run(task), moapy.Curve.from_csv(RECORDED[task])
    comparison = compare_curves(ours, theirs)
    assert comparison.verdict == "equal", comparison.detail
    assert len(ours) == len(theirs)
