import gzip
import os
import sys
from pathlib import Path

import pytest

import moapy
from moapy.bridge.comparison import compare_curves
from moapy.bridge.jar import Moa
from moapy.cli.main import main
from tests.experiments.helpers import wait_until
from tests.helpers import ACCURACY, arff_text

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


ECHO_INPUT = "import re; print(sys.argv[1]); print(open(re.search(r'-f (\\S+?\\.arff)', sys.argv[1])[1]).read())"
TABLE = ",day,y,note,a\n" + "".join(f"{i},2024-01-{i % 28 + 1:02},{i % 3},word{i},{i % 7}.5\n" for i in range(200))


@pytest.mark.parametrize(
    ("task", "target"),
    [
        ("EvaluatePrequential -s ({})", "{0,1,2}"),
        ("EvaluatePrequential -l (trees.HoeffdingOptionTree -g 9) -s ({})", "{0,1,2}"),
        ("EvaluatePrequentialRegression -l trees.ORTO -s (FilteredStream -s ({}))", "numeric"),
        ("EvaluateConceptDrift -s ({})", "{0,1,2}"),
        ("EvaluatePrequentialPredictionIntervals -s '{}'", "numeric"),
        ("EvaluateModelRegression -m (LearnModelRegression -s ({}))", "numeric"),
    ],
)
def test_moa_gets_the_columns_that_moapy_learns_from(task, target, fake_moa, arff, capsys):
    fake_moa(ECHO_INPUT)
    assert main(["run", "--engine", "moa", task.format(f"CsvFileStream -f {arff(TABLE, 'a.csv')} -c 3")]) == 0
    received, *lines = filter(None, capsys.readouterr().out.splitlines())
    assert "CsvFileStream" not in received
    assert ".arff -c 2" in received
    assert lines[1:6] == [
        "@attribute day numeric",
        f"@attribute y {target}",
        "@attribute a numeric",
        "@data",
        "1.7040672E12,0.0,0.5" if target == "numeric" else "1.7040672E12,0,0.5",
    ]


@needs_moa
@pytest.mark.parametrize("stream", ["CsvFileStream -f a.csv -c 3", "ArffFileStream -f a.arff"])
def test_a_real_moa_agrees_on_a_file_with_dates_and_strings(stream, arff, monkeypatch):
    arff(TABLE, "a.csv")
    rows = [(f"2024-01-{i % 28 + 1:02}", f"w{i}", "éè?"[i % 3].join("''"), "ab"[i % 3 > 0]) for i in range(200)]
    arff(arff_text(["d date yyyy-MM-dd", "s string", "k {é,è,'?'}", "c {a,b}"], rows), "a.arff")
    monkeypatch.setenv("LC_ALL", "C")
    assert main(["verify", f"EvaluatePrequential -s ({stream}) -f 50"]) == 0


@pytest.mark.parametrize(
    "task",
    [
        "EvaluatePrequential -l trees.HoeffdingOptionTree -s (ArffFileStream -f data.arff) -O data.arff",
        "EvaluatePrequential -l (trees.HoeffdingOptionTree -f ./data.arff) -s (CsvFileStream -f data.arff)",
        "EvaluateClustering -s (FileStream -arffFile data.arff) -dumpFile (data.arff)",
        "moa.tasks.EvaluateModelMultiLabel -m file:data.arff -o data.arff",
        "WriteStreamToARFFFile -f data.arff -s (BootstrappedStream -s (ArffFileStream -f 'data.arff'))",
    ],
)
def test_moa_is_not_let_write_over_an_input(task, fake_moa, arff, capsys):
    fake_moa("print('ran')")
    arff("rows")
    assert main(["run", "--engine", "moa", task]) == 1
    assert "both an input and an output" in capsys.readouterr().err


@pytest.mark.parametrize(
    "task", ["WriteStreamToARFFFile -f kept", "LearnModel -l trees.HoeffdingOptionTree -taskResultFile kept"]
)
def test_what_moa_writes_replaces_a_file_only_when_it_is_whole(task, fake_moa, arff, capsys):
    write = "open(name := sys.argv[1].split()[-1], 'w').write('new'); print(name)"
    arff("old", "kept")
    fake_moa(f"{write}; sys.stderr.write({TRACE!r})")
    assert main(["run", "--engine", "moa", task]) == 1
    fake_moa(f"{write}; sys.stdout.flush(); import time; time.sleep(300)")
    assert Moa.find(None).run_text(task, lambda _: wait_until(lambda: len(list(Path().iterdir())) > 1)) == ""
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept": "old"}
    fake_moa(write)
    assert main(["run", "--engine", "moa", task]) == 0
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept": "new"}
    assert capsys.readouterr().out.strip() == "kept"


