"""No output is lost, and none takes the place of something that was whole."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import moapy
from moapy.cli.main import main
from moapy.tasks.outputs import CurveDump
from tests.experiments.helpers import wait_until
from tests.helpers import ACCURACY

MOAPY = [sys.executable, "-m", "moapy", "run"]
TINY = "EvaluatePrequential -s SEAGenerator -i 100"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev")


def files():
    return {path.name: path.read_text() for path in Path().iterdir()}


def started(*command):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c)


@posix
def test_ctrl_c_prints_the_rows_so_far_and_leaves_the_old_result():
    Path("result").write_text("old")
    with started(*MOAPY, "EvaluatePrequential -s SEAGenerator -i -1 -f 1000000 -d dump -O result") as process:
        wait_until(lambda: files().get("dump"))
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate()
    assert (process.returncode, files()["result"], ACCURACY in printed) == (130, "old", True)
    assert "result was not written" in said


@posix
@pytest.mark.parametrize("command", [MOAPY, [sys.executable, "-c", "import moapy, sys; moapy.run(sys.argv[1])"]])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_leaves_the_old_file_and_no_part(command, name):
    Path("out").write_text("old")
    with started(*command, "WriteStreamToARFFFile -s SEAGenerator -m 2000000000 -f out") as process:
        wait_until(lambda: any(path.stat().st_size for path in Path().glob(".*.part")))
        process.send_signal(number := getattr(signal, name))
        said = process.communicate()[1]
    assert (process.returncode, files(), "Traceback" in said) == (-number, {"out": "old"}, False)


@posix
@pytest.mark.parametrize("mode", ["a", "r+"])
@pytest.mark.parametrize(
    ("task", "lines"),
    [
        (f"{TINY} -O /dev/stdout", 2),
        (f"{TINY} -O link", 2),
        (f"{TINY} -d /dev/fd/1 -o /dev/stdout", 104),
        ("WriteStreamToARFFFile -s SEAGenerator -m 5 -h -f /dev/stdout", 5),
    ],
)
def test_standard_output_is_written_to_and_not_replaced(task, lines, mode):
    Path("link").symlink_to("/dev/stdout")
    Path("log").write_text("earlier\n")
    with Path("log").open(mode) as log:
        log.seek(0, os.SEEK_END)
        subprocess.check_call([*MOAPY, task], stdout=log)
        log.write("later\n")
    first, *between, last = Path("log").read_text().splitlines()
    assert (first, len(between), last) == ("earlier", lines, "later")


@posix
def test_a_named_pipe_stays_one():
    os.mkfifo("pipe")
    with started(*MOAPY, f"{TINY} -R -O pipe"):
        assert ACCURACY in Path("pipe").read_text()
    assert Path("pipe").is_fifo()


def test_a_result_that_cannot_take_the_place_of_the_old_one_is_kept(monkeypatch, capsys):
    def refuse(draft, target):
        raise PermissionError(13, "Access is denied")

    moapy.run(TINY)
    Path("result.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    assert main(["run", f"{TINY} -O result.csv"]) == 1
    printed, said = capsys.readouterr()
    kept = Path(said.strip().partition("result.csv: Access is denied. The new file is kept as ")[2])
    assert files() == {"result.csv": "old", kept.name: printed}
    assert ACCURACY in printed


def test_an_output_is_not_put_into_a_folder_that_is_read():
    Path("parts").mkdir()
    with pytest.raises(moapy.MoapyError, match="inside parts, an input"):
        moapy.run("EvaluatePrequential -s (ParquetFileStream -f parts) -O parts/0.parquet")


def test_a_dump_whose_columns_grow_ends_as_a_table_after_what_was_there():
    Path("dump").write_text("earlier\n")
    dump = CurveDump("dump", {"learner": "a, b"})
    for names in ("xy", "xyz", "x"):
        dump.add(tuple(names), moapy.Curve.from_csv("x,y,z\n1,2,3").values[:, : len(names)])
    assert files()["dump"] == 'earlier\nlearner,x,y\n"a, b",1.0,2.0\n"a, b",1.0,2.0\n"a, b",1.0,?\n'
    dump.close()
    assert files()["dump"] == 'earlier\nlearner,x,y,z\n"a, b",1.0,2.0,?\n"a, b",1.0,2.0,3.0\n"a, b",1.0,?,?\n'


def test_the_dump_of_a_growing_ensemble_is_its_curve():
    curve = moapy.run("EvaluatePrequential -l LearnNSE -s SEAGenerator -i 5000 -f 1000 -d dump")
    assert Path("dump").read_bytes() == curve.csv()
