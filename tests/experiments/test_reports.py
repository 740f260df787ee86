from pathlib import Path

import numpy as np
import pyarrow.parquet
import pytest

import moapy
from moapy.experiments.reports.document import Figure, Table
from moapy.experiments.studies.perceptron import PerceptronStudy
from moapy.experiments.studies.reductions import Scores, chosen_setting, papers_co_training, papers_self_training
from moapy.experiments.studies.semi_supervised import SemiSupervisedStudy
from moapy.experiments.studies.semi_supervised_answer import answer
from tests.experiments.helpers import assert_as_alone, carried_out, experiment, opened, tidy
from tests.helpers import ACCURACY

GRID = """
task = "EvaluatePrequential -i 3000 -f 1000"
summary = "last"
streams = ["RandomRBFGenerator", "RandomTreeGenerator"]
seeds = 3
[learners]
'=1+1 | $a_b$ & <i>50%</i>' = "NaiveBayes"
Tree = "HoeffdingTree"
[options]
l.g = [20, 500]
l.t = [0.05, 0.5]
"""


def test_a_report_has_the_runs_own_numbers_and_names_stay_text():
    with opened() as store:
        results, _ = carried_out(plan := experiment(GRID), store)
        plan.write(Path("out"), report := plan.report(results), results)
    curves = [moapy.run(f"EvaluatePrequential -s (RandomRBFGenerator -i {i}) -i 3000 -f 1000") for i in (1, 2, 3)]
    alone = np.array([curve[ACCURACY] for curve in curves])
    assert report.main[0].rows[0][:2] == ["RandomRBF", f"{alone[:, -1].mean():.2f} ± {alone[:, -1].std(ddof=1):.2f}"]
    band = report.sections["Curves"][0].chart.panels["RandomRBF"][0]
    assert np.allclose([band.y, band.spread], [alone.mean(axis=0), alone.std(axis=0, ddof=1)])
    heat_map = report.sections["Heat map"][0].chart
    assert (heat_map.x_ticks, heat_map.y_ticks) == (["20", "500"], ["0.05", "0.5"])
    rows = [
        row for row in tidy("out") if row["problem"] == "RandomTree" and row["method"].endswith("20, tieThreshold 0.5")
    ]
    assert heat_map.panels["RandomTree"][1, 0] == pytest.approx(np.mean([float(row[ACCURACY]) for row in rows]))
    assert tidy("out")[0]["method"] == "'=1+1 | $a_b$ & <i>50%</i>"
    assert r"=1+1 \| \$a_b\$ \& \<i\>50%\</i\>" in Path("out/report.md").read_text(encoding="utf-8")
    assert r"=1+1 \textbar{} \$a\_b\$ \& \textless{}i\textgreater{}50\%" in Path("out/tables.tex").read_text("utf-8")
    table, points = (pyarrow.parquet.read_table(f"out/{name}.parquet").to_pylist() for name in ("results", "curves"))
    assert (len(table), table[0]["method"][0], table[0][ACCURACY]) == (30, "=", alone[0, -1])
    assert [point[ACCURACY] for point in points if point["run"] == 1] == list(alone[0])
    assert {path.stem for path in Path("out").glob("*.pdf")} == {"curves", "heat-map-1", "critical-difference"}


def test_the_lowest_error_ranks_first():
    text = """task = "EvaluatePrequentialRegression -s FriedmanGenerator -i 2000"
    learners = ["TargetMean", "rules.functions.Perceptron"]
    measure = "MEAN ABSOLUTE ERROR"
    summary = "mean"
    seeds = 3"""
    with opened() as store:
        results, _ = carried_out(plan := experiment(text), store)
        report = plan.report(results)
    assert report.main[0].best == [(0, 2)]
    ranks = next(block for block in report.sections["Ranks"] if isinstance(block, Table))
    assert ranks.rows == [["Perceptron", "1.00", "3"], ["TargetMean", "2.00", "0"]]


