"""Each runs in a process of its own, since a plugin stays registered."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import moapy
from tests.experiments.helpers import tidy
from tests.helpers import ACCURACY

LAST = """
import moapy

class Last(moapy.PythonClassifier):
    shift: int = 0
    awake: bool = True

    def start(self, header):
        self.last = 0

    def predict_one(self, x):
        return self.last + self.shift if self.awake else None

    def learn_one(self, x, y, weight):
        self.last = y
"""
TASKS = [
    "EvaluatePrequential -l {} -i 500",
    "EvaluatePeriodicHeldOutTest -l {} -i 200 -f 100 -n 100",
    "EvaluatePrequentialCV -l {} -i 300 -w 3",
    "EvaluatePrequentialDelayed -l {} -i 500 -k 7 -p 10",
    "EvaluatePrequentialDelayedCV -l {} -i 300 -w 3 -k 5",
    "EvaluateInterleavedChunks -l {} -i 500 -c 50 -f 100",
    "EvaluateModel -m (LearnModel -l {} -m 5) -i 100",
]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@pytest.fixture
def plugin():
    Path("last.py").write_text(LAST)
    return "--plugin=last.py"


def test_a_plain_learner_runs_in_every_task_as_its_compiled_twin_does():
    done = python(f"""{LAST}
import numpy.testing
for task in {TASKS}:
    ours, twin = (moapy.run(task.format(name)) for name in ("Last", "NoChange"))
    for name in ours.names:
        if "correct" in name or "instances" in name:
            numpy.testing.assert_array_equal(ours[name], twin[name], task)
print(Last().partial_fit([[0], [0]], ["b", "a"]).predict([0]), moapy.parse("Last -a false").awake)
""")
    assert (done.stderr, done.stdout) == ("", "a False\n")


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("EvaluatePrequential -l (OzaBag -l Last)", "plugins.Last is plain Python, so it cannot be inside"),
        ("LearnModel -l Last -O m.moa", "plain Python"),
        ("EvaluatePrequential -l (Last -s 9)", "Last failed: ValueError"),
        ("EvaluatePrequential -l Last -i 9 -O last.py", "both a plugin and an output"),
    ],
)
def test_what_a_plain_learner_cannot_do_is_refused(moapy_command, plugin, task, cause):
    done = moapy_command("run", plugin, task)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("self.last = y", "self.last = y / 0", "last.py, line 15: ZeroDivisionError"),
        ("self.last = 0", "self.last = nothing", "last.py, line 9: NameError"),
        ("import moapy", "import moapy, nothing", "last.py, line 2: ModuleNotFoundError"),
        ("def start(", "def __init__(", "last.py, line 4: Last can have no __init__"),
        ("self.last = 0", "self.values = 0", "last.py, line 9: AttributeError: `values` holds"),
        ("shift: int = 0", "shift: int =", "last.py, line 5: SyntaxError"),
    ],
)
def test_a_fault_in_a_plugin_is_shown_at_its_line(moapy_command, plugin, old, new, cause):
    Path("last.py").write_text(LAST.replace(old, new))
    done = moapy_command("run", plugin, "EvaluatePrequential -l Last -i 10")
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_an_experiment_runs_a_plugin_and_again_when_it_changes(moapy_command, plugin):
    def accuracies():
        assert moapy_command("experiment", "spec.toml", plugin, "--store=store").returncode == 0
        return [row[ACCURACY] for row in tidy("spec-report")]

    Path("spec.toml").write_text('task = "EvaluatePrequential -i 300"\nlearners = ["Last", "NoChange"]')
    assert len(set(accuracies())) == 1
    Path("last.py").write_text(LAST.replace("self.last = y", "self.last = 1 - y"))
    assert sum(map(float, accuracies())) == pytest.approx(100, abs=1)


def test_an_entry_point_is_found(moapy_command, plugin):
    Path("last-1.dist-info").mkdir()
    Path("last-1.dist-info/METADATA").write_text("Name: last\nVersion: 1\n")
    Path("last-1.dist-info/entry_points.txt").write_text("[moapy.plugins]\nlast = last\n")
    path = os.pathsep.join([".", os.environ.get("PYTHONPATH", "")])
    done = moapy_command("check", "EvaluatePrequential -l (Last -shift 1)", PYTHONPATH=path)
    assert done.stdout == "EvaluatePrequential -l (plugins.Last -s 1)\n"


PAGE = (Path(__file__).parents[1] / "docs/architecture.md").read_text(encoding="utf-8")
CONSTANT = (Path(__file__).parent / "stored/constant.py.txt").read_text(encoding="utf-8")
"""The example of version 0.1.0, which declares no state."""


def test_the_architecture_pages_learner_is_a_plugin_that_can_be_saved(moapy_command):
    Path("streak.py").write_text(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[0])
    Path("d.csv").write_text("x,y\n1,a\n2,b\n3,b\n4,a\n")
    moapy_command("run", "--plugin=streak.py", "LearnModel -l Streak -s (CsvFileStream -f d.csv) -O m.moa")
    moapy_command("run", "--plugin=streak.py", "EvaluateModel -m file:m.moa -s (CsvFileStream -f d.csv) -o out.csv")
    assert Path("out.csv").read_text().split() == ["1,0", "1,1", "1,1", "1,0"]


def test_a_compiled_plugin_is_a_learner_that_a_bag_takes(moapy_command):
    Path("beside.py").write_text("")
    Path("constant.py").write_text(f"{CONSTANT}\nimport beside")
    task = "EvaluatePrequential -l (OzaBag -l (Constant -c 1)) -i 100"
    done = moapy_command("run", "--plugin=constant.py", task, PYTHONSAFEPATH="1")
    assert moapy.Curve.from_csv(done.stdout)["Kappa Statistic (percent)"] == [0]
    moapy_command("run", "--plugin=constant.py", "LearnModel -l Constant -m 5 -O m.moa")
    assert "--plugin" in moapy_command("run", "EvaluateModel -m file:m.moa").stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("votes[self.label]", "votes[self.lable]", "line 29: .*ConstantModel has no field or method lable"),
        ("pass", "self.label += weight / 2", "line 32: .*label would cut off a fraction"),
        ("pass", "self.label = len(x * 2)", "line 3.: .*@allocates"),
        ("pass", "self.label = int(x[y])", "line 32: .*getitem"),
        ("votes[self.label] = 1.0", "return self.label", "line 27: .*must return nothing"),
        (", weight: float", "", "line 31: .*3 parameters, and is given 4"),
        ("def learn", "def lern", "needs a method learn"),
        ("super().__init__()", "pass", r"super\(\).__init__"),
        ("self.label = label", "self.label = []", "line 16: .*the field label must be"),
        ("return ConstantModel", "ConstantModel", "must return a Model"),
    ],
)
def test_a_mistake_in_a_compiled_learner_takes_one_line_to_say(moapy_command, old, new, cause):
    Path("constant.py").write_text(CONSTANT.replace(old, new))
    done = moapy_command("run", "--plugin=constant.py", "EvaluatePrequential -l Constant -i 10 -S")
    assert (done.returncode, bool(re.fullmatch(f"moapy: .*{cause}.*\n", done.stderr))) == (1, True), done.stderr


def test_a_plain_learner_may_answer_in_any_natural_way():
    done = python(f"""{LAST}
