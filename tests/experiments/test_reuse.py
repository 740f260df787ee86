"""A stored result stands for a run only while it is whole, and the code that made it is the same."""

import os
import shutil
import struct
from pathlib import Path

import pytest

import moapy
from moapy.experiments.execution.job import Job
from moapy.experiments.execution.trial import Fingerprints
from tests.experiments.helpers import experiment, stored, tidy
from tests.helpers import ACCURACY

TASK = 'task = "EvaluateInterleavedTestThenTrain -s SEAGenerator -i 500"\n'
PLUGIN = """
import importlib, moapy
{top}
class Fixed(moapy.PythonClassifier):
    def learn_one(self, x, y, weight): pass
    def predict_one(self, x):
        {inside}
        return helper.LABEL
"""


@pytest.fixture
def accuracy(moapy_command):
    def run(*options, **environment):
        done = moapy_command("experiment", "spec.toml", "--store=store", *options, **environment)
        assert done.returncode == 0, done.stderr
        run.said = done.stderr
        return float(tidy("spec-report")[0][ACCURACY])

    return run


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("", "from tools import helper"),
        ("helper = importlib.import_module('tools.' + 'helper')", ""),
    ],
)
def test_an_edit_to_what_a_plugin_imports_runs_it_again(top, inside, accuracy):
    Path("tools").mkdir()
    Path("tools/helper.py").write_text("from .deeper import LABEL")
    Path("tools/deeper.py").write_text("LABEL = 0")
    Path("fixed.py").write_text(PLUGIN.format(top=top, inside=inside))
    Path("spec.toml").write_text(f'{TASK}learners = "Fixed"')
    first = accuracy("--plugin=fixed.py")
    Path("tools/deeper.py").write_text("LABEL = 1  # the other")
    assert accuracy("--plugin=fixed.py", "--stored") == first
    assert "1 of them made by other code" in accuracy.said
    assert accuracy("--plugin=fixed.py") == pytest.approx(100 - first)
    assert stored("store") == 2


def test_an_edit_to_moapy_runs_it_again_and_so_does_force(accuracy):
    shutil.copytree(moapy.__path__[0], "copy/moapy")
    Path("spec.toml").write_text(TASK)
    copied = {"PYTHONPATH": os.fspath(Path("copy").absolute())}
    counts = [accuracy() and stored("store"), accuracy(**copied) and stored("store")]
    with Path("copy/moapy/tasks/loop.py").open("a") as source:
        source.write("# changed\n")
    counts += [accuracy(**copied) and stored("store")]
    assert "made by other code" in accuracy.said
    counts += [accuracy() and stored("store"), accuracy("--force") and stored("store")]
    assert counts == [1, 1, 2, 2, 3]


def test_a_process_with_other_code_gives_no_result():
    ((_, trial),) = experiment(TASK).runs
    assert Job((trial,), code="another").outcome() == "moapy's code changed during the experiment"


def test_a_damaged_result_is_noticed_and_run_again(accuracy):
    Path("spec.toml").write_text(TASK)
    first, data = accuracy(), bytearray(Path("store").read_bytes())
    data[data.index(struct.pack("<d", first)) + 6] ^= 4
    Path("store").write_bytes(data)
    assert (accuracy(), "damaged" in accuracy.said) == (first, True)
    assert (accuracy(), "damaged" in accuracy.said, stored("store")) == (first, False, 2)


def test_a_folder_is_known_by_all_its_files():
    Path("parts/a").mkdir(parents=True)
    Path("parts/a/0.parquet").write_text("one")
    before = Fingerprints().digest(Path("parts"))
    assert Fingerprints().digest(Path(shutil.copytree("parts", "moved"))) == before
    Path("parts/a/0.parquet").write_text("two")
    assert Fingerprints().digest(Path("parts")) != before
