import copy
import inspect
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import moapy
from moapy.options.registry import built_in
from tests.helpers import ACCURACY, results

SAMPLE = moapy.sample_path("random_tree")
ON_FILE = f"EvaluateInterleavedTestThenTrain -l HoeffdingTree -s (ArffFileStream -f ({SAMPLE})) -f 1000"


@pytest.fixture(scope="module")
def frame():
    table = moapy.read_arff(SAMPLE)
    return pd.DataFrame(
        {
            a.name: pd.Categorical.from_codes(column.astype(int), a.labels) if a.labels else column
            for a, column in zip(table.attributes, table.values.T, strict=True)
        }
    )


@pytest.mark.parametrize("component", built_in(), ids=lambda component: component.python_name())
def test_every_component_is_a_class_with_its_options_as_keywords(component):
    assert getattr(moapy, component.python_name()) is component
    assert moapy.parse(str(component())) == component()
    assert list(inspect.signature(component).parameters) == [option.keyword for option in component.options]


def test_objects_strings_and_reprs_convert_both_ways():
    bag = moapy.OzaBag(base_learner="HoeffdingTree -g 5", ensemble_size=3)
    assert bag == moapy.parse("OzaBag -s 3 -l (trees.HoeffdingTree -g 5)") == moapy.parse(str(bag))
    assert eval(repr(bag), {name: getattr(moapy, name) for name in dir(moapy)}) == bag


@pytest.mark.parametrize("kind", [pd.DataFrame, pa.Table.from_pandas, dict], ids=["pandas", "arrow", "dict"])
def test_a_frame_gives_the_curve_of_its_file(frame, kind):
    task = moapy.parse(ON_FILE)
    assert_equal(results(moapy.run(task.replace(stream=moapy.stream(kind(frame))))), results(moapy.run(task)))


def test_one_row_at_a_time_gives_the_tasks_accuracy(frame):
    X, y, tree = frame.iloc[:300, :-1], frame["class"][:300], moapy.HoeffdingTree()
    tree.partial_fit(X[:1], y[:1], sample_weight=[0])
    right = 0
    for row in range(300):
        right += tree.predict(X[row : row + 1][X.columns[::-1]])[0] == y[row]
        tree.partial_fit(X[row : row + 1], y[row : row + 1])
    assert right / 3 == pytest.approx(moapy.run(f"{ON_FILE} -i 300")[ACCURACY][-1])


def test_a_fitted_model_a_tasks_a_saved_and_a_pickled_one_agree(frame):
    X = frame.iloc[:, :-1]
    tree = moapy.HoeffdingTree().partial_fit(X, frame["class"])
    tree.model_.save("tree.moa")
    chances = tree.predict_proba(X)
    assert np.allclose(chances.sum(axis=1), 1)
    assert_array_equal(tree.classes_[chances.argmax(axis=1)], tree.predict(X))
    for other in (moapy.run(ON_FILE).model, moapy.load_model("tree.moa"), pickle.loads(pickle.dumps(tree))):
        assert_array_equal(other.predict_proba(X), chances)


def test_classes_come_back_as_they_were_given_and_numbers_as_numbers():
    X = np.random.default_rng(0).random((2000, 2))
    bayes = moapy.NaiveBayes().partial_fit(X[0], 10, classes=[10, 2])
    bayes.partial_fit(np.asfortranarray(X), np.where(X[:, 0] > 0.5, 10, 2))
    assert (list(bayes.classes_), bayes.predict([0.9, 0.5]), list(bayes.predict([[0.1, 0.5]]))) == ([2, 10], 10, [2])
    whole = np.round(100 * X[:, 0]).astype(int)
    assert moapy.PerceptronRegressor().partial_fit(X, whole).predict([0.3, 0.9]) == pytest.approx(30, abs=2)
    task = moapy.EvaluatePrequentialRegression(learner="TargetMean", stream=moapy.stream(X, whole))
    assert moapy.run(task)["mean absolute error"][-1] == pytest.approx(25, abs=2)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda model: moapy.NaiveBayes().predict([[1.0]]), "partial_fit first"),
        (lambda model: moapy.NaiveBayes().partial_fit([[1.0]], [0]), "classes="),
        (lambda model: moapy.NaiveBayes().partial_fit([[1.0], [2.0]], [0.5, 1]), "fractions"),
        (lambda model: model.predict([[0, 1, 2]]), "2 inputs, and the data has 3"),
        (lambda model: model.predict([[7, 1]]), "index of one of its labels"),
        (lambda model: model.predict([["r", 1]]), "must hold numbers"),
        (lambda model: model.predict({"colour": ["r"]}), "no column 'size'"),
        (lambda model: model.predict({"colour": ["r"], "size": ["big"]}), "'size' must hold numbers"),
        (lambda model: model.partial_fit({"colour": ["x"], "size": [1]}, ["a"]), "new label 'x'"),
        (lambda model: model.partial_fit([[0, 1]], ["z"]), "new label 'z'"),
        (lambda model: model.partial_fit([[0, 1]], ["a", "b"]), "1 rows and 2 targets"),
        (lambda model: model.partial_fit([[0, 1]], ["a"], sample_weight=[-1]), "weights"),
        (lambda model: moapy.stream(np.zeros((2, 2))), "give the targets"),
        (lambda model: model.predict(np.array([0.5, 1])), "index of one of its labels"),
        (lambda model: model.predict(pd.Series({"p": 0, "q": 1})), "no column 'colour'"),
        (lambda model: model.partial_fit({"colour": "x", "size": 1}, "a"), "new label 'x'"),
        (lambda model: model.partial_fit([[0, 1]], [["a", "b"]]), "one target"),
        (lambda model: moapy.NaiveBayes().fit([[1.0], [2.0]], np.array([0.5, 1], object)), "fractions"),
        (lambda model: moapy.run(model), "takes a task"),
        (lambda model: moapy.EvaluatePrequential(stream=np.zeros((2, 2))), r"moapy\.stream"),
        (lambda model: moapy.EvaluateModel(model=model), "Did you mean learner"),
    ],
)
def test_misuse_is_named(misuse, cause):
    model = moapy.NaiveBayes().partial_fit({"colour": ["r", "g"], "size": [1, 2]}, ["a", "b"])
    with pytest.raises(moapy.MoapyError, match=cause):
        misuse(model)


