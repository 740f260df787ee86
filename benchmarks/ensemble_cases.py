"""The adaptive trees, the forests, and bagging and boosting."""

from benchmarks.cases import GENERATED, RBF, TREE, Case

STREAMS = {
    "RandomRBF": RBF,
    "RandomTree": TREE,
    "RandomRBFDrift": "generators.RandomRBFGeneratorDrift -s 0.0001",
    "Hyperplane": GENERATED["Hyperplane"],
    "elecNormNew": "ArffFileStream -f ({file})",
}


def case(group, learner, source, rows, *, in_river=True):
    name, from_file = learner.partition(".")[2], "{file}" in STREAMS[source]
    kind = "Regression" * (source == "Hyperplane")
    task = f"EvaluatePrequential{kind} -l ({learner}) -s ({STREAMS[source]}) -i {{rows}} -f {rows}"
    river = f"{name} {'file' if from_file else source}" * in_river
    return Case(group, f"{name}, {source}", task, rows, river=river, data_set=source * from_file)


ENSEMBLE_CASES = [
    case("adaptive trees", "trees.HoeffdingAdaptiveTree", "RandomRBFDrift", 600_000),
    case("adaptive trees", "trees.EFDT", "RandomTree", 1_000_000),
    case("adaptive trees", "trees.ARFHoeffdingTree", "RandomRBF", 5_000_000, in_river=False),
    case("adaptive trees", "trees.ASHoeffdingTree", "RandomRBF", 3_000_000, in_river=False),
    case("adaptive trees", "trees.DecisionStump", "RandomRBF", 8_000_000),
    case("adaptive trees", "trees.ARFFIMTDD", "Hyperplane", 1_500_000, in_river=False),
    *(
        case("forests", learner, source, 5_000)
        for learner in ("meta.AdaptiveRandomForest", "meta.StreamingRandomPatches")
        for source in ("RandomRBFDrift", "RandomTree", "elecNormNew")
    ),
    case("forests", "meta.AdaptiveRandomForestRegressor", "Hyperplane", 4_000),
    case("against two jobs", "meta.AdaptiveRandomForest -j 2", "RandomRBFDrift", 5_000, in_river=False),
    case("adaptive bags and boosting", "meta.OzaBagAdwin", "RandomRBFDrift", 200_000),
    case("adaptive bags and boosting", "meta.LeveragingBag", "RandomRBFDrift", 150_000),
    case("adaptive bags and boosting", "meta.OzaBagASHT", "RandomRBFDrift", 300_000, in_river=False),
    case("adaptive bags and boosting", "meta.OzaBoost", "RandomTree", 250_000),
    case("adaptive bags and boosting", "meta.OzaBoostAdwin", "RandomRBFDrift", 200_000),
]
