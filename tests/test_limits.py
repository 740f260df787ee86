"""Past a limit comes a quick refusal, and a hostile machine gives an error or the right result."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import moapy
from tests.helpers import ACCURACY, arff_text

resource = pytest.importorskip("resource")
MOAPY = [sys.executable, "-m", "moapy"]
TINY = "EvaluatePrequential -l NoChange -s STAGGERGenerator -i 3000 -f 1"


def capped(*words, command=MOAPY, **limits):
    """The caps are on processor time and on memory, so a busy machine does not matter."""

    def cap():
        for name, most in {"CPU": 60, "DATA": 2 << 30, **limits}.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))

    environment = {**os.environ, "MOAPY_DATA": "data"}
    return subprocess.run([*command, *words], capture_output=True, text=True, preexec_fn=cap, env=environment)


def assert_refused(done, cause):
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-l " + "(OzaBag -l " * 60 + "NoChange" + ")" * 60, "nested more than 50 deep"),
        ("-l " + "(OzaBag -s 1 -l " * 6 + "NoChange" + ")" * 6, "nested 6 deep"),
        ("-l (OzaBag -s 100001)", "from 1 to 100000"),
        ("-l (OzaBag -s 1000 -l (OzaBag -s 1000))", "100,000 models"),
        ("-s (RandomRBFGenerator -a 1000001)", "to 1000000"),
        ("-s (RandomRBFGenerator -c 1000001)", "to 1000000"),
        ("-s (RandomRBFGenerator -n 2000000000)", "more memory"),
        ("-e (WindowClassificationPerformanceEvaluator -w 2000000000)", "more memory"),
    ],
    ids=["nesting", "learners", "members", "nested members", "attributes", "labels", "centres", "window"],
)
def test_a_task_past_a_limit(options, cause):
    assert_refused(capped("run", f"EvaluatePrequential {options}"), cause)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("EvaluatePrequential -s (RandomTreeGenerator -d 40 -l 39)", "50,000,000 nodes"),
        ("EvaluatePrequential -s (RandomTreeGenerator -d 1000 -u 900000)", "50,000,000 nodes"),
        ("EvaluatePrequential -s (RandomTreeGenerator -o 600000 -u 600000)", "1,000,000 attributes"),
        ("EvaluatePrequential -s (RandomRBFGeneratorDrift -n 200000 -k 200000 -a 1000 -s 1)", "200,000 centres (-n)"),
        ("WriteStreamToARFFFile -f a -s (CacheShuffledStream -m 100000000)", "shuffling 100,000,000 rows"),
        ("EvaluatePrequential -l (kNN -w 90000000)", "holding 90,000,000 rows (-w of lazy.kNN)"),
        ("EvaluatePrequentialCV -w 50 -e (WindowClassificationPerformanceEvaluator -w 9000000)", "9,000,000 rows"),
        ("EvaluatePrequentialDelayed -k 90000000", "(-k of EvaluatePrequentialDelayed)"),
        ("EvaluateInterleavedChunks -c 90000000", "(-c of EvaluateInterleavedChunks)"),
        ("EvaluatePeriodicHeldOutTest -c -n 90000000", "the rows to test on (-n)"),
        ("EvaluatePrequential -l (OzaBag -s 9000) -s (RandomRBFGenerator -a 9000)", "9,000 models of 9,000 inputs"),
        ("EvaluatePrequential -s (RandomRBFGenerator -a 90000 -c 9000)", "90,000 inputs and 9,000 classes"),
        ("EvaluatePrequentialCV -w 90000 -s (ArffFileStream -f wide.arff)", "90,000 models of 3,000 inputs"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_refusal_comes_before_the_memory_is_spent(task, cause):
    Path("wide.arff").write_text(arff_text([*(f"a{i} real" for i in range(3000)), "c {a,b}"], [[0] * 3000 + ["a"]]))
    program = "import sys; from moapy.cli.main import main; main(sys.argv[1:]); print(open('/proc/self/status').read())"
    done = capped("-c", program, "run", task, command=[sys.executable])
    assert cause in done.stderr
    assert int(done.stdout.partition("VmHWM:")[2].split()[0]) < 800 << 10


def test_a_window_that_the_run_cannot_fill_is_no_reason_to_refuse():
    assert capped("run", "EvaluatePrequential -l (kNN -w 2000000000) -i 100").returncode == 0


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        (lambda: "".join(f"@attribute a{i} numeric\n" for i in range(1_000_001)), "1,000,000 attributes"),
        (lambda: "@attribute a {" + ",".join(map(str, range(1_000_001))) + "}\n", "1,000,000 labels"),
        (lambda: "@attribute " + "a" * (65 << 20), "64 MiB"),
    ],
    ids=["attributes", "labels", "line"],
)
def test_a_file_past_a_limit(header, cause):
    Path("big.arff").write_text(f"@relation big\n{header()}@data\n")
    assert_refused(capped("run", "EvaluatePrequential -s (ArffFileStream -f big.arff)"), cause)


def test_a_grid_past_its_limit():
    Path("spec.toml").write_text("".join(f"options.{letter} = {list(range(1, 1001))}\n" for letter in "ift"))
    assert_refused(capped("experiment", "spec.toml"), "200,000 runs")


@pytest.mark.parametrize(
    "task",
    [
        f"{TINY} -O kept",
        "WriteStreamToARFFFile -m 3000 -f kept",
        "LearnModel -s (RandomRBFGenerator -a 500) -m 9 -O kept",
    ],
)
def test_a_full_disk_is_named_and_leaves_the_old_file(task):
    Path("kept").write_text("old")
    assert_refused(capped("run", task, FSIZE=10_000), "kept: File too large")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept": "old"}


def test_a_full_disk_under_an_experiment_is_named_and_it_carries_on_later():
    Path("spec.toml").write_text(f'task = "{TINY}"\nseeds = 3')
    assert_refused(capped("experiment", "spec.toml", "--jobs=1", FSIZE=800_000), "cannot use the stored runs")
    assert "1 of them stored" in capped("experiment", "spec.toml").stderr


def test_a_report_replaces_no_file_but_its_own():
    Path("results.csv").write_text("mine")
    Path("spec.toml").write_text(f'task = "{TINY}"')
    assert_refused(capped("experiment", "spec.toml", "--out=."), "would replace results.csv")
    assert [capped("experiment", "spec.toml").returncode for _ in range(2)] == [0, 0]
    Path("spec.toml").write_text('streams = "spec-report/results.csv"')
    assert_refused(capped("experiment", "spec.toml"), "both an input")
    assert Path("results.csv").read_text() == "mine"


def test_processes_that_compile_at_once_and_a_damaged_cache_give_the_right_result():
    def accuracies(count):
        environment = {**os.environ, "MOAPY_CACHE": "cache"}
        runs = [
            subprocess.Popen([*MOAPY, "run", TINY], stdout=subprocess.PIPE, text=True, env=environment)
            for _ in range(count)
        ]
        return [list(moapy.Curve.from_csv(run.communicate()[0])[ACCURACY]) for run in runs]

    expected = list(moapy.run(TINY)[ACCURACY])
    assert accuracies(2) == [expected] * 2
    for path in sorted(Path("cache").iterdir())[::3]:
        path.write_bytes(path.read_bytes()[:-40] + bytes(20))
    assert accuracies(1) == [expected]


def test_a_tree_reads_no_input_of_a_stream_that_has_none(moapy_command):
    task = "EvaluatePrequential -l HoeffdingTree -s (RandomTreeGenerator -o 0 -u 0 -d 0) -i 500 -S"
    done = moapy_command("run", task, NUMBA_BOUNDSCHECK="1")
    assert (done.returncode, done.stderr) == (0, "")
