import gzip
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_equal

import moapy
from moapy.tasks.task import parse_task
from tests.helpers import ACCURACY, arff_text, results

LEARN = "LearnModel -l trees.HoeffdingTree -m 3000"
TEST = "-s (generators.RandomTreeGenerator -i 2) -i 2000 -f 1000"


@pytest.fixture
def saved():
    moapy.run(f"{LEARN} -O (my model.moa)")
    return Path("my model.moa")


@pytest.mark.parametrize("start", ["EvaluateModel -m", "EvaluatePrequential -l", "EvaluateInterleavedTestThenTrain -l"])
def test_a_saved_model_is_the_one_that_was_learned(saved, start):
    loaded, nested = (moapy.run(f"{start} {model} {TEST}") for model in (f"file:{saved}", f"({LEARN})"))
    assert_equal(results(loaded), results(nested))
    assert loaded["model training instances"][-1] == (3000 if "Model" in start else 5000)


def test_a_model_is_saved_from_python_and_again_after_more_rows(saved):
    moapy.run(f"EvaluatePrequential -l file:{saved} {TEST}").model.save("more.moa")
    assert moapy.run("LearnModel -l file:more.moa -m 10 -p 3")["model training instances"] == [5030]


def test_inside_another_learner_it_stands_for_its_settings(saved):
    bags = (f"EvaluatePrequential -l (OzaBag -s 2 -l ({base})) {TEST}" for base in (f"file:{saved}", "HoeffdingTree"))
    assert_equal(*(results(moapy.run(task)) for task in bags))


def test_the_canonical_string_keeps_the_path():
    assert str(parse_task(r"EvaluateModel -m file:C:\a b\m.moa -i 5")) == r"EvaluateModel -m (file:C:\a b\m.moa) -i 5"


def test_a_regressors_scores_are_listed_as_moa_does(moapy_command):
    learn = "LearnModelRegression -l TargetMean -s (FriedmanGenerator -n 0) -m 1500"
    assert moapy_command("run", f"{learn} -O m.moa").stdout.startswith("Model type: moa.classifiers.rules.functions.T")
    task = "EvaluateModelRegression -m file:m.moa -s FriedmanGenerator -i 2000"
    error = moapy.run(task)["mean absolute error"][0]
    lines = moapy_command("run", task).stdout.splitlines()
    assert lines[:2] == ["classified instances = 2,000", f"mean absolute error = {round(error, 3)}"]


def test_labels_may_come_in_another_order_or_be_absent(arff):
    rows = [("r", "a"), ("g", "b"), ("b", "c")] * 5
    moapy.run(f"LearnModel -s (ArffFileStream -f {arff(arff_text(['x {r,g,b}', 'y {a,b,c}'], rows))}) -O m.moa")
    other = arff(arff_text(["x {b,g}", "y {c,b}"], rows[1:3]), "other.arff")
    assert moapy.run(f"EvaluateModel -m file:m.moa -s (ArffFileStream -f {other})")[ACCURACY] == [100]


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ("EvaluateModel -s (RandomTreeGenerator -u 4)", "lacks the model's input 'numeric5'"),
        ("EvaluateModel -s RandomRBFGenerator", "lacks the model's input 'nominal1', and 9 more"),
        ("EvaluateModelRegression -s FriedmanGenerator", "needs a regressor, and .* predicts classes"),
        ("EvaluateModel -o (my model.moa)", "both an input and an output"),
    ],
)
def test_a_stream_or_task_that_does_not_fit_is_refused(saved, task, cause):
    with pytest.raises(moapy.MoapyError, match=cause):
        moapy.run(f"{task} -m file:{saved}")


def test_rows_of_a_class_that_the_model_never_saw_are_not_scored(saved, capsys):
    curve = moapy.run(f"EvaluateModel -s (RandomTreeGenerator -c 3) -i 1000 -m file:{saved}")
    assert 0 < curve["classified instances"][-1] < 1000
    assert "'class3' in 'class', so those rows are neither scored nor learned" in capsys.readouterr().err


def with_member(content, name, change):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return changed.getvalue()


def pickled(_):
    np.save(file := io.BytesIO(), np.array([print]), allow_pickle=True)
    return file.getvalue()


def edited(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: gzip.compress(b"\xac\xed\x00\x05"), "MOA saved this"),
        (lambda content: content[: len(content) // 2], "cut off"),
        (lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:], "damaged"),
        (lambda content: b"", "empty"),
        (lambda content: b"@relation x", "not a saved model"),
        (lambda content: with_member(content, "pool0.npy", pickled), "damaged"),
        (lambda content: with_member(content, "model.json", edited(format=99)), "format 99, of a later moapy"),
        (lambda content: with_member(content, "model.json", edited(learner="NaiveBayes")), "class_weights is missing"),
        (lambda content: with_member(content, "model.json", edited(learner="LearnModel -O x")), "another model"),
        (lambda content: with_member(content, "model.json", edited(learner="FIMTDD")), "built for its header"),
        (lambda content: with_member(content, "model.json", edited(learner="OzaBag -s 100000 -l OzaBag")), "damaged"),
        (lambda content: with_member(content, "state.json", edited(**{"@version": ["added x"]})), "a later moapy"),
        (lambda content: with_member(content, "state.json", lambda _: "[" * 100_000), "damaged"),
        (lambda content: with_member(content, "state.json", lambda _: "[]"), "does not fit"),
    ],
)
def test_a_file_that_is_no_whole_model_is_refused(saved, damage, cause):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(moapy.DataError, match=cause):
        moapy.run(f"EvaluateModel -m file:{saved} -i 10")


def test_wherever_bytes_are_lost_or_changed_the_message_says_damaged():
    model = moapy.run("LearnModel -l MajorityClass -m 100").model
    model.save(path := Path("model.moa"))
    whole, refused = path.read_bytes(), 0
    for at in range(1, len(whole)):
        before, after = whole[:at], whole[at + 1 :]
        changed = (before + bytes([byte]) + after for byte in (whole[at] ^ 1, 12, 14, 255))  # 12, 14: bzip2, LZMA
        for content in (before, whole[at:], before + after[99:], before + bytes(9) + after, *changed):
            path.write_bytes(content)
            try:
                outcome = str(moapy.load_model(path))
            except moapy.DataError as error:
                outcome, refused = error.cause, refused + 1
            assert "damaged" in outcome or outcome == str(model)
    assert refused > 4 * len(whole)


def test_a_compiled_learner_that_declares_no_state_is_saved_whole_and_its_old_models_open(moapy_command):
    folder = Path(__file__).parent / "stored/models_of_a_plugin"

    def run(task):
        return moapy_command("run", "--plugin", str(folder / "recent.py"), task).stdout

    run("LearnModel -l (OzaBag -s 2 -l (plugins.Recent -c 2)) -s SEAGenerator -m 200 -O new.moa")
    for model in (folder / "bag.moa", "new.moa"):
        curve = run(f"EvaluatePrequential -l (file:{model}) -s (SEAGenerator -i 2) -i 1000 -f 1000")
        assert ",65.9,20.459422642706528," in curve  # accuracy and kappa, from the version that stored bag.moa
