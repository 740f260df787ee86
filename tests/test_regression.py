import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import moapy
from moapy.core.java_random import JavaRandom
from moapy.learners.learned import Trained
from moapy.learners.learner import Regressor
from moapy.learners.semisupervised.co_training import CoTrainingRegressor
from moapy.options.parser import parse
from moapy.options.registry import components
from moapy.streams.stream import Stream
from tests.helpers import arff_text, mixed_rows, results

BASIC = "-e BasicRegressionPerformanceEvaluator"
MAE, MRE = "mean absolute error", "mean relative error"
# As in MOA, these take their inputs unscaled, so no one size of step suits all the data here.
UNSCALED = ("functions.SGD", "functions.SGDMultiClass")
NAMES = [r.short_name() for r in components(Regressor) if not issubclass(r, Trained)]
REGRESSORS = [name for name in NAMES if name not in ("meta.OzaBag", "functions.AdaGrad", *UNSCALED)] + [
    "functions.AdaGrad -o SQUAREDLOSS -r 1",
    "meta.OzaBag -s 2 -l FIMTDD",
]


def run_on(arff, table, options, task="EvaluatePrequentialRegression", stream_options=""):
    rows = [["?" if np.isnan(cell) else cell for cell in row] for row in np.asarray(table, float).tolist()]
    name = arff(arff_text([f"x{i} real" for i in range(len(rows[0]))], rows))
    return moapy.run(f"{task} -s (ArffFileStream -f {name} {stream_options}) {options}")


def predictions(file="out.pred"):
    return np.genfromtxt(file, delimiter=",", missing_values="?")


def table(rows=4000):
    _, block = mixed_rows(rows, classes=0)
    return np.column_stack([block.inputs, block.targets])


@pytest.mark.parametrize("evaluator", ["Basic", "Window"])
def test_relative_error_leaves_out_and_counts_zero_and_missing_targets(evaluator, arff):
    options = f"-l TargetMean -e {evaluator}RegressionPerformanceEvaluator -o out.pred"
    curve = run_on(arff, [[0, y] for y in (2, 4, 0, np.nan, -1)], options)
    assert Path("out.pred").read_text() == "0.0,2.0\n2.0,4.0\n3.0,0.0\n2.0,?\n2.0,-1.0\n"
    assert curve.names[-5:-2] == (MRE, "zero targets skipped", "missing targets skipped")
    assert_allclose(curve.values[-1, -5:], [(1 + 0.5 + 3) / 3, 1, 1, 0, 0])
    assert (curve["classified instances"][-1], curve[MAE][-1]) == (4, 2.5)


def test_errors_are_weighted(arff):
    name = arff(arff_text(["x real", "y real"], [(0, 2, "{3}"), (0, 8, "{1}")]))
    assert moapy.run(f"EvaluatePrequentialRegression -l TargetMean -s (ArffFileStream -f {name}) {BASIC}")[MAE] == 3


def test_a_window_forgets_a_huge_error(arff):
    targets = [[0, y] for y in (1.0, 1e30, *[1.0, 2.0] * 20)]
    assert run_on(arff, targets, "-l (FadingTargetMean -f 0) -w 4")["root mean squared error"][-1] == 1


def changed(column, value, rows=slice(None)):
    values = table()
    values[rows, column] = value
    return values


def has_finite_scores(curve):
    """The first row may have no target and the next no prediction, and targets of 0 have no relative errors."""
    only_zeros = curve["zero targets skipped"][-1] >= len(curve) - 1
    return np.isfinite([curve[name][2:] for name in curve.names if not (only_zeros and "relative" in name)]).all()


AWKWARD = {
    "constant column": lambda: changed(0, 0.1),
    "constant everything": lambda: changed(slice(None), 1234.56),
    "constant target": lambda: changed(-1, 0.7),
    "all targets 0": lambda: changed(-1, 0.0),
    "some targets 0": lambda: changed(-1, 0.0, slice(0, None, 3)),
    "missing input": lambda: changed(0, np.nan, slice(0, None, 7)),
    "input always missing": lambda: changed(0, np.nan),
    "infinite input": lambda: changed(0, -np.inf, slice(0, None, 7)),
    "infinite target": lambda: changed(-1, np.inf, slice(0, None, 7)),
}


