import os
from pathlib import Path

import pytest

import moapy
from moapy.experiments.execution.results import Results
from moapy.experiments.reports.document import Table
from moapy.experiments.reports.markup import plain_text
from moapy.experiments.store import Store
from tests.experiments.helpers import carried_out, experiment, opened, tidy
from tests.helpers import ACCURACY, arff_text

MAE = "mean absolute error"
BASIC, WINDOW = "-e BasicClassificationPerformanceEvaluator", "-e (WindowClassificationPerformanceEvaluator -w 50)"
NUMBERS = "-l TargetMean -s FriedmanGenerator -e"
ON_MOA = pytest.param("moa", marks=pytest.mark.skipif(not os.environ.get("MOA_JAR"), reason="needs MOA_JAR"))
ERRATIC = """
import moapy

class Erratic(moapy.PythonRegressor):
    '''Is exact, but for its fault.'''

    fault: str = "none"
    seed: int = 1

    def start(self, header):
        self.rows = 0
        if self.fault == "crash" and self.seed == 2:
            raise ValueError("unlucky")

    def predict_one(self, x):
        wrong = {"inf": self.rows == 9, "huge": self.rows == 9, "quits": self.rows > 990, "picky": self.rows % 10 == 0}
        return {"inf": float("inf"), "huge": 1e40}.get(self.fault) if wrong.get(self.fault) else x[0]

    def learn_one(self, x, y, weight):
        self.rows += 1
"""


def scores_and_report(text):
    with opened() as store:
        results, _ = carried_out(plan := experiment(text), store, processes=1)
        return [labels["score"] for labels, _ in plan.scored_runs(results)], plan.report(results)


@pytest.mark.parametrize("engine", ["moapy", ON_MOA])
@pytest.mark.parametrize(
    ("task", "own", "overall", "measure"),
    [
        ("EvaluatePrequential -i 2500", "", BASIC, ACCURACY),
        ("EvaluatePrequential -i 2500 -f 1000", "-e FadingFactorClassificationPerformanceEvaluator", BASIC, ACCURACY),
        (
            "EvaluatePrequential -i 2500 -f 700",
            "-e WindowAUCImbalancedPerformanceEvaluator",
            "-e (BasicAUCImbalancedPerformanceEvaluator -a)",
            "AUC",
        ),
        ("EvaluateInterleavedTestThenTrain -i 2500 -f 1000", "", "", ACCURACY),
        ("EvaluatePrequentialCV -w 3 -i 2500 -f 1000", "", BASIC, f"[avg] {ACCURACY}"),
        ("EvaluatePrequentialDelayed -k 50 -p 100 -i 2500 -f 1000", WINDOW, BASIC, ACCURACY),
        ("EvaluateInterleavedChunks -c 300 -s (ArffFileStream -f rows.arff)", WINDOW, BASIC, ACCURACY),
        ("EvaluateModel -m (LearnModel -m 300) -i 2500 -f 1000", WINDOW, BASIC, ACCURACY),
        (
            "EvaluatePrequentialRegression -l TargetMean -s (ArffFileStream -f numbers.arff)",
            "",
            "-e BasicRegressionPerformanceEvaluator",
            MAE,
        ),
        ("EvaluateConceptDrift -s AbruptChangeGenerator -i 2500 -f 1000", "", "", "prediction error (average)"),
    ],
)
def test_the_score_is_over_the_whole_run_whatever_the_task_and_its_evaluator(task, own, overall, measure, engine):
    moapy.run("WriteStreamToARFFFile -m 2500 -f rows.arff")
    moapy.run("WriteStreamToARFFFile -s FriedmanGenerator -m 2500 -f numbers.arff")
    named = f"measure = '{MAE}'" * (measure == MAE)
    scores, report = scores_and_report(f"task = '{task} {own}'\nengine = '{engine}'\n{named}")
    assert scores == pytest.approx([moapy.run(f"{task} {overall}")[measure][-1]])
    assert "over the whole run" in report.main[0].caption


def test_chunks_of_numbers_and_hidden_targets_are_scored_whole_too():
    for task in ("EvaluateInterleavedChunks -c 300 -i 2400", "EvaluatePrequentialSemiSupervised -i 2400"):
        scores, _ = scores_and_report(f"task = '{task} {NUMBERS} WindowRegressionPerformanceEvaluator'")
        whole = moapy.run(f"{task} {NUMBERS} BasicRegressionPerformanceEvaluator")
        assert scores == [whole["mean relative error"][-1]]


