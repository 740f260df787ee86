"""The evaluators against scikit-learn and brute force, on the rows where a score is most easily false."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

import moapy
from moapy.core.block import Block
from moapy.core.header import Attribute, Header
from moapy.evaluation.changes import ChangeEvaluator
from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.evaluation.regression import RegressionEvaluator
from moapy.options.parser import parse
from moapy.options.registry import components
from tests.helpers import ACCURACY, arff_text

MAE, RMSE, MRE = "mean absolute error", "root mean squared error", "mean relative error"
DELAY = "delay detection (average)"


def scores(evaluator, votes, targets, weights=None, classes=0):
    """Return each column after each row."""
    target = Attribute("y", "nominal", tuple(map(str, range(classes)))) if classes else Attribute("y")
    scorer, rows = Scorer(parse(str(evaluator), Evaluator), Header("rows", (Attribute("x"),), target)), len(targets)
    block = Block(np.zeros((rows, 1)), np.array(targets, float), np.ones(rows) if weights is None else weights)
    table = scorer.score(block, np.array(votes, float).reshape(rows, -1), np.arange(1, rows + 1))
    return dict(zip(scorer.measurements, table.T, strict=True))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("evaluator", "remembered"),
    [
        ("BasicClassificationPerformanceEvaluator", 600),
        ("WindowClassificationPerformanceEvaluator -w 250", 250),
        ("FadingFactorClassificationPerformanceEvaluator -a 1", 600),
        ("EWMAClassificationPerformanceEvaluator -a 1e-12", 600),
        ("AdwinClassificationPerformanceEvaluator", 600),
    ],
)
def test_precision_recall_and_f1_equal_scikit_learns(evaluator, remembered, weighted):
    """Class 2 is never predicted, 3 never occurs, 4 does neither, and 5 is always wrong."""
    random = np.random.default_rng(1)
    actual = random.choice([0, 1, 2, 5], 600, p=[0.5, 0.3, 0.1, 0.1])
    predicted = np.where((actual < 2) & (random.random(600) < 0.7), actual, random.choice([0, 1, 3, 5], 600))
    predicted[(actual == 5) & (predicted == 5)] = 0
    weights = np.where(actual == 1, 0.25 if weighted else 1.0, 1.0)
    ours = scores(f"{evaluator} -oprf", np.eye(6)[predicted], actual, weights, classes=6)
    rows = {"y_true": actual[-remembered:], "y_pred": predicted[-remembered:], "sample_weight": weights[-remembered:]}
    by_class = metrics.precision_recall_fscore_support(**rows, zero_division=0)
    for name, expected in zip(("Precision", "Recall", "F1 Score"), by_class, strict=False):
        found = [ours[f"{name} for class {label} (percent)"][-1] for label in range(6)]
        assert_allclose(found, np.insert(100 * expected, 4, np.nan), rtol=1e-6)
    precision, recall, _, _ = metrics.precision_recall_fscore_support(**rows, average="macro", zero_division=0)
    averages = [ours[f"{name} (percent)"] for name in ("Precision", "Recall", "F1 Score")]
    expected = [precision, recall, 2 * precision * recall / (precision + recall)]
    assert_allclose([column[-1] for column in averages], 100 * np.array(expected), rtol=1e-6)
    assert np.isfinite(averages).all()


@pytest.mark.parametrize(
    "evaluator", ["BasicAUCImbalancedPerformanceEvaluator -a", "WindowAUCImbalancedPerformanceEvaluator"]
)
def test_there_is_no_auc_until_both_classes_have_come(evaluator):
    actual, chances = np.repeat([0, 1], [30, 10]), np.random.default_rng(0).random(40)
    auc = scores(evaluator, np.column_stack([1 - chances, chances]), actual, classes=2)["AUC"]
    assert np.isnan(auc[:30]).all()
    assert auc[-1] == pytest.approx(metrics.roc_auc_score(actual, chances))


@pytest.mark.parametrize("kind", [kind for kind in components(Evaluator) if not issubclass(kind, ChangeEvaluator)])
def test_no_scored_row_is_no_score(kind):
    classes = 0 if issubclass(kind, RegressionEvaluator) else 2
    evaluator = f"{kind.short_name()} -oprf" if "averages" in kind().values else kind()
    found = scores(evaluator, np.ones((3, classes or 1)), [np.nan] * 3, classes=classes)
    counts = ("instances", "skipped", "since a prediction")
    assert np.isnan([column for name, column in found.items() if not name.endswith(counts)]).all()


@pytest.mark.parametrize(
    "task",
    [
        "EvaluatePrequential",
        "EvaluatePrequentialCV",
        "EvaluatePrequentialDelayedCV -k 2",
        "EvaluatePrequentialDelayed -k 2 -p 2",
        "EvaluateInterleavedChunks -c 5",
        "EvaluatePeriodicHeldOutTest -f 5 -n 5",
    ],
)
def test_no_task_scores_a_file_without_labels(task, arff):
    name = arff(arff_text(["x real", "y {a,b}"], [(row, "?") for row in range(21)]))
    curve = moapy.run(f"{task} -s (ArffFileStream -f {name})")
    assert np.isnan(curve[f"[avg] {ACCURACY}" if "CV" in task else ACCURACY]).all()


@pytest.mark.parametrize("width", [None, 1, 7, 50])
def test_errors_are_those_of_the_rows_that_have_a_prediction(width):
    random = np.random.default_rng(2)
    actual, weights = random.normal(5, 1, 400), random.uniform(0.1, 2, 400)
    predicted = np.where(random.random(400) < 0.4, np.nan, actual + random.normal(size=400))
    predicted[:3] = predicted[300:] = np.nan
    predicted[[20, 110]] = (1e30, np.inf) if width else (9, 9)
    evaluator = f"WindowRegressionPerformanceEvaluator -w {width}" if width else "BasicRegressionPerformanceEvaluator"
    ours = scores(evaluator, predicted, actual, weights)
    for end in range(1, 401):
        rows = np.arange(max(end - (width or end), 0), end)
        rows = rows[~np.isnan(predicted[rows])]
        errors = np.abs(actual - predicted)[rows]
        terms = (errors, errors**2, errors / actual[rows])
        expected = [np.average(each, weights=weights[rows]) if len(rows) else np.nan for each in terms]
        assert_allclose([ours[MAE][end - 1], ours[RMSE][end - 1] ** 2, ours[MRE][end - 1]], expected, rtol=1e-9)
    assert_array_equal(np.isnan(ours["coefficient of determination"]), np.isnan(ours[MAE]))
    assert_array_equal(ours["missing predictions skipped"], np.isnan(predicted).cumsum())
    assert ours["rows since a prediction"][-1] == 399 - np.flatnonzero(~np.isnan(predicted))[-1]


def test_targets_of_zero_give_no_relative_error():
    found = scores("BasicRegressionPerformanceEvaluator", [1, 1], [0, 0])
    assert found[MAE][-1] == 1
    assert np.isnan([found[name][-1] for name in (MRE, "relative mean absolute error")]).all()


@pytest.mark.parametrize("detector", ["HDDM_A_Test", "(HDDM_W_Test -t Two-sided)", "DDM", "ADWINChangeDetector"])
@pytest.mark.parametrize(
    ("stream", "changes"),
    [
        ("AbruptChangeGenerator -p 1001 -i 3", sorted([*range(500, 5000, 1001), *range(1001, 5000, 1001)])),
        ("AbruptChangeGenerator -p 90", range(45, 5000, 45)),
        ("AbruptChangeGenerator -p 1", []),
        ("GradualChangeGenerator -p 2000", [2000]),
        ("GradualChangeGenerator -p 2000 -c 0", []),
        ("NoChangeGenerator", []),
    ],
)
def test_a_delay_runs_from_a_true_change_to_the_first_alarm(detector, stream, changes):
    curve = moapy.run(f"EvaluateConceptDrift -l (ChangeDetectorLearner -d {detector}) -s ({stream}) -i 5000 -f 1")
    # A row shows the alarm that the value before it raised.
    alarms = np.flatnonzero(np.diff(curve["detected changes"], prepend=0))
    delays = []
    for change, following in zip(changes, [*changes[1:], 5001], strict=False):
        delays += [alarm - change + 1 for alarm in alarms if change <= alarm < following][:1]
    assert (curve["true changes"][-1], curve["true changes detected"][-1]) == (len(changes), len(delays))
    assert_allclose(curve[DELAY][-1], np.mean(delays) if delays else np.nan)