import numpy as np
for answer in (np.True_, 1.0, {{1: 0.8}}, [-9.0, -1.0]):
    Last.predict_one = lambda self, x: answer
    print(Last().fit([[0], [0]], ["a", "b"]).predict_proba([0]).tolist())
""")
    assert (done.stderr, done.stdout) == ("", "[0.0, 1.0]\n" * 4)


def test_foreign_estimators_get_weights_labels_and_seeds_or_are_refused():
    done = python("""
import moapy, numpy as np, pytest
from moapy.experiments.grid import seeded
from river import linear_model, preprocessing, tree
from sklearn.linear_model import SGDClassifier

X, y = np.zeros((200, 1)), np.arange(200) % 2
scaled = moapy.plug_in(preprocessing.StandardScaler() | linear_model.LogisticRegression(), name="Scaled")
assert scaled().fit(X, y, sample_weight=np.where(y, 20, 1)).predict_proba(X[0])[1] > 0.8
with pytest.raises(moapy.MoapyError, match="for two classes"):
    scaled().fit(X, np.arange(200) % 3)
words = {"word": np.where(y, "up", "down")}
assert moapy.plug_in(tree.HoeffdingTreeClassifier)().fit(words, y).score(words, y) == 1
assert seeded(moapy.plug_in(SGDClassifier(random_state=0))(), 3).random_state == 2
""")
    assert done.stderr == ""


def test_river_and_scikit_learn_give_their_own_results():
    done = python("""
import moapy, numpy as np
from river import tree
from sklearn.linear_model import SGDRegressor

X = np.random.default_rng(0).random((400, 2))
labels, numbers = (X[:, 0] > X[:, 1]).astype(int), X @ [1, 2]
river, sgd = tree.HoeffdingTreeClassifier(grace_period=20), SGDRegressor(eta0=0.2, random_state=0)
for x, label, number in zip(X, labels, numbers):
    river.learn_one({"x1": x[0], "x2": x[1]}, label)
    sgd.partial_fit([x], [number])
moapy.plug_in(tree.HoeffdingTreeClassifier, name="RiverTree")
ours = moapy.parse("RiverTree -grace_period 20").partial_fit(X, labels).predict_proba([0.4, 0.5])
print(np.isclose(ours[1], river.predict_proba_one({"x1": 0.4, "x2": 0.5})[1]))
ours = moapy.plug_in(SGDRegressor(random_state=0))(eta0=0.2).partial_fit(X, numbers)
print(ours.predict(X[0]) == sgd.predict(X[:1])[0])
""")
    assert (done.stderr, done.stdout) == ("", "True\nTrue\n")
