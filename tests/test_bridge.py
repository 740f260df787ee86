import gzip
import os
import sys
from pathlib import Path

import pytest

import moapy
from moapy.bridge.comparison import compare_curves
from moapy.bridge.jar import Moa
from moapy.cli.main import main

needs_moa = pytest.mark.skipif(not os.environ.get("MOA_JAR"), reason="set MOA_JAR to test against a real MOA")
TRACE = (
    "java.lang.RuntimeException: outer\n\tat moa.DoTask.main(DoTask.java:1)\nCaused by: java.io.IOException: inner\n"
)


@pytest.fixture
def fake_moa(monkeypatch, arff):
    """Stand a Python program in for Java. It gets the task as its argument."""

    def install(program):
        monkeypatch.setattr(Moa, "find", lambda jar: Moa("java", Path("moa.jar")))
        monkeypatch.setattr(Moa, "command", lambda self, task: [sys.executable, "-c", f"import sys; {program}", task])

    return install


def test_a_stack_trace_is_a_failure_though_moa_exits_with_0(fake_moa, capsys):
    fake_moa(f"print('half a result'); sys.stderr.write({TRACE!r})")
    assert main(["run", "--engine", "moa", "EvaluatePrequential"]) == 1
    assert capsys.readouterr() == ("", "moapy: MOA failed: java.io.IOException: inner\n")


@pytest.mark.parametrize(
    ("pasted", "received"),
    [
        ("EvaluatePrequential -l HoeffdingTree", "EvaluatePrequential -l trees.HoeffdingTree"),
        ('java moa.DoTask "EvaluateClustering -d $(touch x)" > out.csv', "EvaluateClustering -d $(touch x)"),
    ],
)
def test_moa_gets_the_task_alone_and_no_shell_sees_it(pasted, received, fake_moa, capsys):
    fake_moa("print(sys.argv[1])")
    assert main(["run", "--engine", "moa", pasted]) == 0
    assert capsys.readouterr().out.strip() == received
    assert not list(Path().iterdir())


def test_a_missing_jar_or_java_is_an_error_and_no_fallback(arff, monkeypatch, capsys):
    assert main(["run", "--engine", "moa", "--moa-jar", "absent.jar", "EvaluatePrequential -i 1"]) == 1
    assert capsys.readouterr() == ("", "moapy: the MOA jar absent.jar does not exist\n")
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert main(["verify", "--moa-jar", arff("", "moa.jar"), "EvaluatePrequential -i 1"]) == 1
    assert "needs Java" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rows", "verdict", "detail"),
    [
        ("10,9,50,?\n20,9,60,3", "equal", "2 rows of 3 columns"),
        ("10,9,50,?", "equal", "adds a row for the last instance"),
        ("10,9,50,?\n20,9,60.5,3", "close", "at 20 instances, correct (percent) is 60.0 in moapy and 60.5 in MOA"),
        ("10,9,50,1\n20,9,60,3", "close", "nodes is nan in moapy and 1.0 in MOA"),
        ("10,9,52,?\n20,9,60,3", "different", "at 10 instances"),
        ("10,9,50,?\n20,9,60,3\n30,9,60,3", "different", "MOA has 3"),
        ("", "different", "no row"),
    ],
)
def test_comparison(rows, verdict, detail):
    header = "instances,time,correct (percent),nodes\n"
    found = compare_curves(moapy.Curve.from_csv(header + "10,1,50,?\n20,2,60,3"), moapy.Curve.from_csv(header + rows))
    assert found.verdict == verdict
    assert detail in found.detail


@needs_moa
@pytest.mark.parametrize(
    "task",
    [
        "EvaluatePrequential -l HoeffdingTree -s (ArffFileStream -f (my data.arff.gz)) -w 99 -f 700 -d dump.csv",
        "WriteStreamToARFFFile -s RandomRBFGenerator -m 20000 -f out.arff",
    ],
)
def test_verify_against_a_real_moa(task, arff, capsys):
    arff(gzip.compress(moapy.sample_path("random_tree").read_bytes()), "my data.arff.gz")
    assert main(["verify", task]) == 0
    assert capsys.readouterr().out.startswith("equal")
    assert [path.name for path in Path().iterdir()] == ["my data.arff.gz"]


@needs_moa
def test_a_real_moa_reads_what_we_write(arff, capsys):
    arff("@relation r\n@attribute 'x, y' real\n@attribute c {'a b','it\\'s'}\n@data\n" + "1e-9,'a b'\n2,'it\\'s'\n" * 9)
    moapy.run("WriteStreamToARFFFile -s (ArffFileStream -f data.arff) -f out.arff")
    assert main(["verify", "EvaluatePrequential -s (ArffFileStream -f out.arff)"]) == 0
    assert capsys.readouterr().out.startswith("equal")


@needs_moa
def test_a_real_moas_failure_is_noticed(capsys):
    assert main(["run", "--engine", "moa", "EvaluatePrequential -s (ArffFileStream -f absent.arff)"]) == 1
    assert "FileNotFoundException: absent.arff" in capsys.readouterr().err
