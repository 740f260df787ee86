"""Linear models and neighbours heed weights, learn every class, and can use each of their losses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from tests.helpers import ACCURACY

LINEAR = ["SGD -r 0.02", "SGDMultiClass -r 0.02", "AdaGrad -r 0.3"]
CLASSIFIERS = [*LINEAR, "functions.Perceptron", "kNN -k 25"]
REGRESSORS = [*LINEAR, "kNN -k 25", "kNN -k 25 -m"]
X = np.random.default_rng(5).normal(size=(2000, 3))
NUMBERS = X[:, 0] - X[:, 2]
TRUSTED = np.arange(len(X)) % 4 == 3


@pytest.mark.parametrize("unit", [1e-6, 1.0, 1e6])
@pytest.mark.parametrize(
    ("name", "truth"), [*((name, NUMBERS > 0) for name in CLASSIFIERS), *((name, NUMBERS) for name in REGRESSORS)]
)
def test_a_few_heavy_rows_outweigh_many_light_ones_in_any_unit(name, truth, unit):
    targets = np.where(TRUSTED, truth, ~truth if truth.dtype == bool else -truth)
    model = moapy.parse(name).fit(X, targets, sample_weight=unit * np.where(TRUSTED, 1.0, 0.001))
    assert model.score(X, truth) > 0.85


@pytest.mark.parametrize("name", REGRESSORS)
def test_equal_weights_are_as_good_as_none(name):
    plain, weighted = (moapy.parse(name).fit(X, NUMBERS, sample_weight=w) for w in (None, np.full(len(X), 0.37)))
    assert_allclose(weighted.predict(X), plain.predict(X), atol=1e-9)


def test_one_very_heavy_row_does_not_throw_a_linear_model_off():
    weights = np.where(np.arange(len(X)) == len(X) - 1, 1e9, 1.0)
    model = moapy.parse("SGD -o SQUAREDLOSS -r 0.02").fit(X, NUMBERS, sample_weight=weights)
    assert model.score(X, NUMBERS) > 0.99


@pytest.mark.parametrize("seed", range(20))
def test_a_weighted_median_is_that_of_repeated_rows(seed):
    random = np.random.default_rng(seed)
    targets, weights = random.normal(size=8).round(1), random.integers(1, 4, size=8)
    model = moapy.parse("kNN -m").fit(X[:8], targets, sample_weight=weights)
    assert model.predict(X[9]) == np.median(np.repeat(targets, weights))


@pytest.mark.parametrize("loss", ["HINGE", "LOGLOSS", "SQUAREDLOSS"])
@pytest.mark.parametrize("name", ["SGD", "SGDMultiClass", "AdaGrad"])
def test_each_loss_learns_three_classes_two_and_numbers(name, loss):
    curve = moapy.run(f"EvaluatePrequential -l ({name} -o {loss}) -s WaveformGenerator -i 10000")
    assert curve[ACCURACY][-1] > 75
    for truth in (NUMBERS > 0, NUMBERS):
        assert moapy.parse(f"{name} -o {loss} -r 0.1").fit(X, truth).score(X, truth) > 0.9


@pytest.mark.parametrize("name", ["SGD -r 0.02", "AdaGrad -r 0.3"])
def test_a_third_class_that_comes_late_leaves_the_first_two_as_they_were(name):
    model = moapy.parse(name).fit(X, 1 * (NUMBERS > 0), classes=[0, 1, 2])
    clear = X[np.abs(NUMBERS) > 1]
    before = model.predict(clear)
    assert_array_equal(model.partial_fit(np.zeros((1, 3)), [2]).predict(clear), before)


def test_a_large_input_does_not_make_sgd_diverge():
    dated = np.column_stack([X, np.where(np.arange(len(X)) < 1000, 2024.0, 2025.0)])
    assert np.abs(moapy.parse("SGD").fit(dated, NUMBERS).predict(dated)).max() < np.abs(NUMBERS).max()


@pytest.mark.parametrize("name", ["LeveragingBag -s 2 -l kNN", "OzaBag -s 2 -l (SingleClassifierDrift -l SGD)"])
def test_a_wrapper_of_classifiers_refuses_numbers_though_its_member_takes_them(name):
    with pytest.raises(moapy.MoapyError, match="predicts classes"):
        moapy.parse(name).fit(X, NUMBERS)


def test_a_wrapper_of_regressors_takes_whole_targets_as_numbers():
    model = moapy.parse("SelfTrainingRegressor -l kNN").fit(X, np.round(NUMBERS).astype(int))
    assert (model.predict(X) % 1 > 0).any()