def test_every_row_of_every_held_out_test_counts():
    task = "EvaluatePeriodicHeldOutTest -l NaiveBayes -i 900 -f 300 -n 400"
    assert scores_and_report(f"task = '{task} {WINDOW}'")[0] == [moapy.run(task)[ACCURACY].mean()]


def test_the_other_summaries_go_by_the_tasks_own_curve_unless_it_is_too_sparse_for_a_mean():
    task = "EvaluatePrequential -i 5000 -f 1000"
    curve = moapy.run(task)[ACCURACY]
    scores, report = scores_and_report(f"task = '{task}'\nsummary = 'last'")
    assert (scores, "last 1,000 rows" in report.main[0].caption) == ([curve[-1]], True)
    assert scores_and_report(f"task = '{task}'\nsummary = 'mean'")[0] == [curve.mean()]
    scores, report = scores_and_report("task = 'EvaluatePrequential -i 5000'\nsummary = 'mean'")
    assert scores == [moapy.run(f"{task} {BASIC}")[ACCURACY][-1]]
    assert "stands in for its mean" in report.main[1]


def test_a_result_stored_with_only_its_window_is_not_passed_off_as_a_whole_run(monkeypatch):
    extend = Store.extend
    monkeypatch.setattr(
        Store, "extend", lambda self, run, series, *rest: series == "curve" and extend(self, run, series, *rest)
    )
    scores, report = scores_and_report("task = 'EvaluatePrequential -i 5000'")
    assert scores == [moapy.run("EvaluatePrequential -i 5000")[ACCURACY][-1]]
    assert "at the end of a run" in report.main[0].caption


def test_alarms_add_up_over_the_run_and_better_holds_for_a_part_of_a_name():
    stream = "(ConceptDriftStream -s STAGGERGenerator -d (STAGGERGenerator -f 2) -p 1000 -w 1)"
    task = f"EvaluatePrequential -l SingleClassifierDrift -s {stream} -i 4000 -f 500"
    scores, report = scores_and_report(f"task = '{task}'\nmeasure = 'change det'\nbetter = 'lower'")
    assert scores[0] == moapy.run(task)["Change detected"].sum() > 0
    assert "Lower is better" in report.main[0].caption


@pytest.mark.parametrize("summary", ["whole", "last", "mean"])
def test_a_run_that_diverged_abstained_or_failed_never_wins(summary, arff, moapy_command):
    Path("erratic.py").write_text(ERRATIC)
    for name, start in (("a.arff", 1), ("b.arff", 5)):
        arff(arff_text(["x real", "y real"], [(start + row % 7,) * 2 for row in range(1000)]), name)
    faults = [f"Erratic -f {fault}" for fault in ("inf", "huge", "quits", "picky", "crash")]
    Path("spec.toml").write_text(
        f"task = 'EvaluatePrequentialRegression -f 50 -w 50'\nlearners = {[*faults, 'TargetMean']}\n"
        f"streams = ['a.arff', 'b.arff']\nseeds = 2\nsummary = '{summary}'"
    )
    done = moapy_command("experiment", "spec.toml", "--plugin=erratic.py", "--jobs=1")
    assert "2 of 22 runs failed" in done.stderr
    rows = [row for row in tidy("spec-report") if (row["problem"], row["seed"]) == ("a.arff", "2")]
    assert [row["flaw"] for row in rows] == ["diverged", "diverged", "abstained", "abstained", "failed"]
    report = Path("spec-report/report.md").read_text(encoding="utf-8")
    table, ranks = report.partition("## Curves")[0], report.partition("## Ranks")[2]
    assert [line.split()[1] for line in table.splitlines() if "**" in line] == ["TargetMean"]
    assert "(1 of 2; 1 failed)" in table
    assert "| TargetMean | 1.00 | 2 |" in ranks


def test_a_detector_that_finds_nothing_has_no_delay_and_ranks_last():
    _, report = scores_and_report(
        "task = 'EvaluateConceptDrift -s AbruptChangeGenerator -i 3000 -f 3000'\nmeasure = 'delay'\nseeds = 2\n"
        "options.l.d = ['NoChangeDetection', 'HDDM_A_Test']"
    )
    assert (report.main[0].rows[0][1], report.main[0].best) == ("no score", [(0, 2)])
    ranks = next(block for block in report.sections["Ranks"] if isinstance(block, Table))
    assert [row[1] for row in ranks.rows] == ["1.00", "2.00"]


