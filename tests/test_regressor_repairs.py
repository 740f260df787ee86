"""Data on which MOA's regressors go wrong. tests/laws/test_regressors.py has what holds for them all."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from moapy.core.header import Attribute, Header
from moapy.learners.model_file import load_model
from moapy.learners.observers.cut_points import CutPoints
from moapy.learners.observers.numeric_row import NumericRow
from moapy.learners.observers.sweep import Sweep
from moapy.learners.rules.anomalies import OddsRatioScore
from tests.regression_rows import errors_of, plane, prequential

SIZE, LEAVES = "model serialized size (bytes)", "tree size (leaves)"


def waves(rows):
    random = np.random.default_rng(3)
    inputs = random.random((rows, 2))
    return inputs, 8 * np.cos(7 * inputs[:, 0]) * np.sin(5 * inputs[:, 1]) + random.normal(0, 0.3, rows)


def test_rules_learn_again_after_their_inputs_have_moved_for_good():
    inputs, targets = plane(16_000)
    later = np.arange(16_000) >= 8000
    inputs = np.column_stack([inputs[:, 0], *[2010.0 + later] * 3])
    _, measured, _ = prequential("AMRulesRegressor", inputs, targets + 4 * later)
    assert 0 < measured["anomaly detections"][-1] < 1000
    assert errors_of("AMRulesRegressor", inputs, targets + 4 * later)[-2000:].mean() < 1


def test_an_anomaly_detector_weighs_its_rows():
    header = Header("rows", (Attribute("a"), Attribute("b")), Attribute("y"))
    screen, row = OddsRatioScore().build(header), NumericRow(header)
    for x in np.random.default_rng(0).normal(100, 1, (200, 2)):
        row.look_at(x)
        screen.admits(row, 3.0)
    row.look_at(np.array([115.0, 115.0]))
    assert not screen.admits(row, 3.0)
    assert_allclose(screen.inputs.means[:2], 100, atol=0.3)


def test_rules_expand_though_their_weight_never_lands_on_a_multiple_of_the_grace_period():
    weights = np.array([1.0] + [2.0] * 3999)
    assert prequential("AMRulesRegressor", *plane(4000), weights)[1]["rules (number)"][-1] > 1


@pytest.mark.parametrize("learner", ["SelfTrainingRegressor", "CoTrainingRegressor -o 100"])
def test_learning_from_its_own_predictions_does_not_carry_a_model_away(learner):
    inputs, targets = plane(6000)
    inputs[1000:, 0] *= np.geomspace(1, 1e6, 5000)
    hidden = np.where(np.arange(6000) < 1000, targets, np.nan)
    predictions = prequential(f"{learner} -l rules.functions.Perceptron", inputs, hidden)[0]
    assert np.abs(predictions[1000:] - targets.mean()).max() < 5 * np.ptp(targets)


def test_a_sound_linear_model_still_extrapolates():
    model = prequential("rules.functions.Perceptron", *plane(5000))[2].model
    assert model.estimate(np.array([3.0, 0.0, 0.0])) == pytest.approx(37, abs=1)


def test_a_local_drift_leaves_the_rest_of_the_tree_alone():
    inputs, targets = waves(150_000)
    corner = inputs[:, 1] < 0.15
    drifted = targets + corner * (40 + 8 * (np.arange(150_000) // 25_000 % 2))
    predictions, measured, learned = prequential("FIMTDD -e", inputs, drifted)
    errors = np.where(inputs[:, 1] > 0.5, np.abs(predictions - drifted), np.nan)
    by_period = np.nanmean(errors.reshape(-1, 2500), axis=1)
    assert by_period[10:].max() < 1.2 * by_period[9]
    assert (np.diff(measured[LEAVES]) < 0).any()
    learned.save("tree.moa")
    assert str(load_model("tree.moa")) == str(learned)


def test_a_tree_finds_a_drift_in_targets_that_are_far_from_zero():
    inputs, targets = waves(60_000)
    targets[30_000:] *= -1
    near, far = (errors_of("FIMTDD -e", inputs, targets + offset)[40_000:].mean() for offset in (0, 5000))
    assert far < 1.3 * near


def test_a_tree_splits_on_weighted_rows_as_on_repeated_ones():
    inputs, targets = waves(3000)
    weighted = prequential("FIMTDD -e -h 100000", inputs, targets + 100, np.full(3000, 4.0))[2]
    repeated = prequential("FIMTDD -e -h 100000", np.repeat(inputs, 4, axis=0), np.repeat(targets + 100, 4))[2]
    assert str(weighted).splitlines()[0] == str(repeated).splitlines()[0]


def test_a_very_heavy_row_takes_no_longer_than_another():
    inputs, targets = plane(300)
    assert errors_of("FIMTDD", inputs, targets, np.full(300, 1e12))[50:].max() < 5 * np.ptp(targets)


@pytest.mark.parametrize("options", ["", "-q -x (ADWINChangeDetector -a 1)"])
def test_new_leaves_and_new_trees_do_not_drag_a_forest_towards_zero(options):
    inputs, targets = plane(6000)
    targets = targets + 1000 + 10 * (np.arange(6000) // 1000 % 2)
    assert errors_of(f"AdaptiveRandomForestRegressor -s 4 {options}", inputs, targets)[10:].max() < np.ptp(targets)


def test_a_tree_keeps_to_its_memory_and_goes_on_growing_and_adapting():
    inputs, targets = waves(200_000)
    targets[150_000:] *= -1
    (free, unlimited, _), (held, limited, learned) = (
        prequential(f"FIMTDD -e {options}", inputs, targets) for options in ("", "-m 600000")
    )
    assert limited[SIZE].max() < 1.1 * 600_000 < unlimited[SIZE].max() / 4
    for period in (slice(140_000, 150_000), slice(190_000, None)):
        assert np.abs(held - targets)[period].mean() < 1.2 * np.abs(free - targets)[period].mean()
    learned.save("tree.moa")
    assert str(load_model("tree.moa")) == str(learned)


def test_a_tree_with_no_memory_stays_one_leaf_that_learns():
    inputs, targets = plane(5000)
    predictions, measured, _ = prequential("FIMTDD -m 0", inputs, targets)
    assert (measured[LEAVES][-1], measured[SIZE][-1] < 10_000) == (1, True)
    assert np.abs(predictions - targets)[-1000:].mean() < 0.5


@pytest.mark.parametrize("most", [1, 4, 7, 2000])
def test_thinned_thresholds_are_spread_evenly_and_keep_exact_totals(most):
    random = np.random.default_rng(0)
    values, targets, weights = np.sort(random.exponential(size=1000)), random.normal(size=1000), random.random(1000)
    points, sweep = CutPoints(2, 2**62), Sweep()
    for value, y, weight in zip(values, targets, weights, strict=True):
        points.observe(np.array([value]), np.array([-1, 0]), (weight, weight * y, weight * y * y))
    points.thin(most, sweep)
    points.__check__(None)
    points.offer(1, (0.0, 0.0, 0.0), sweep)
    assert sweep.count == min(most, 1000)
    for i in range(sweep.count):
        below = values <= sweep.value(i)
        assert_allclose(sweep.passing(i), [weights[below] @ targets[below] ** power for power in range(3)], atol=1e-9)
        assert below.mean() == pytest.approx((i + 1) / sweep.count, abs=0.04)


def test_rules_find_the_same_anomalies_in_any_units():
    inputs, targets = plane(8000)
    inputs[::100] += 30
    plain, small = (prequential("AMRulesRegressor", inputs * unit, targets)[1] for unit in (1, 2**-20))
    assert small["anomaly detections"][-1] == plain["anomaly detections"][-1] > 0
