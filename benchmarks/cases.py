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


CLASSIFIERS = ("functions.Perceptron", "bayes.NaiveBayes", "trees.HoeffdingTree")
CASES = [
    *(learning("classifiers", learner, stream, 10_000_000) for learner in CLASSIFIERS for stream in (RBF, TREE)),
    *(learning("bagging", "meta.OzaBag", stream, 500_000) for stream in (RBF, TREE)),
    *arff(RBF),
    *arff(TREE),
]
