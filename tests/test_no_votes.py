"""What is predicted for a row that gets no votes."""

from copy import deepcopy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from moapy.learners.plain.learner import PythonClassifier
from tests.helpers import ACCURACY, arff_text

LABELS = np.array(["a", "b", "c"])
FAR = 1e9  # from every class, so that naive Bayes has no votes


def rows(shares, count=400):
    random = np.random.default_rng(0)
    return random.normal(size=(count, 1)), random.choice(LABELS, count, p=shares)


@pytest.mark.parametrize(
    "text", ["NaiveBayes", "HoeffdingTree -l NB", "OzaBag -l NaiveBayes", "OzaBagAdwin -l NaiveBayes", "LearnNSE"]
)
@pytest.mark.parametrize(
    ("shares", "expected"), [((0.05, 0.35, 0.6), "c"), ((0, 0.6, 0.4), "b"), ((0.3, 0.3, 0.4), "a")]
)
def test_the_first_class_gives_way_to_one_that_is_clearly_more_frequent(text, shares, expected):
    moapy.parse(text).fit(*rows(shares), classes=LABELS).model_.save("model.moa")
    model = moapy.load_model("model.moa")
    assert model.predict(np.array([FAR])) == expected
    assert_array_equal(model.predict(np.full((100, 1), FAR)), expected)


def test_the_chances_are_the_classes_shares_however_the_rows_came():
    X, y = rows((0.05, 0.35, 0.6))
    learner = moapy.NaiveBayes().fit(X[:200], y[:200], classes=LABELS)
    for x, label in zip(X[200:], y[200:].tolist(), strict=True):
        learner.partial_fit(x, label)
    assert_allclose(learner.predict_proba(np.array([FAR])), [np.mean(y == label) for label in LABELS])


@pytest.mark.parametrize(
    ("task", "least", "most"),
    [
        ("EvaluatePrequential", 97, 98),
        ("EvaluatePrequentialCV -w 3", 95, 97),
        ("EvaluateInterleavedChunks -c 100", 100, 100),
        ("EvaluatePrequentialDelayed -k 200 -p 0", 40, 60),
    ],
)
def test_each_task_falls_back_on_the_labels_that_are_known_by_then(arff, task, least, most):
    data = arff(arff_text(["x numeric", "y {a,b}"], [(i, "b") for i in range(400)]))
    scores = "-e BasicClassificationPerformanceEvaluator"
    curve = moapy.run(f"{task} -l AccuracyWeightedEnsemble -s (ArffFileStream -f {data}) {scores} -f 400")
    assert least <= curve[ACCURACY if ACCURACY in curve.names else f"[avg] {ACCURACY}"][-1] <= most


def test_so_does_a_copy_of_a_plain_python_classifier():
    class Silent(PythonClassifier, name=""):
        __module__ = "moapy.tests"  # which keeps it out of the registry

        def predict_one(self, x):
            return None

        def learn_one(self, x, y, weight):
            pass

    assert deepcopy(Silent().fit(*rows((0.05, 0.35, 0.6))).model_).predict(np.zeros(1)) == "c"


def test_a_booster_whose_first_member_errs_on_most_rows_still_beats_chance():
    task = (
        "EvaluateInterleavedTestThenTrain -l (meta.OzaBoost -s 3 -l bayes.NaiveBayes) -s (LEDGenerator -n 25) -i 5000"
    )
    assert 30 < moapy.run(task)["classifications correct (percent)"][-1] < 50
