"""What holds for every registered regressor: it learns, and ordinary data does not wreck it."""

from functools import cache

import numpy as np
import pytest

from moapy.learners.learned import Trained
from moapy.learners.learner import Regressor
from moapy.options.parser import parse
from moapy.options.registry import components
from tests.regression_rows import errors_of, plane, prequential

ROWS = 6000
LATE = slice(ROWS // 2, None)
BASELINES = ("rules.functions.TargetMean", "rules.functions.FadingTargetMean")
# These take their inputs and targets as they come, so no one size of step suits all the data here.
UNSCALED = ("functions.SGD", "functions.SGDMultiClass", "functions.AdaGrad")
# Where the defaults are for classes, or make more members than a test needs.
OPTIONS = {
    "functions.SGD": "-r 0.01",
    "functions.SGDMultiClass": "-r 0.01",
    "functions.AdaGrad": "-o SQUAREDLOSS -r 1",
    "meta.OzaBag": "-s 2 -l trees.FIMTDD",
    "meta.AdaptiveRandomForestRegressor": "-s 4",
}
SMALL_MEMORY = {
    "trees.FIMTDD": "-m 200000",
    "trees.ARFFIMTDD": "-m 200000",
    "meta.OzaBag": "-s 2 -l (trees.FIMTDD -m 200000)",
    "meta.AdaptiveRandomForestRegressor": "-s 4 -l (ARFFIMTDD -g 50 -c 0.01 -m 200000)",
}
NAMES = [kind.short_name() for kind in components(Regressor) if not issubclass(kind, Trained)]


def every_regressor(but=()):
    return pytest.mark.parametrize("name", [name for name in NAMES if name not in but])


def regressor(name):
    return f"{name} {OPTIONS.get(name, '')}"


@cache
def usual_error(name):
    return errors_of(regressor(name), *plane(ROWS))[LATE].mean()


def error_of_the_mean(targets):
    return np.abs(targets - targets.mean()).mean()


@every_regressor()
def test_it_beats_the_mean_on_an_easy_stream_or_as_a_baseline_equals_it(name):
    assert usual_error(name) < (1.05 if name in BASELINES else 0.6) * error_of_the_mean(plane(ROWS)[1])


@every_regressor()
@pytest.mark.parametrize(("asleep", "awake"), [(0.3172, "noise"), (0.0, "noise"), (1999.0, "next"), (0.0, "large")])
def test_it_stays_near_the_targets_when_columns_wake(name, asleep, awake):
    inputs, targets = plane(ROWS)
    noise = np.random.default_rng(1).random((ROWS, 2))
    woken = {"noise": noise, "next": asleep + np.ones((ROWS, 2)), "large": 1e4 * noise}[awake]
    inputs = np.column_stack([inputs, np.where(np.arange(ROWS)[:, None] < ROWS // 2, asleep, woken)])
    errors = errors_of(regressor(name), inputs, targets)[LATE]
    assert errors.max() < 1.2 * np.ptp(targets)
    if name not in UNSCALED or inputs.max() < 100:
        assert errors[ROWS // 4 :].mean() < usual_error(name) + 0.25 * error_of_the_mean(targets)


@every_regressor()
def test_it_heeds_weights(name):
    """Two rows in three have a false target and almost no weight."""
    inputs, targets = plane(3 * ROWS)
    trusted = np.arange(3 * ROWS) % 3 == 0
    told = np.where(trusted, targets, 3 * targets.mean() - targets)
    as_many_trusted = "-k 30 -w 3000" if name == "lazy.kNN" else ""
    predictions = prequential(f"{regressor(name)} {as_many_trusted}", inputs, told, np.where(trusted, 1.0, 1e-4))[0]
    errors = np.abs(predictions - targets)[trusted][LATE]
    assert errors.mean() < usual_error(name) + 0.15 * error_of_the_mean(targets)


@every_regressor()
@pytest.mark.parametrize("weight", [1 / ROWS, 20.0])
def test_it_learns_from_rows_that_are_all_light_or_all_heavy(name, weight):
    inputs, targets = plane(ROWS)
    errors = errors_of(regressor(name), inputs, targets, np.full(ROWS, weight))[LATE]
    assert errors.mean() < usual_error(name) + 0.25 * error_of_the_mean(targets)


@every_regressor(but=UNSCALED)
@pytest.mark.parametrize(
    ("input_scale", "input_offset", "scale", "offset"),
    [(1e-9, 0, 1, 0), (1e9, 0, 1, 0), (1, 2e9, 1, 0), (1, 0, 1e-10, 0), (1, 0, 1e10, 0), (1, 0, 1, -3e10)],
)
def test_units_and_offsets_do_not_matter(name, input_scale, input_offset, scale, offset):
    inputs, targets = plane(ROWS)
    errors = errors_of(regressor(name), inputs * input_scale + input_offset, targets * scale + offset)[LATE]
    assert errors.mean() / scale < 1.15 * usual_error(name)


@every_regressor()
def test_with_no_inputs_it_comes_near_the_mean(name):
    inputs, targets = plane(ROWS)
    assert errors_of(regressor(name), inputs[:, :0], targets)[LATE].mean() < 1.15 * error_of_the_mean(targets)


@every_regressor()
def test_its_counts_can_be_true(name):
    inputs, targets = plane(3 * ROWS)
    targets = np.where(np.arange(3 * ROWS) // ROWS == 1, 50 - targets, targets)
    _, measured, learned = prequential(regressor(name), inputs, targets)
    for column, values in measured.items():
        assert (values >= 0).all(), column
    assert measured["model training instances"][-1] == len(targets)
    for column in {"tree size (leaves)", "rules (number)"} & set(measured):
        assert measured[column][-1] == str(learned).count("y = ") > 1


@every_regressor()
def test_its_memory_is_bounded(name):
    """Small limits stand in for long streams."""
    rules = "(AMRulesMultiTargetRegressor -m 100000)"
    options = {
        "rules.AMRulesRegressor": "-m 100000",
        "rules.meta.RandomAMRules": f"-s 2 -l {rules}",
        "semisupervised.SelfTrainingRegressor": f"-l (RandomAMRules -s 2 -l {rules})",
        "semisupervised.CoTrainingRegressor": f"-l (RandomAMRules -s 2 -l {rules})",
    }
    text = f"{name} {(OPTIONS | SMALL_MEMORY | options).get(name, '')}"
    sizes = prequential(text, *plane(200_000))[1]["model serialized size (bytes)"]
    assert sizes[len(sizes) // 2 :].max() < 1.4 * sizes[: len(sizes) // 4].max()


@every_regressor()
def test_at_its_defaults_the_limits_on_its_memory_fit_a_laptop(name):
    learner = parse(regressor(name).replace("-s 4", ""), Regressor)
    members = max(part.values.get("ensemble_size", 1) for part in learner.walk())
    assert members * sum(part.values.get("max_bytes", 0) for part in learner.walk()) < 1e9
