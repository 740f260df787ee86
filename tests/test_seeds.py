"""A seed reaches each learner that draws numbers, under every task and in `fit`."""

import pytest
from numpy.testing import assert_equal

import moapy
from moapy.core.java_random import JavaRandom
from moapy.learners.learned import Trained
from moapy.learners.learner import Classifier, Regressor
from moapy.learners.seeds import has_added_seed
from moapy.options.registry import built_in
from tests.helpers import mixed_rows, results

LEARNERS = [kind for kind in built_in() if issubclass(kind, Classifier | Regressor) and not issubclass(kind, Trained)]


def small(kind, **values):
    return kind(**values, **({"ensemble_size": 3} if "ensemble_size" in kind().values else {}))


@pytest.mark.parametrize("kind", [kind for kind in LEARNERS if has_added_seed(kind())], ids=lambda kind: kind.__name__)
def test_each_seed_fits_another_model_and_the_same_one_again(kind):
    _, block = mixed_rows(1500, classes=3 * kind().classifies())

    def predictions(seed):
        learner = small(kind, seed=seed).fit(block.inputs, block.targets)
        return (learner.predict_proba if learner.classifies() else learner.predict)(block.inputs).tolist()

    assert predictions(2) == predictions(2) != predictions(1)


@pytest.mark.parametrize("kind", LEARNERS, ids=lambda kind: kind.__name__)
def test_a_learner_that_draws_numbers_has_a_seed(kind, monkeypatch):
    made, make = [], JavaRandom.__init__
    monkeypatch.setattr(JavaRandom, "__init__", lambda self, seed: made.append(make(self, seed)))
    learner = small(kind)
    learner.build(mixed_rows(10, classes=3 * learner.classifies())[0], 1)
    assert bool(made) == any("seed" in part.values for part in learner.walk())


def test_a_learners_seed_gives_the_run_that_the_tasks_seed_gives_in_moa():
    own = moapy.run("EvaluateInterleavedTestThenTrain -l (OzaBag -s 3 -r 7) -i 2000")
    assert_equal(results(own), results(moapy.run("EvaluateInterleavedTestThenTrain -l (OzaBag -s 3) -i 2000 -r 7")))
