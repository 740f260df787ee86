import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client

import moapy
from moapy.experiments.execution.results import Results
from moapy.experiments.memory import KILLED
from tests.experiments.helpers import assert_as_alone, carried_out, experiment, opened, stored, tidy, wait_until
from tests.helpers import ACCURACY
from tests.test_plugins import LAST

MOAPY = [sys.executable, "-m", "moapy"]
LONG_GRID = """
task = "EvaluateInterleavedTestThenTrain -i 200000 -f 50000"
learners = ["HoeffdingTree", "NaiveBayes"]
streams = ["RandomRBFGenerator", "CacheShuffledStream -s (ArffFileStream -f rows.arff)"]
seeds = 15
"""


@pytest.fixture
def rows():
    return Path(shutil.copy(moapy.sample_path("random_tree"), "rows.arff"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    shutil.copy(moapy.sample_path("random_tree"), folder / "rows.arff")
    (folder / "spec.toml").write_text(LONG_GRID)
    printed = subprocess.check_output([*MOAPY, "experiment", "spec.toml", "--store=store"], cwd=folder, text=True)
    return printed, scores(folder / "spec-report")


def scores(folder):
    return [{name: cell for name, cell in row.items() if name != "task"} for row in tidy(folder)]


def started(*options):
    Path("spec.toml").write_text(LONG_GRID)
    return subprocess.Popen(
        [*MOAPY, "experiment", "spec.toml", "--store=store", *options], stdout=subprocess.PIPE, text=True
    )


@pytest.mark.parametrize(
    "text",
    [
        'task = "EvaluatePrequential -i 3000 -f 1000"\nlearners = "HoeffdingTree"\n'
        'options.e = ["WindowClassificationPerformanceEvaluator -w 7", "BasicClassificationPerformanceEvaluator -o"]',
        'task = "EvaluatePeriodicHeldOutTest -i 2000 -f 1000 -n 500"\noptions.e.o = [true, false]',
        'task = "EvaluatePrequentialSemiSupervised -i 2000 -f 500"\noptions = { z = [50, 90], "l.t" = [0, 0.2], '
        'e = ["BasicRegressionPerformanceEvaluator", "WindowRegressionPerformanceEvaluator"] }',
        f"task = 'EvaluatePrequentialSemiSupervised -i 2000'\nstreams = '{moapy.sample_path('planes_unlabelled')}'\n"
        "options.l.t = [0, 0.3]",
    ],
    ids=["evaluators", "held out", "warm-up", "unlabelled warm-up"],
)
def test_runs_that_share_work_equal_those_run_alone(text):
    with opened() as store:
        results, _ = carried_out(plan := experiment(text), store, processes=1)
        assert len(plan.runs) > 1
        for _, trial in plan.runs:
            assert_as_alone(trial, results)


def test_results_are_found_by_a_files_content_and_not_by_its_name(rows):
    def stored_before(name):
        return carried_out(experiment(f'streams = "{name}"'), store)[1].stored_before

    with opened() as store:
        assert [stored_before(rows), stored_before(rows)] == [0, 1]
        assert stored_before(shutil.copy(rows, "moved.arff")) == 1
        rows.write_text("".join(rows.read_text().splitlines(keepends=True)[:-1]))
        assert stored_before(rows) == 0


def test_another_version_does_not_use_the_results(monkeypatch):
    with opened() as store:
        carried_out(plan := experiment('task = "EvaluatePrequential -i 10"'), store)
        monkeypatch.setattr("moapy.experiments.execution.trial.__version__", "99")
        plan.look_up(results := Results(store))
        assert not len(results)


def test_a_file_that_changes_midway_leaves_no_result(rows):
    with opened() as store:
        results = Results(store)
        experiment('streams = "rows.arff"').carry_out(results, lambda _: os.utime(rows, (1, 1)))
        assert (len(results), *results.failures.values()) == (0, f"{rows.absolute()}: it changed during the experiment")


def test_a_failed_run_is_reported_and_stops_no_other(moapy_command, rows):
    Path("broken.arff").write_text(rows.read_text() + "what\n")
    Path("spec.toml").write_text('streams = ["broken.arff", "absent.arff", "rows.arff"]')
    done = moapy_command("experiment", "spec.toml")
    assert done.returncode == 1
    assert all(words in done.stderr for words in ("broken.arff, line", "absent.arff: No such", "2 of 3 runs failed"))
    assert "Traceback" not in done.stderr
    accuracy = moapy.run("EvaluateInterleavedTestThenTrain -s (ArffFileStream -f rows.arff)")[ACCURACY][-1]
    assert [row["score"] for row in tidy("spec-report")] == ["", "", str(accuracy)]
    assert f"{accuracy:.2f}" in done.stdout
    assert "## Failures" in Path("spec-report/report.md").read_text(encoding="utf-8")


def test_a_run_whose_process_is_killed_stops_no_other():
    def kill_once(progress):
        for child in psutil.Process().children() if not killed else ():
            if "spawn_main" in " ".join(child.cmdline()) and child.pid not in others:
                killed.append(child.kill())

    killed, others = [], {child.pid for child in psutil.Process().children()}
    with opened() as store:
        results = Results(store)
        experiment('task = "EvaluatePrequential -i 100"\nseeds = 3').carry_out(results, kill_once, processes=1)
        assert (len(results), *results.failures.values()) == (2, KILLED)


def test_killed_and_started_again_it_gives_the_same_table(rows, unbroken):
    for least in (1, 20):
        with started() as process:
            wait_until(lambda least=least: stored("store") >= least)
            workers = psutil.Process(process.pid).children()
            process.kill()
        wait_until(lambda workers=workers: not any(map(is_alive, workers)))
    assert stored("store") < 60
    assert (started().communicate()[0], scores("spec-report")) == unbroken
    assert stored("store") == 60


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_cluster_is_sent_its_files_and_gives_the_same_table_though_it_loses_a_worker(rows, unbroken, tmp_path):
    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, "--host=127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0", f"--scheduler-file={tmp_path / 'scheduler.json'}"]
        process = stack.enter_context(subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    (elsewhere := tmp_path / "cluster").mkdir()
    with ExitStack() as stack:
        dask("scheduler", "--port=0")
        workers = [dask("worker", "--nthreads=1", "--no-nanny", f"--local-directory=worker{i}") for i in range(2)]
        with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        process = stack.enter_context(started(f"--scheduler={address}"))
        wait_until(lambda: stored("store") >= 10)
        workers[0].kill()
        assert stored("store") < 60
        assert (process.communicate()[0], scores("spec-report")) == unbroken
        Path("last.py").write_text(LAST)
        Path("own.toml").write_text('task = "EvaluatePrequential -i 50"\nlearners = ["Last", "NoChange"]')
        subprocess.check_call([*MOAPY, "experiment", "own.toml", "--plugin=last.py", f"--scheduler={address}"])
        assert len({row[ACCURACY] for row in tidy("own-report")}) == 1
    assert rows.read_bytes() in [copy.read_bytes() for copy in elsewhere.rglob("*.arff")]


@pytest.mark.skipif(not os.environ.get("MOA_JAR"), reason="needs MOA_JAR")
def test_both_engines_give_the_same_table(moapy_command, rows):
    Path("spec.toml").write_text(
        'task = "EvaluatePrequential -i 5000 -f 1000"\nstreams = ["rows.arff", "RandomRBFGenerator"]'
    )
    ours, theirs = (moapy_command("experiment", "spec.toml", "--engine", engine) for engine in ("moapy", "moa"))
    assert (theirs.returncode, theirs.stdout) == (0, ours.stdout)
    assert [row["engine"] for row in tidy("spec-report")] == ["moa"] * 2
