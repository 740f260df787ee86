"""The work that is timed."""

from dataclasses import dataclass

RBF, TREE = "generators.RandomRBFGenerator", "generators.RandomTreeGenerator"


@dataclass(frozen=True)
class Case:
    """`task` has `{rows}` for its length, `{file}` for a file of `file_of` rows, and `{out}` for one to write."""

    group: str
    name: str
    task: str
    rows: int
    file_of: str = ""
    river: str = ""
    """The name, in `river_side.py`, of the same work in River."""
    data_set: str = ""
    """If given, `{file}` is the file of this name in the folder of data sets."""
    few: int = 10
    """The rows of a run that is all start-up."""


def learning(group, learner, stream, rows):
    task = f"EvaluatePrequential -l {learner} -s {stream} -i {{rows}} -f 100000"
    name, stream_name = (text.rpartition(".")[2].removesuffix("Generator") for text in (learner, stream))
    return Case(group, f"{name}, {stream_name}", task, rows, river=f"{name} {stream_name}")


def arff(stream):
    name = stream.rpartition(".")[2].removesuffix("Generator")
    read = "EvaluatePrequential -l functions.NoChange -s (ArffFileStream -f ({file})) -i {rows} -f 100000"
    write = f"WriteStreamToARFFFile -s {stream} -m {{rows}} -f ({{out}})"
    return [
        Case("reading ARFF", f"read {name}", read, 1_000_000, stream, "read"),
        Case("writing ARFF", f"write {name}", write, 1_000_000),
    ]


def regression(group, learner, source, rows):
    """`source` is a generator that MOA has too, or the name of a data set."""
    name, generated = learner.rpartition(".")[2], source in GENERATED
    stream = GENERATED[source] if generated else "ArffFileStream -f ({file})"
    task = f"EvaluatePrequentialRegression -l {learner} -s ({stream}) -i {{rows}} -f {{rows}}"
    river = f"{name} {source if generated else 'file'}" if group == "regressors" else ""
    return Case(group, f"{name}, {source}", task, rows, river=river, data_set="" if generated else source)


GENERATED = {"Hyperplane": "generators.HyperplaneGeneratorForRegression"}
REGRESSION_ROWS = {"Hyperplane": 300_000, "casp": 45_730, "house16H": 22_784, "blogData_train": 52_397}
CLASSIFIERS = ("functions.Perceptron", "bayes.NaiveBayes", "trees.HoeffdingTree")
CASES = [
    *(learning("classifiers", learner, stream, 10_000_000) for learner in CLASSIFIERS for stream in (RBF, TREE)),
    *(learning("bagging", "meta.OzaBag", stream, 500_000) for stream in (RBF, TREE)),
    *(
        regression("regressors", learner, source, rows)
        for learner in ("rules.AMRulesRegressor", "trees.FIMTDD")
        for source, rows in REGRESSION_ROWS.items()
    ),
    *(
        regression("random rules", "rules.meta.RandomAMRules", source, rows)
        for source, rows in (("Hyperplane", 20_000), ("casp", 45_730))
    ),
    *arff(RBF),
    *arff(TREE),
]