@pytest.mark.parametrize("learner", REGRESSORS)
def test_awkward_data_gives_finite_scores_at_every_row(learner, arff):
    for name, values in AWKWARD.items():
        for evaluator in (BASIC, "-w 20"):
            curve = run_on(arff, values(), f"-l ({learner}) {evaluator} -f 1")
            assert has_finite_scores(curve), name
            assert curve[MAE][-1] < 10, name


@pytest.mark.parametrize("learner", UNSCALED)
def test_awkward_data_gives_finite_scores_with_a_step_that_fits_its_scale(learner, arff):
    for name, values in AWKWARD.items():
        rate = 1e-7 if name == "constant everything" else 0.002
        curve = run_on(arff, values(), f"-l ({learner} -o SQUAREDLOSS -r {rate}) {BASIC} -f 1")
        assert has_finite_scores(curve), name
        assert curve[MAE][-1] < 10, name


@pytest.mark.parametrize("learner", [*REGRESSORS, *UNSCALED])
def test_the_targets_place_does_not_matter(learner, arff):
    last = run_on(arff, table(), f"-l ({learner})")
    assert_equal(
        results(run_on(arff, table()[:, [0, 4, 1, 2, 3]], f"-l ({learner})", stream_options="-c 2")), results(last)
    )


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("EvaluatePrequentialRegression", "'class' is nominal.*EvaluatePrequential$"),
        ("EvaluatePrequentialRegression -l OzaBag -s FriedmanGenerator", "-l must be a regressor"),
        ("EvaluatePrequentialRegression -l (AMRulesRegressor -v 2)", r"-v \(verbosity\) takes only 1"),
        ("EvaluatePrequentialRegression -l (AMRulesRegressor -F MeritFeatureRanking)", "MOA has MeritFeatureRanking"),
        ("EvaluatePrequentialRegression -s (HyperplaneGeneratorForRegression -a 1)", "cannot drift"),
        ("EvaluatePrequentialSemiSupervised -l TargetMean -i -1", "needs a limit"),
    ],
)
def test_refusals(task, cause):
    with pytest.raises(moapy.MoapyError, match=cause):
        moapy.run(task)


def hidden_rows(count, warm_up, percent, seed):
    random = JavaRandom(seed)
    return np.array([row >= warm_up and random.next_double() < percent / 100 for row in range(count)])


SEMI = "EvaluatePrequentialSemiSupervised"


@pytest.mark.parametrize(
    "learner", ["CoTrainingRegressor -t 0.05", "SelfTrainingRegressor", "FIMTDD", "RandomAMRules -p"]
)
def test_a_hidden_target_cannot_reach_the_learner(learner, arff):
    hidden = hidden_rows(4000, 1200, 80, 5)
    labelled = np.flatnonzero(~hidden)[1300]
    tables = {
        "same": table(),
        "scrambled": changed(-1, -1e9, hidden),
        "missing": changed(-1, np.nan, hidden),
        "control": changed(-1, 20, labelled),
    }
    curves = {
        name: run_on(arff, values, f"-l ({learner}) -z 80 -r 5 -o {name}", SEMI) for name, values in tables.items()
    }
    for name in ("scrambled", "missing"):
        assert_array_equal(predictions(name)[:, 0], predictions("same")[:, 0])
    assert (predictions("control")[:, 0] != predictions("same")[:, 0]).any()
    assert curves["scrambled"][MAE] > 1e8
    assert curves["same"]["unlabelled instances"] == curves["missing"]["missing targets skipped"] == hidden.sum()


@pytest.mark.parametrize(("options", "scored"), [("", 71), ("-i 50", 35), ("-D 29 -i 100", 71), ("-D 0", 101)])
def test_the_warm_up_is_a_share_of_the_file_or_the_limit(options, scored, arff):
    curve = run_on(arff, table(101), f"-l TargetMean -z 100 {options}", SEMI)
    assert curve["learning evaluation instances"] == curve["unlabelled instances"] == scored
    assert curve["unlabelled instances used"] == 0