def halves(rows=600):
    X = np.random.default_rng(0).random((rows, 3))
    return X, (X[:, 0] > 0.5).astype(int)


@pytest.mark.parametrize("classes", [[3, 10], [False, True], [1.0, 2.0], ["0", "1"]], ids=str)
def test_classes_keep_their_type_in_every_form_of_a_model(classes):
    X, y = halves()
    y = np.array(classes)[y]
    bayes = moapy.NaiveBayes().partial_fit(X, y)
    bayes.model_.save("bayes.moa")
    of_a_task = moapy.run(moapy.EvaluatePrequential(stream=moapy.stream(X, y))).model
    copies = [pickle.loads(pickle.dumps(each)) for each in (moapy.NaiveBayes().fit(X, y), bayes.model_)]
    for model in (bayes, bayes.model_, moapy.load_model("bayes.moa"), of_a_task, *copies):
        assert (model.classes_.tolist(), model.classes_.dtype) == (classes, y.dtype)
        assert (model.predict(X) == y).mean() == model.score(X, y) > 0.95


def test_a_copy_learns_apart_from_its_original():
    X, y = halves()
    bayes = moapy.NaiveBayes().partial_fit(X, y)
    twin = copy.deepcopy(bayes).partial_fit(X, 1 - y, sample_weight=np.full(len(y), 99))
    assert (bayes.score(X, y) > 0.95, twin.score(X, y) < 0.1) == (True, True)


def test_rows_with_names_are_read_by_name_and_label_whatever_their_shape():
    X, y = halves(60)
    table = pd.DataFrame({"a": X[:, 0], "kind": pd.Categorical(y + 1, [1, 2, 3]), "word": np.where(y, "up", "down")})
    bayes, shuffled = moapy.NaiveBayes().partial_fit(table, pd.DataFrame({"y": y})), table[["word", "kind", "a"]]
    records = shuffled.to_dict("records")
    for rows in (records, [shuffled.iloc[i] for i in range(60)]):
        assert_array_equal([bayes.predict_proba(row) for row in rows], bayes.predict_proba(table))
    assert_array_equal(bayes.predict_proba(records), bayes.predict_proba(table))
    by_position = moapy.NaiveBayes().partial_fit(X, y)
    assert_array_equal(by_position.predict(pd.DataFrame(X, columns=list("abc"))), by_position.predict(X))


def test_gaps_and_durations_are_what_they_mean():
    X, y = halves()
    bayes, masked = moapy.NaiveBayes().fit(X, y), np.ma.masked_greater(X, 0.5)
    assert_array_equal(bayes.predict_proba(masked), bayes.predict_proba(np.where(X > 0.5, np.nan, X)))
    assert moapy.NaiveBayes().fit(X[:3], ["a", np.nan, "b"]).classes_.tolist() == ["a", "b"]
    waits = pd.DataFrame({"wait": pd.to_timedelta(X[:, 0], "h")})
    assert moapy.NaiveBayes().fit(waits[:300], y[:300]).score(waits[300:], y[300:]) > 0.95


def test_a_fitted_model_stands_in_a_task_and_is_left_as_it_was():
    X, y = halves()
    bayes, rows = moapy.NaiveBayes().partial_fit(X, y), moapy.stream(pd.DataFrame(np.c_[X, y]), 3)
    chances, given = bayes.predict_proba(X), moapy.stream(X, labels := y.copy())
    labels[:] = 0
    for learner in (bayes, bayes.model_):
        curve = moapy.run(moapy.EvaluateModel(learner=learner, stream=given))
        assert curve[ACCURACY][-1] == pytest.approx(100 * bayes.score(X, y))
    curve = moapy.run(moapy.EvaluatePrequential(learner=bayes.model_, stream=given))
    assert curve["model training instances"][-1] == 1200
    assert_array_equal(bayes.predict_proba(X), chances)
    assert moapy.run(moapy.EvaluatePrequential(learner=bayes, stream=rows))["model training instances"][-1] == 600


def test_scikit_learn_takes_a_learner():
    X, y = halves()
    assert cross_val_score(make_pipeline(StandardScaler(), moapy.NaiveBayes()), X, y, scoring="roc_auc").min() > 0.95
    linear = moapy.PerceptronRegressor().fit(X, X[:, 1])
    assert linear.score(X, X[:, 1]) == pytest.approx(r2_score(X[:, 1], linear.predict(X)))


def test_a_curve_is_a_frame_and_shows_itself():
    curve = moapy.run(ON_FILE)
    assert_array_equal(curve.to_frame()[ACCURACY], curve[ACCURACY])
    assert all(part in curve._repr_html_() for part in ("<img", f"<td>{curve[ACCURACY][-1]:.2f}</td>"))
