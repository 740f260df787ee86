"""The same work in River, with the options that come nearest to MOA's. Its generators draw other rows."""

import time
from itertools import islice

from river import base, ensemble, linear_model, metrics, naive_bayes, optim, preprocessing, rules, stream, tree, utils
from river.datasets import synth

SECONDS = 2.0
NOMINALS = [f"x_cat_{i}" for i in range(5)]


def hoeffding_tree():
    return tree.HoeffdingTreeClassifier(grace_period=200, delta=1e-7, tau=0.05, nominal_attributes=NOMINALS)


LEARNERS = {
    "Perceptron": lambda: linear_model.LogisticRegression(optimizer=optim.SGD(1.0)),
    "NaiveBayes": naive_bayes.GaussianNB,
    "HoeffdingTree": hoeffding_tree,
    "AMRulesRegressor": lambda: preprocessing.StandardScaler() | rules.AMRules(n_min=200, delta=1e-7, tau=0.05),
    "FIMTDD": lambda: preprocessing.StandardScaler() | tree.HoeffdingTreeRegressor(leaf_prediction="model"),
    "OzaBag": lambda: ensemble.BaggingClassifier(hoeffding_tree(), n_models=10, seed=1),
}
STREAMS = {
    "RandomRBF": lambda: synth.RandomRBF(1, 1, n_classes=2, n_features=10, n_centroids=50),
    "Hyperplane": lambda: ((x, 100.0 * sum(x.values())) for x, _ in synth.Hyperplane(1, n_features=10)),
    "RandomTree": lambda: synth.RandomTree(1, 1, 2, 5, 5, 5, 5, 3, 0.15),
}


def rows_a_second(work, file):
    """River is timed for a couple of seconds only. That favours it, since trees slow down as they grow."""
    if work == "read":
        return _rate(stream.iter_arff(file, target="class"), lambda x, y: None)
    learner, source = work.split()
    model = LEARNERS[learner]()
    score = utils.Rolling(metrics.Accuracy if isinstance(model, base.Classifier) else metrics.MAE, window_size=1000)

    def test_then_train(x, y):
        if (predicted := model.predict_one(x)) is not None:
            score.update(y, predicted)
        model.learn_one(x, y)

    if source != "file":
        return _rate(iter(STREAMS[source]()), test_then_train)
    rows = ((x, x.popitem()[1]) for x, _ in stream.iter_arff(file))
    return _rate(rows, test_then_train)


def _rate(rows, use):
    count, began = 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS and (batch := list(islice(rows, 100))):
        for x, y in batch:
            use(x, y)
        count += len(batch)
    return count / (time.perf_counter() - began)