def test_an_unknown_measure_is_named_and_loses_no_result(moapy_command):
    Path("spec.toml").write_text('task = "EvaluatePrequential -i 10"\nmeasure = "Kapa Statistic"')
    done = moapy_command("experiment", "spec.toml")
    assert (done.returncode, "Did you mean 'Kappa Statistic (percent)'" in done.stderr) == (1, True)
    assert len(tidy("spec-report")) == 1


def test_the_perceptron_study_shows_both_fading_factors(moapy_command):
    done = moapy_command("study", "perceptron", "--out", "out")
    (line,) = (line.split() for line in done.stdout.splitlines() if line.split()[:2] == ["prequential", "1"])
    assert list(map(float, line[2:])) == pytest.approx([73.03, 74.8, 74.11, 74.72, 99.9999, 99], abs=0.005)
    assert "within a point of the paper in 6 of 6 runs" in " ".join(done.stdout.split())
    assert Path("out/curves.png").exists()


def test_a_cell_of_the_perceptron_study_equals_its_task_run_alone():
    with opened() as store:
        results, _ = carried_out(study := PerceptronStudy(20_000), store)
        for _, trial in study.runs[::7]:
            assert_as_alone(trial, results)


def test_a_cell_of_the_semi_supervised_study_equals_its_task_run_alone():
    Path("sets").mkdir()
    moapy.run("WriteStreamToARFFFile -s FriedmanGenerator -m 900 -f sets/Mine.arff.gz")
    with opened() as store:
        results, _ = carried_out(study := SemiSupervisedStudy(Path("sets"), quick=True, seeds=2), store)
        for _, trial in study.runs[::9]:
            assert_as_alone(trial, results)
        study.write(Path("out"), report := study.report(results), results)
    errors = {(row["method"], row["seed"], row["unlabelled"]): float(row["mean relative error"]) for row in tidy("out")}
    gains = [100 * (1 - errors["self-training", seed, "90"] / errors["plain", seed, "90"]) for seed in "12"]
    assert report.main[7].rows[0][0] == "Mine"
    assert report.main[7].rows[0][3].startswith(f"{np.mean(gains):+.1f} ±")
    assert all(
        Path(f"out/{block.file_name}.pdf").exists()
        for block in report.sections["The grid"]
        if isinstance(block, Figure)
    )


def test_the_papers_measure_is_fooled_by_noise_and_a_choice_on_other_seeds_is_not():
    random, papers, on_other_seeds = np.random.default_rng(0), [], []
    for _ in range(300):
        errors = Scores(*(random.normal(1, 0.05, shape) for shape in (10, 10, (10, 6, 10))))
        papers.append(papers_co_training(errors))
        on_other_seeds.append(chosen_setting(errors).against_reference(errors).mean())
        assert papers_self_training(errors) >= 0
    assert (min(papers), np.mean(papers) > 2, abs(np.mean(on_other_seeds)) < 0.8) == (0, True, True)


@pytest.mark.parametrize(
    ("relative", "absolute", "verdict"),
    [
        ([(3, 1), (2, 1)], [(2, 1), (2, 1)], "co-training helps in most cases"),
        ([(3, 1), (0, 1)], [(2, 1), (0, 1)], "co-training helps only on a"),
        ([(50, 9), (-3, 1)], [(-200, 20), (0, 1)], "co-training does not help"),
        ([(3, np.nan), (2, np.nan)], [(3, np.nan), (2, np.nan)], "too few seeds"),
    ],
)
def test_the_verdict_on_co_training_follows_the_intervals(relative, absolute, verdict):
    cells = [("a", 0), ("b", 0)]
    by_cell = [dict(zip(cells, each, strict=True)) for each in ([0.0, 1.0], relative, absolute, [(-9, 1)] * 2)]
    said = answer(papers=by_cell[0], co_training=by_cell[1], co_training_absolute=by_cell[2], self_training=by_cell[3])
    assert verdict in said[-1]