def test_only_the_memory_options_of_a_pasted_command_reach_java():
    pasted = 'java –Xmx4G "-Xss16m" -javaagent:a.jar -Dx=-Xmx1g -cp moa.jar moa.DoTask "LearnModel -O -Xmx2g"'
    plain = Moa("java", Path("moa.jar"))
    added = [word for word in plain.as_pasted_in(pasted).command("T") if word not in plain.command("T")]
    assert added == ["-Xmx4G", "-Xss16m"]


@needs_moa
def test_a_real_moa_keeps_to_a_pasted_memory_limit(capsys):
    pasted = "java -Xmx32m moa.DoTask EvaluatePrequential -i 10 -s (generators.RandomRBFGenerator -n 2000000)"
    assert main(["run", "--engine", "moa", pasted]) == 1
    assert "To give it more memory" in capsys.readouterr().err


@needs_moa
@pytest.mark.parametrize(("variable", "language"), [("JAVA_TOOL_OPTIONS", "de"), ("_JAVA_OPTIONS", "fr")])
def test_a_real_moa_prints_the_same_in_any_locale(variable, language, monkeypatch, capsys):
    monkeypatch.setenv(variable, f"-Duser.language={language} -Duser.language.format={language}")
    assert (
        main(
            [
                "verify",
                "EvaluateModelRegression -m (LearnModelRegression -l TargetMean -m 99 -s {0}) -s {0} -i 2000".format(
                    "HyperplaneGeneratorForRegression"
                ),
            ]
        )
        == 0
    )
    assert capsys.readouterr().out.startswith("equal")


def test_the_advice_for_a_jar_names_a_version_that_works(fake_moa, capsys):
    fake_moa("sys.stderr.write('java.lang.Exception: not an instance of MetaMainTask\\n\\tat a.b(c)\\n')")
    assert main(["run", "--engine", "moa", "EvaluatePrequential"]) == 1
    assert "capymoa==0.12.0" in capsys.readouterr().err


@pytest.fixture
def unlike_files(arff):
    """The second has its columns in another order, and lacks a label of an input and of the target."""
    rows = [(i % 7 + i % 3 * 1.3, "pqr"[i % 3], "abc"[i % 3]) for i in range(300)]
    arff("x,k,y\n" + "".join(f"{x},{k},{y}\n" for x, k, y in rows), "a.csv")
    arff("k,x,y\n" + "".join(f"{k},{x},{y}\n" for x, k, y in rows if y != "a"), "b.csv")
    arff(arff_text(["x real", "k {p,q,r}", "y {a,b,c}"], rows), "c.arff")


@needs_moa
@pytest.mark.parametrize(
    "task",
    [
        "EvaluateModel -m (LearnModel -s (CsvFileStream -f a.csv)) -s (CsvFileStream -f b.csv) -f 100",
        "EvaluatePrequential -s (ConceptDriftStream -s (CsvFileStream -f a.csv) -d (CsvFileStream -f b.csv) -p 99 -w 1)"
        " -i 250 -f 50",
        "EvaluatePrequential -s (ArffFileStream -f c.arff -ignore k) -f 50",
        "EvaluatePrequential -s (ArffFileStream -f c.arff -c k) -f 50",
    ],
)
def test_a_real_moa_agrees_on_columns_and_labels_that_go_by_name(task, unlike_files, capsys):
    assert main(["verify", task]) == 0
    assert capsys.readouterr().out.startswith("equal")


@needs_moa
def test_a_learner_that_only_moa_has_is_tested_under_the_header_that_it_was_trained_with(unlike_files, capsys):
    training = "LearnModel -l trees.HoeffdingOptionTree -s (CsvFileStream -f a.csv)"
    assert main(["run", "--engine=moa", f"EvaluateModel -m ({training}) -s (CsvFileStream -f b.csv) -f 100"]) == 0
    assert list(moapy.Curve.from_csv(capsys.readouterr().out.strip())[ACCURACY]) == [100, 100]


def test_an_option_that_moa_lacks_is_refused_by_name(fake_moa, capsys):
    assert main(["run", "--engine", "moa", "EvaluatePrequential -l (meta.OzaBag -r 7)"]) == 1
    assert "MOA's meta.OzaBag has no option -r (randomSeed)" in capsys.readouterr().err
