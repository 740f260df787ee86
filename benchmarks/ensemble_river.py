"""River's adaptive trees and ensembles, with the options that come nearest to MOA's defaults."""

from river import drift, ensemble, forest, tree

GROWTH = {"grace_period": 200, "delta": 1e-7, "tau": 0.05, "nominal_attributes": [f"x_cat_{i}" for i in range(5)]}
EAGER_GROWTH = GROWTH | {"grace_period": 50, "delta": 0.01}


def detectors(drift_delta, warning_delta):
    return {"drift_detector": drift.ADWIN(drift_delta), "warning_detector": drift.ADWIN(warning_delta)}


def of_trees(kind):
    return lambda: kind(tree.HoeffdingTreeClassifier(**GROWTH), n_models=10, seed=1)


ENSEMBLES = {
    "HoeffdingAdaptiveTree": lambda: tree.HoeffdingAdaptiveTreeClassifier(seed=1, **GROWTH),
    "EFDT": lambda: tree.ExtremelyFastDecisionTreeClassifier(min_samples_reevaluate=2000, **GROWTH),
    "DecisionStump": lambda: tree.HoeffdingTreeClassifier(max_depth=1, leaf_prediction="mc", **GROWTH),
    "AdaptiveRandomForest": lambda: forest.ARFClassifier(100, 0.6, seed=1, **detectors(1e-3, 1e-2), **EAGER_GROWTH),
    "AdaptiveRandomForestRegressor": lambda: forest.ARFRegressor(
        100, 0.6, "mean", leaf_prediction="mean", seed=1, **detectors(1e-3, 1e-2), **EAGER_GROWTH
    ),
    "StreamingRandomPatches": lambda: ensemble.SRPClassifier(
        tree.HoeffdingTreeClassifier(**EAGER_GROWTH), 100, 0.6, seed=1, **detectors(1e-5, 1e-4)
    ),
    "OzaBagAdwin": of_trees(ensemble.ADWINBaggingClassifier),
    "LeveragingBag": of_trees(ensemble.LeveragingBaggingClassifier),
    "OzaBoost": of_trees(ensemble.AdaBoostClassifier),
    "OzaBoostAdwin": of_trees(ensemble.ADWINBoostingClassifier),
}
