import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from moapy.core.errors import MoapyError
from moapy.evaluation.curve import Curve
from moapy.evaluation.ranking import Ranking
from moapy.experiments.drifts import change_column
from moapy.tasks.monitor import CURVE, OVERALL, WINDOW, Monitor
from moapy.tasks.task import parse_task
from tests.helpers import results

STREAM = "-s (ConceptDriftStream -s SEAGenerator -d (SEAGenerator -f 3) -p 3000 -w 50)"
WATCHED = "(drift.SingleClassifierDrift -d EDDM)"
TASKS = [
    f"EvaluatePrequential -l {WATCHED} {STREAM}",
    f"EvaluatePrequential -l (meta.OzaBag -s 3 -l {WATCHED}) {STREAM} -e WindowAUCImbalancedPerformanceEvaluator",
    f"EvaluatePrequentialCV -w 3 -a Bootstrap-Validation {STREAM} -e (BasicAUCImbalancedPerformanceEvaluator -a)",
    f"EvaluatePrequentialDelayed -k 70 -b {STREAM}",
    f"EvaluatePrequentialDelayedCV -w 3 -k 70 {STREAM}",
    f"EvaluateInterleavedChunks -c 250 -l {WATCHED} {STREAM}",
    "EvaluateConceptDrift -s AbruptChangeGenerator",
]
every_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.split(" -s (C")[0])


class Watcher(Monitor):
    preview_points = 90

    def __init__(self, stop_after=np.inf):
        self.series, self.done, self.stop_after = {}, 0, stop_after

    def extend(self, series, names, rows):
        self.series.setdefault(series, Curve()).extend(names, rows)

    def progress(self, done, expected):
        self.done = done

    def should_stop(self):
        return self.done >= self.stop_after


@every_task
def test_a_curve_depends_on_neither_watching_nor_threads(task):
    task += " -i 7000 -f 1500"
    alone, watched = moapy.run(task, threads=1), moapy.run(task, threads=3, monitor=(watcher := Watcher()))
    np.testing.assert_equal(results(watched), results(alone))
    np.testing.assert_equal(results(watcher.series.pop(CURVE)), results(alone))
    assert set(watcher.series) == ({OVERALL} if "EvaluateConceptDrift" in task else {OVERALL, WINDOW})
    for preview in watcher.series.values():
        assert len(preview) > 50
        assert preview.names == alone.names
        assert preview.values[-1, 0] == alone.values[-1, 0] == watcher.done == 7000
    assert parse_task(task).headline_column() in alone.names


@every_task
def test_a_stopped_run_keeps_its_rows(task):
    curve = moapy.run(f"{task} -i -1 -f 500", monitor=(watcher := Watcher(stop_after=3000)))
    assert curve.values[-1, 0] == watcher.done >= 3000


@pytest.mark.parametrize("task", TASKS[:2], ids=["alone", "in a bag"])
def test_a_preview_has_the_changes_so_far_where_the_curve_has_those_since_its_last_row(task):
    task, watcher = parse_task(f"{task} -i 7000 -f 300"), Watcher()
    curve = moapy.run(task, monitor=watcher)
    column = change_column(curve.names)
    every_row = moapy.run(task.replace(sample_frequency=1))[column].cumsum()
    assert every_row[-1] > 1
    assert curve[column].sum() == pytest.approx(every_row[-1])
    for preview in (watcher.series[WINDOW], watcher.series[OVERALL]):
        assert_allclose(preview[column], every_row[preview.values[:, 0].astype(int) - 1])


def test_chunks_end_whole_and_the_last_one_of_a_file_is_learned_too():
    generated = moapy.run(f"EvaluateInterleavedChunks -c 300 -f 200 -i 1000 {STREAM}")
    assert_array_equal(generated["learning evaluation instances"], [600, 1200])
    read = moapy.run(f"EvaluateInterleavedChunks -s (ArffFileStream -f ({moapy.sample_path('segment')}))")
    assert (read["model training instances"][-1], read["classified instances"][-1]) == (2310, 1310)
    assert read["average chunk train speed"][-1] > 0


def test_the_areas_are_those_of_all_pairs():
    random, ranking = np.random.default_rng(0), Ranking(1)
    scores, positive = random.integers(20, size=500) / 20, random.random(500) < 0.3
    for count in (100, 101, 500):
        for row in range(ranking.positives.count + ranking.negatives.count, count):
            ranking.add(scores[row], positive[row])
        gaps = scores[:count][positive[:count], None] - scores[:count][~positive[:count]]
        ties = (gaps == 0) * scores[:count][~positive[:count]]
        assert ranking.areas() == pytest.approx((np.mean(np.sign(gaps) + 1) / 2, np.mean(gaps.clip(0) - ties / 2)))


def test_the_adaptive_evaluator_reports_precision_and_recall():
    task = "EvaluatePrequential -s SEAGenerator -i 3000 -f 3000 -e ({}ClassificationPerformanceEvaluator -o)"
    adaptive, overall = (moapy.run(task.format(kind)) for kind in ("Adwin", "Basic"))
    for name in ("Precision (percent)", "Recall (percent)"):
        assert adaptive[name] == pytest.approx(overall[name], abs=2)


def test_measuring_speed_counts_the_rows_that_there_are():
    report = moapy.run(f"MeasureStreamSpeed -s (ArffFileStream -f ({moapy.sample_path('segment')}))")
    assert report.splitlines()[0] == "Number of instances generated = 2,310"


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (
            "EvaluatePrequential -s LEDGenerator -e WindowAUCImbalancedPerformanceEvaluator",
            "two classes, but .* has 10",
        ),
        ("EvaluatePrequentialDelayed -i 500", "the first 1,000 are only learned"),
        ("EvaluatePrequentialCV -w 1", "from 2 to"),
        ("EvaluateConceptDrift -s SEAGenerator", "a change generator belongs here"),
        ("EvaluatePrequential -l ChangeDetectorLearner", "a classifier belongs here"),
        ("EvaluateInterleavedChunks -l trees.FIMTDD", "scores a classifier, and trees.FIMTDD is not one"),
    ],
)
def test_a_task_that_cannot_work_says_why(task, cause):
    with pytest.raises(MoapyError, match=cause):
        moapy.run(task)