def expected_by_hand(values, hidden, learner):
    """Follow the published rules in plain Python, over the same base models."""
    header, _ = mixed_rows(1, classes=0)
    views = learner.views(header) if isinstance(learner, CoTrainingRegressor) else [(np.arange(4), header)]
    models, vote = [learner.base_learner.build(seen, 1) for _, seen in views], np.empty(1)
    errors, largest, predicted, used = np.zeros(2), 0.0, [], 0
    for (*x, y), unlabelled in zip(values, hidden, strict=True):
        rows = [np.array(x)[positions] for positions, _ in views]
        p = np.nan_to_num([(model.predict(row, vote), vote[0])[1] for model, row in zip(models, rows, strict=True)])
        predicted.append(p @ errors[::-1] / errors.sum() if len(p) == 2 and errors.sum() else p.mean())
        targets = [y] * len(p)
        if not unlabelled:
            errors, largest = errors + np.abs(y - p), max(largest, abs(y))
        elif len(p) == 1 or abs(p[0] - p[1]) < learner.threshold * largest:
            targets, used = p[::-1], used + 1
        else:
            continue
        for model, row, target in zip(models, rows, targets, strict=True):
            model.train(row, target, 1.0)
    return predicted, used


@pytest.mark.parametrize(
    "text", ["CoTrainingRegressor -l AMRulesRegressor -o 30 -t 0.02 -r 3", "SelfTrainingRegressor -l AMRulesRegressor"]
)
def test_the_wrappers_follow_their_rules(text, arff):
    values = table(1500)
    expected, used = expected_by_hand(values, hidden_rows(1500, 450, 50, 1), parse(text, Regressor))
    name = arff(arff_text(["a real", "b real", "colour {0.0,1.0,2.0}", "d real", "y real"], values.tolist()))
    curve = moapy.run(f"{SEMI} -l ({text}) -s (ArffFileStream -f {name}) -o out.pred")
    assert_allclose(predictions()[:, 0], expected[450:], rtol=1e-12)
    assert curve["unlabelled instances used"] == used > 20


@pytest.mark.parametrize(("overlap", "shared"), [(0, 0), (12.5, 1), (50, 2), (100, 4)])
def test_co_training_shares_some_inputs_and_deals_the_rest(overlap, shared):
    first, second = (
        positions.tolist() for positions, _ in CoTrainingRegressor(overlap=overlap).views(mixed_rows(1)[0])
    )
    assert len({*first} & {*second}) == shared
    assert {*first, *second} == {0, 1, 2, 3}
    assert len(first) - len(second) == (4 - shared) % 2
    assert first == sorted(first)


def test_the_generators_follow_their_formulas():
    friedman, planes = (
        parse(name, Stream).open().read(20_000) for name in ("FriedmanGenerator -n 2", "Planes2DGenerator -n 0")
    )
    x = friedman.inputs.T
    noise = friedman.targets - (10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4])
    assert_allclose([noise.mean(), noise.std()], [0, 2], atol=0.05)
    x = planes.inputs.T
    assert_array_equal(
        planes.targets, np.where(x[0] == 1, 3 + 3 * x[1] + 2 * x[2] + x[3], -3 + 3 * x[4] + 2 * x[5] + x[6])
    )
    assert [set(x[0]), set(x[9])] == [{-1, 1}, {-1, 0, 1}]


@pytest.mark.parametrize(
    ("learner", "expected"),
    [
        ("AMRulesRegressor", r"if x1 (<=|>) -1:\n  y = .*\notherwise:\n  y = "),
        ("FIMTDD -e -t 0", r"x1 <= -1\n\|  x5 <= -?[01].*\nx1 > -1\n\|  x2 <= "),
    ],
)
def test_rules_and_trees_print_with_named_conditions(learner, expected):
    curve = moapy.run(
        f"EvaluatePrequentialRegression -l ({learner}) -s Planes2DGenerator -i {300 if 'Rules' in learner else 9000}"
    )
    assert re.match(expected, str(curve.model), re.DOTALL)


@pytest.mark.parametrize("learner", ["rules.functions.Perceptron", "FIMTDD -g 99999"])
def test_a_printed_formula_is_in_the_units_of_the_data(learner, arff):
    inputs = np.random.default_rng(0).normal([100, -5, 0], [10, 0.1, 1], (20_000, 3))
    text = str(run_on(arff, np.column_stack([inputs, 7 + inputs @ [2, -30, 1]]), f"-l ({learner})").model)
    terms = re.search(r"x3 = (\S+) \+ (\S+) x0 - (\S+) x1 \+ (\S+) x2$", text).groups()
    assert_allclose(list(map(float, terms))[1:], [2, 30, 1], rtol=0.03)
    assert float(terms[0]) + 100 * float(terms[1]) + 5 * float(terms[2]) == pytest.approx(357, abs=0.5)
