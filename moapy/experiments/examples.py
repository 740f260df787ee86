"""Tasks to start from, and sets of them that show something in one click."""

from functools import cache
from typing import NamedTuple

from moapy.experiments.semi_supervised import comparison
from moapy.streams.files import ArffFileStream
from moapy.streams.samples import sample_path
from moapy.tasks.task import Task, parse_task

_RBF = "-s generators.RandomRBFGenerator"
_STARTS = (
    f"EvaluatePrequential -l trees.HoeffdingTree {_RBF} -i 10000000",
    "EvaluatePrequentialRegression -l rules.AMRulesRegressor -s generators.FriedmanGenerator -i 500000",
    "EvaluatePrequentialSemiSupervised -l (semisupervised.CoTrainingRegressor -t 0.05) -i 40000 -z 80",
)


class Example(NamedTuple):
    title: str
    description: str
    tasks: list[Task]


@cache
def starting_tasks() -> dict[str, Task]:
    """Return a task for each family."""
    return {task.family: task for task in map(parse_task, _STARTS)}


def examples() -> list[Example]:
    classifying, regressing, semi_supervised = _STARTS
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
            "Self-training and co-training",
            "Sousa and Gama, 2017. Random AMRules with 80% of the targets hidden, each beside its reference.",
            comparison(parse_task(semi_supervised)),
        ),
    ]


def _varied(start: str, endings: tuple[str, ...]) -> list[Task]:
    return [parse_task(f"{start} {ending}") for ending in endings]
