import gzip
import zipfile
from pathlib import Path

import pytest

from moapy.core.errors import MoapyError
from moapy.experiments.grid import seeded
from moapy.experiments.spec_file import parse_spec, read_spec, spec_text
from moapy.tasks.task import parse_task
from tests.experiments.helpers import experiment

FULL = """
task = "EvaluateInterleavedTestThenTrain -i 1000"
streams = ["data/a b.arff.gz", "RandomRBFGenerator -a 3"]
seeds = [4, 9]
measure = "kappa statistic"
summary = "mean"

[learners]
Bayes = "NaiveBayes"
"My tree" = "HoeffdingTree -t 0.1"

[options]
learner.gracePeriod = [50, 100]
"l.b" = [true, false]
"""


def test_an_option_is_swept_only_where_a_part_has_it():
    plan = experiment(FULL)
    assert list(dict.fromkeys(labels["method"] for labels, _ in plan.runs)) == [
        "Bayes",
        *(f"My tree, gracePeriod {g}, binarySplits {b}" for g in (50, 100) for b in (True, False)),
    ]
    assert len(plan.runs) == 5 * (1 + 2)  # no seed changes a run on the file
    assert str(plan.runs[-1][1].task) == (
        "EvaluateInterleavedTestThenTrain -l (trees.HoeffdingTree -g 100 -t 0.1) "
        "-s (generators.RandomRBFGenerator -i 9 -a 3) -i 1000"
    )


def test_a_saved_spec_opens_the_same_and_finds_its_files_from_its_own_folder(tmp_path):
    spec = parse_spec(FULL, tmp_path / "old")
    (moved := tmp_path / "new").mkdir()
    (moved / "spec.toml").write_text("\ufeff" + spec_text(spec, tmp_path / "old"), encoding="utf-8", newline="\r\n")
    assert read_spec(moved / "spec.toml").cells() == parse_spec(FULL, moved).cells()
    assert spec_text(read_spec(moved / "spec.toml"), moved) == spec_text(spec, tmp_path / "old")
    assert str(moved / "data" / "a b.arff.gz") in str(read_spec(moved / "spec.toml").grid.task)


def test_a_seed_changes_the_rows_and_the_learners_but_not_the_concept():
    task = parse_task("EvaluatePrequentialRegression -l (CoTrainingRegressor -r 5) -s (RandomRBFGenerator -r 3)")
    assert seeded(task, 1) == task
    assert str(seeded(task, 3)) == (
        "EvaluatePrequentialRegression -l (semisupervised.CoTrainingRegressor -l (rules.meta.RandomAMRules -r 3) -r 7) "
        "-s (generators.RandomRBFGenerator -r 3 -i 3)"
    )


def test_seeds_that_change_nothing_run_once():
    assert len(experiment('streams = "a.arff"\nseeds = 5').runs) == 1


def test_a_learner_that_only_moa_has_runs_there():
    plan = experiment('engine = "moa"\nlearners = ["trees.iadem.Iadem2 -n 50", "NaiveBayes"]')
    assert str(plan.runs[0][1].task) == "EvaluatePrequential -l (trees.iadem.Iadem2 -n 50)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learner = []", "Did you mean learners?"),
        ("learners = []", "learners: the list is empty"),
        ("learners = [3]", "expected text"),
        ('learners = ["HoefdingTree"]', "Did you mean trees.HoeffdingTree?"),
        ('learners = ["trees.iadem.Iadem2"]', 'engine = "moa"'),
        ('streams = ["C:\\data\\x.arff"]', "'single quotes'"),
        ('learners = "HoeffdingTree"\noptions.learner.gracePriod = [1]', "Did you mean gracePeriod?"),
        ('learners = "HoeffdingTree"\noptions.l.g = [-1]', "options.l.g: -g .gracePeriod. takes"),
        ('learners = "NaiveBayes"\noptions.learner = "NoChange"', "has a list already"),
        ("options.grace = [1]", "learner.NAME"),
        ("options = 3", "expected a table"),
        ("# nothing", "the spec is empty"),
        ('seeds = "2"', "found '2'"),
        ("seeds = 0", "seeds: expected a count"),
        ("seeds = [1.5]", "seeds: expected a count"),
        ('engine = "weka"', "engine is moapy or moa"),
        ('task = "WriteStreamToARFFFile"', "makes a curve"),
        ('task = "EvaluatePrequential -d out.csv"', "same file"),
        ("seeds = 200000\noptions.i = [1, 2]", "more than 200,000 runs"),
    ],
)
def test_a_fault_in_a_spec_is_named(text, cause):
    with pytest.raises(MoapyError, match=cause):
        experiment(text)


def test_a_file_that_is_no_text_is_refused():
    Path("spec.toml").write_text("seeds = 2", encoding="utf-16")
    with pytest.raises(MoapyError, match="UTF-8"):
        read_spec(Path("spec.toml"))


@pytest.mark.parametrize("name", ["rows.data", "rows.TXT", "rows.dat", "rows.csv.gz", "rows", "my -rows.zip"])
def test_a_stream_may_be_any_data_files_name_and_what_was_read_is_said_once(name, moapy_command):
    rows = "".join(f"K-{i} {i % 7}.5 {'ab'[i % 2]}\n" for i in range(50)).encode()
    Path("in").mkdir()
    if name.endswith(".zip"):
        with zipfile.ZipFile(f"in/{name}", "w") as archive:
            archive.writestr("rows.txt", rows)
    else:
        Path("in", name).write_bytes(gzip.compress(rows) if name.endswith(".gz") else rows)
    Path("in/s.toml").write_text(f'streams = ["{name}"]\nlearners = ["NaiveBayes", "NoChange", "MajorityClass"]\n')
    done = moapy_command("experiment", "in/s.toml", "--store", "s.sqlite", "--jobs", "2")
    assert (done.returncode, done.stderr.count("50 rows, 1 input"), done.stderr.count("left out 'att1'")) == (0, 1, 1)
