"""The same work in River, with the options that come nearest to MOA's. Its generators draw other rows."""

import random
import time
from itertools import count, islice

from river import (
    base,
    drift,
    ensemble,
    linear_model,
    metrics,
    multiclass,
    naive_bayes,
    neighbors,
    optim,
    preprocessing,
    rules,
    stream,
    tree,
    utils,
)
from river.datasets import synth

from benchmarks.ensemble_river import ENSEMBLES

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
    "kNN": lambda: neighbors.KNNClassifier(10, neighbors.LazySearch(window_size=1000), weighted=False),
    "SGD": lambda: linear_model.LogisticRegression(optim.SGD(1e-4), optim.losses.Hinge(), l2=1e-4),
    "SGDMultiClass": lambda: multiclass.OneVsRestClassifier(LEARNERS["SGD"]()),
    "AdaGrad": lambda: linear_model.LogisticRegression(optim.AdaGrad(0.01), optim.losses.Hinge()),
}
DETECTORS = {"ADWIN": drift.ADWIN, "PageHinkley": drift.PageHinkley} | {
    name: getattr(drift.binary, name) for name in ("DDM", "EDDM", "HDDMA", "HDDMW")
}
LEARNERS |= {
    name: lambda name=name: drift.DriftRetrainingClassifier(
        naive_bayes.GaussianNB(), DETECTORS[name](), train_in_background=hasattr(drift.binary, name)
    )
    for name in DETECTORS
}
LEARNERS |= ENSEMBLES
RATES = {
    "AbruptChange": lambda row: 0.2 if row % 100_000 < 50_000 else 0.8,
    "GradualChange": lambda row: min(0.2 + 0.001 * max(row - 100_000, 0), 1.0),
    "NoChange": lambda row: 0.2,
}
STREAMS = {
    "RandomRBF": lambda: synth.RandomRBF(1, 1, n_classes=2, n_features=10, n_centroids=50),
    "Hyperplane": lambda: ((x, 100.0 * sum(x.values())) for x, _ in synth.Hyperplane(1, n_features=10)),
    "RandomTree": lambda: synth.RandomTree(1, 1, 2, 5, 5, 5, 5, 3, 0.15),
    "SEA": lambda: synth.SEA(noise=0.1, seed=1),
    "DriftingSEA": lambda: synth.ConceptDriftStream(synth.SEA(0, 0.1, 1), synth.SEA(2, 0.1, 1), 20_000, 10_000, 1),
    "Agrawal": lambda: synth.Agrawal(seed=1, perturbation=0.05),
    "TurningHyperplane": lambda: synth.Hyperplane(1, n_features=10, mag_change=0.001),
    "Waveform": lambda: synth.Waveform(1),
    "NoisyWaveform": lambda: synth.Waveform(1, has_noise=True),
    "LED": lambda: synth.LED(1, 0.1, irrelevant_features=True),
    "LEDDrift": lambda: synth.LEDDrift(1, 0.1, irrelevant_features=True, n_drift_features=4),
    "STAGGER": lambda: synth.STAGGER(seed=1),
    "Sine": lambda: synth.Sine(seed=1, has_noise=True),
    "Mixed": lambda: synth.Mixed(seed=1),
    "RandomRBFDrift": lambda: synth.RandomRBFDrift(1, 1, change_speed=0.0001),
}


def rows_a_second(work, file):
    """River is timed for a couple of seconds only. That favours it, since trees slow down as they grow."""
    if work == "read":
        return _rate(stream.iter_arff(file, target="class"), lambda x, y: None)
    learner, source = work.split()
    if learner == "rates":
        detector, rates = drift.binary.DDM(), map(RATES[source], count(1))
        return _rate(((random.random() <= rate, rate) for rate in rates), lambda x, y: detector.update(x))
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
    done, began = 0, time.perf_counter()
    while time.perf_counter() - began < SECONDS and (batch := list(islice(rows, 100))):
        for x, y in batch:
            use(x, y)
        done += len(batch)
    return done / (time.perf_counter() - began)
