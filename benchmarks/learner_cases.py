"""Nearest neighbours, linear models, and the ensembles whose members come and go."""

from benchmarks.cases import RBF, Case

# Each has its rows, and whether River has the like.
LEARNERS = {
    "lazy.kNN": (30_000, True),
    "functions.SGD": (6_000_000, True),
    "functions.SGDMultiClass": (4_000_000, True),
    "functions.AdaGrad": (5_000_000, True),
    "meta.TemporallyAugmentedClassifier": (1_000_000, False),
    "meta.DynamicWeightedMajority": (200_000, False),
    "meta.AccuracyWeightedEnsemble": (60_000, False),
    "meta.AccuracyUpdatedEnsemble": (100_000, False),
    "meta.OnlineAccuracyUpdatedEnsemble": (100_000, False),
    "meta.LearnNSE": (150_000, False),
}


def case(learner, rows, in_river):
    name, task = learner.partition(".")[2], f"EvaluatePrequential -l {learner} -s {RBF} -i {{rows}} -f {rows // 10}"
    return Case("other learners", f"{name}, RandomRBF", task, rows, river=f"{name} RandomRBF" * in_river)


LEARNER_CASES = [case(learner, *size) for learner, size in LEARNERS.items()]