@pytest.mark.parametrize(
    "task",
    [
        "EvaluatePrequential -l (OzaBag -s 3) -s STREAM",
        "EvaluatePrequential -l (SingleClassifierDrift -l Perceptron) -s STREAM",
        "EvaluateInterleavedTestThenTrain -l (SingleClassifierDrift -l Perceptron) -s STREAM",
        "EvaluateInterleavedTestThenTrain -l (OzaBag -s 3 -r 0) -s STREAM",
        "EvaluateInterleavedTestThenTrain -l HoeffdingAdaptiveTree -s STREAM",
        "EvaluatePrequentialCV -w 2 -l Perceptron -s STREAM",
        "EvaluatePrequentialDelayed -k 5 -p 5 -l Perceptron -s STREAM",
        "EvaluateInterleavedChunks -c 50 -l (OzaBag -s 3) -s STREAM",
        "EvaluatePeriodicHeldOutTest -f 50 -n 500 -l Perceptron -s STREAM",
        "EvaluateModel -m (LearnModel -m 50 -l Perceptron -s STREAM) -s STREAM",
    ],
)
def test_seeds_reach_the_learner_under_every_task(task):
    moapy.run("WriteStreamToARFFFile -s RandomRBFGenerator -m 2000 -f rows.arff")
    task = task.replace("STREAM", "(ArffFileStream -f rows.arff)")
    measure = "[avg] " * ("CV" in task) + "Kappa Statistic (percent)"
    assert len(set(scores_and_report(f"task = '{task}'\nseeds = 3\nmeasure = '{measure}'")[0])) == 3


@pytest.mark.parametrize("engine", ["moapy", ON_MOA])
def test_a_seed_draws_the_same_on_both_engines(engine):
    text = f"task = 'EvaluatePrequential -l (OzaBag -s 3) -i 2000'\nseeds = [3]\nengine = '{engine}'"
    alone = moapy.run("EvaluateInterleavedTestThenTrain -l (OzaBag -s 3) -s (RandomTreeGenerator -i 3) -i 2000 -r 3")
    assert scores_and_report(text)[0] == pytest.approx([alone[ACCURACY][-1]])


@pytest.mark.parametrize("task", ["EvaluateInterleavedTestThenTrain", "EvaluatePrequentialCV"])
def test_a_tasks_seed_that_nothing_draws_from_makes_no_more_runs(task):
    assert len(experiment(f"task = '{task}'\nstreams = 'a.arff'\nseeds = 5").runs) == 1


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (
            "learners = ['HoeffdingTree', 'OzaBag']\noptions.l.g = [50, 100]",
            "gracePeriod does not reach meta.OzaBag. A part inside has one, as learner.baseLearner.gracePeriod.",
        ),
        ("learners = 'EFDT'\noptions.l.r = [true, false]", "learner.removePoorAtts reaches no learner"),
        ("learners = ['OzaBag', 'Perceptron']\noptions.l.r = [0.5]", "learningRatio does not reach meta.OzaBag"),
        ("task = 'EvaluatePrequential -l (HoeffdingTree -g 9)'\nlearners = 'EFDT'", "HoeffdingTree -g 9, is not run"),
        ("options.e.w = [10, 100]", "have the same score over the whole run"),
        ("task = 'EvaluatePrequentialCV -l OzaBag'\nseeds = 2\nengine = 'moa'", "No seed reaches meta.OzaBag"),
        (
            "engine = 'moa'\nlearners = ['HoeffdingTree', 'trees.iadem.Iadem2']\noptions.l.t = 0.1",
            "reach trees.iadem",
        ),
        (
            "task = 'EvaluatePrequential -i 50'\nlearners = ['NoChange', 'NaiveBayes']\nseeds = 3",
            "Task: EvaluatePrequential -i 50. Evaluator: WindowClassificationPerformanceEvaluator. 6 runs, 0 with",
        ),
    ],
)
def test_a_report_says_what_was_run_and_what_had_no_effect(text, remark):
    with opened() as store:
        report = experiment(text).report(Results(store))
    for blocks in (report.main, report.sections["Table"]):
        assert remark in " ".join(plain_text(blocks).split())
