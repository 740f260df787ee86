"""Tasks to start from, and sets of them that show something in one click."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from moapy.experiments.semi_supervised import comparison
from moapy.experiments.spec import Spec
from moapy.experiments.spec_file import parse_spec
from moapy.options.errors import TaskError
from moapy.options.registry import find
from moapy.streams.files import ArffFileStream
from moapy.streams.samples import sample_path
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.prequential import EvaluatePrequentialRegression
from moapy.tasks.task import Task, parse_task

_RBF = "-s generators.RandomRBFGenerator"
_STARTS = (
    f"EvaluatePrequential -l trees.HoeffdingTree {_RBF} -i 10000000",
    "EvaluatePrequentialRegression -l rules.AMRulesRegressor -s generators.FriedmanGenerator -i 500000",
    "EvaluatePrequentialSemiSupervised -l (semisupervised.CoTrainingRegressor -t 0.05) -i 40000 -z 80",
    "EvaluateConceptDrift -s (generators.cd.AbruptChangeGenerator -p 3000) -i 10000",
)
_SPEC = """
task = "EvaluateInterleavedTestThenTrain -i 200000 -f 5000"
learners = ["trees.HoeffdingTree", "bayes.NaiveBayes"]
streams = ["generators.RandomRBFGenerator", "generators.RandomTreeGenerator", "generators.RandomRBFGenerator -c 6"]
seeds = 5
options = { "learner.gracePeriod" = [50, 400], "learner.tieThreshold" = [0.02, 0.05, 0.2] }
"""


class Example(NamedTuple):
    title: str
    description: str
    tasks: list[Task]


@cache
def starting_tasks() -> dict[str, Task]:
    """Return a task for each family."""
    return {task.family: task for task in map(parse_task, _STARTS)}


@cache
def starting_spec() -> Spec:
    return parse_spec(_SPEC, Path())


def family_of(text: str) -> str:
    """Return the family of any task, also of one that only MOA can run."""
    name = text.partition(" ")[0]
    with suppress(TaskError):
        return find(name, Task).family or EvaluationTask.family
    return EvaluatePrequentialRegression.family if "Regression" in name else EvaluationTask.family


def examples() -> list[Example]:
    classifying, regressing, semi_supervised, detecting = _STARTS
    drifting = "ConceptDriftStream -s AgrawalGenerator -d (AgrawalGenerator -f 4) -p 100000 -w 5000"
    paper = f"EvaluatePrequential -l functions.Perceptron {_RBF} -i 10000000 -e"
    fading = "FadingFactorClassificationPerformanceEvaluator"
    evaluators = (
        "WindowClassificationPerformanceEvaluator",
        "EWMAClassificationPerformanceEvaluator",
        fading,
        f"({fading} -a 0.01)",
    )
    segments = f"EvaluatePrequential -w 200 -s ({ArffFileStream(file=sample_path('segment'))}) -l"
    regressors = ("rules.AMRulesRegressor", "trees.FIMTDD", "rules.functions.Perceptron")
    detectors = ("ADWINChangeDetector", "DDM", "CusumDM", "HDDM_A_Test")
    return [
        Example(
            "Three classifiers on ten million rows",
            "A Hoeffding tree, naive Bayes and a perceptron, on a generated stream.",
            _varied(f"{classifying} -l", ("trees.HoeffdingTree", "bayes.NaiveBayes", "functions.Perceptron")),
        ),
        Example(
            "Real data: image segments",
            "Naive Bayes against a baseline, on a small file with seven classes.",
            _varied(segments, ("bayes.NaiveBayes", "functions.MajorityClass")),
        ),
        Example(
            "A perceptron under four evaluators",
            "Srimani and Patil, 2012. Their 99.99% is what a fading factor of 0.01 reports.",
            _varied(paper, evaluators),
        ),
        Example(
            "Rules, a model tree and a linear model",
            "Three regressors on Friedman's function.",
            _varied(f"{regressing} -l", regressors),
        ),
        Example(
            "A concept that drifts",
            "A tree that starts afresh when its errors rise, beside one that does not.",
            _varied(
                f"EvaluatePrequential -s ({drifting}) -i 200000 -l",
                ("HoeffdingTree", "(drift.SingleClassifierDrift -l HoeffdingTree)"),
            ),
        ),
        Example(
            "Four change detectors",
            "How soon each notices that a rate of errors has jumped.",
            _varied(f"{detecting} -l", tuple(f"(ChangeDetectorLearner -d {name})" for name in detectors)),
        ),
        Example(
            "Self-training and co-training",
            "Sousa and Gama, 2017. Random AMRules with 80% of the targets hidden, each beside its reference.",
            comparison(parse_task(semi_supervised)),
        ),
    ]


def _varied(start: str, endings: tuple[str, ...]) -> list[Task]:
    return [parse_task(f"{start} {ending}") for ending in endings]
