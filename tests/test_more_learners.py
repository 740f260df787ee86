"""What the laws and MOA's recorded curves leave unsaid about neighbours, linear models and changing ensembles."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import moapy
from moapy.learners.lazy.knn import KNearestNeighbours
from moapy.tasks.monitor import Monitor
from tests.helpers import ACCURACY, mixed_rows, results


class Watching(Monitor):
    preview_points = 500


def test_neighbours_are_those_of_a_plain_search_as_the_ranges_move():
    header, block = mixed_rows(400, classes=0)
    model, votes, nominal = KNearestNeighbours(neighbours=5, width=30).build(header, 1), np.empty(1), 2
    for row, (x, y) in enumerate(zip(block.inputs, block.targets, strict=True)):
        model.test_then_train(x, y, 1.0, votes)
        if row >= 30:
            kept = block[row - 30 : row]
            gaps = (kept.inputs - x) / np.ptp(kept.inputs, axis=0)
            gaps[:, nominal] = gaps[:, nominal] != 0
            assert votes[0] == pytest.approx(kept.targets[np.argsort((gaps**2).sum(axis=1))[:5]].mean())


def test_columns_grow_with_the_ensemble_whoever_watches():
    task = "EvaluatePrequential -l (meta.LearnNSE -p 100) -s SEAGenerator -i 1050 -f 350"
    curve = moapy.run(f"{task} -d alone.csv")
    assert curve.names[-1] == "member weight 10"
    assert_array_equal(np.isnan(curve["member weight 7"]), [True, False, False])
    np.testing.assert_equal(results(moapy.run(f"{task} -d watched.csv", monitor=Watching())), results(curve))
    for dump in ("alone.csv", "watched.csv"):
        assert [line.count(",") - 9 for line in Path(dump).read_text().splitlines()] == [10] * 4


@pytest.mark.parametrize("options", ["-b 0", "-b 1 -e 2", "-t 1"])
def test_a_weighted_majority_never_runs_out_of_members(options):
    curve = moapy.run(f"EvaluatePrequential -l (DynamicWeightedMajority -p 20 {options}) -s SEAGenerator -i 5000 -f 20")
    assert curve["members size"].min() >= 1
    assert curve[ACCURACY][-1] > 70


def test_a_linear_model_that_diverges_is_not_scored_as_if_it_had_abstained():
    curve = moapy.run("EvaluatePrequentialRegression -l (SGD -o SQUAREDLOSS -r 9) -s FriedmanGenerator -i 5000")
    assert not np.isfinite(curve["mean absolute error"][-1])
