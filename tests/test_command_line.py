import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import moapy
from moapy.cli.main import main
from tests.helpers import ACCURACY

TASK = "EvaluatePrequential -l NoChange -i 1000"


@pytest.mark.parametrize("words", [[TASK], TASK.split(), [TASK, "--threads", "1"], ["-"]])
def test_run_prints_the_curve_and_nothing_else(words, moapy_command):
    expected = moapy.run(TASK)
    done = moapy_command("run", *words, stdin=TASK)
    assert (done.returncode, done.stderr) == (0, "")
    assert moapy.Curve.from_csv(done.stdout)[ACCURACY] == expected[ACCURACY]


def test_the_first_run_says_that_it_compiles(moapy_command):
    first, second = (moapy_command("run", TASK, "-R", MOAPY_CACHE="cache") for _ in range(2))
    assert "compiling" in first.stderr
    assert (first.stdout, second.stdout, second.stderr) == ("", "", "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["check", "EvaluatePrequential -l NoChang"],
            "  EvaluatePrequential -l NoChang\n" + " " * 25 + "^^^^^^^\nmoapy: there is no",
        ),
        (["run", "EvaluatePrequential -s (ArffFileStream -f absent.arff)"], "absent.arff: No such file"),
        (["run", "--threads", "0", TASK], "threads must be 1 or more"),
        (["help", "HoefdingTree"], "Did you mean trees.HoeffdingTree?"),
        (["list", "zzz"], "no component"),
    ],
)
def test_a_failure_names_its_cause(words, message, capsys):
    assert main(words) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["check", TASK], "EvaluatePrequential -l functions.NoChange -i 1000\n"),
        (["list"], "trees.HoeffdingTree"),
        (["help", "HoeffdingTree"], "-g gracePeriod"),
    ],
)
def test_commands_that_run_nothing_load_no_compiler(words, expected, moapy_command):
    done = moapy_command(*words, PYTHONPROFILEIMPORTTIME="1")
    assert expected in done.stdout
    assert "numpy" in done.stderr
    assert "numba" not in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_prints_the_rows_so_far():
    command = [sys.executable, "-m", "moapy", "run", "EvaluatePrequential -i -1 -f 1000000 -d dump.csv"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 - a background job ignores it
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=restore
    ) as process:
        while process.poll() is None and not (Path("dump.csv").exists() and Path("dump.csv").stat().st_size):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert len(moapy.Curve.from_csv(output)) >= 1
    assert output == Path("dump.csv").read_text()


def test_missing_qt_libraries_are_named(monkeypatch, capsys):
    def fail(name):
        raise ImportError("libEGL.so.1: cannot open shared object file: No such file or directory")

    monkeypatch.setattr("moapy.cli.qt_check.import_module", fail)
    assert main(["gui"]) == 1
    message = capsys.readouterr().err
    assert "libEGL.so.1" in message
    assert "apt install libegl1" in message
