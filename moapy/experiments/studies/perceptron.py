"""Srimani and Patil's perceptron under four evaluators."""

from itertools import product

from moapy.evaluation.classification import ACCURACY
from moapy.experiments.execution.results import Results
from moapy.experiments.execution.trial import Trial
from moapy.experiments.plan import Plan
from moapy.experiments.reports.document import Block, Figure, Line, Lines, Report, Table, number_text
from moapy.options.parser import parse
from moapy.tasks.evaluation_task import EvaluationTask

_RATIOS = (1.0, 1.01, 1.011)
_TASKS = {"prequential": "EvaluatePrequential", "hold-out": "EvaluatePeriodicHeldOutTest -n 100000"}
_OLD_DEFAULT = "FadingFactor 0.01"
_EVALUATORS = {
    "Basic": "BasicClassificationPerformanceEvaluator",
    "Window": "WindowClassificationPerformanceEvaluator",
    "EWMA": "EWMAClassificationPerformanceEvaluator",
    "FadingFactor 0.999": "FadingFactorClassificationPerformanceEvaluator -a 0.999",
    _OLD_DEFAULT: "FadingFactorClassificationPerformanceEvaluator -a 0.01",
}
_WHY = (
    "Srimani and Patil (2012) report 99 to 100% for the fading factor, and call it the best evaluator. But all five "
    "columns score the very same predictions. Until November 2013, MOA's default factor was 0.01, which gives the last "
    "row 99% of the weight: the score is near 100 if that one prediction was right, and near 0 if not. That the "
    "authors kept the default is very likely, and not stated. At today's default of 0.999, the evaluators agree."
)


class PerceptronStudy(Plan):
    def __init__(self, rows: int = 10_000_000) -> None:
        self._rows, self._trials = rows, {}
        for method, ratio, evaluator in product(_TASKS, _RATIOS, _EVALUATORS):
            text = (
                f"{_TASKS[method]} -l (functions.Perceptron -r {ratio}) -s generators.RandomRBFGenerator -i {rows} "
                f"-f {rows // 100} -e ({_EVALUATORS[evaluator]})"
            )
            self._trials[method, ratio, evaluator] = Trial(parse(text, EvaluationTask))
        names = ("method", "learning ratio", "evaluator")
        self.runs = [(dict(zip(names, key, strict=True)), trial) for key, trial in self._trials.items()]

    def findings(self, results: Results) -> Report:
        last, means = [], []
        for method, ratio in product(_TASKS, _RATIOS):
            curves = [results.curve(self._trials[method, ratio, evaluator]) for evaluator in _EVALUATORS]
            if all(map(len, curves)):
                last.append([method, f"{ratio:g}", *(number_text(curve[ACCURACY][-1], 4) for curve in curves)])
                spreads = (number_text(curve[ACCURACY].mean(), 1, curve[ACCURACY].std()) for curve in curves)
                means.append([method, f"{ratio:g}", *spreads])
        headings = ("method", "ratio", *_EVALUATORS)
        main: list[Block] = [
            Table(f"Accuracy in percent after {self._rows:,} rows of RandomRBFGenerator.", headings, last, 2),
            _WHY,
        ]
        sections: dict[str, list[Block]] = {
            "Accuracy": [*main, Table("The mean and the deviation of each curve's 100 samples.", headings, means, 2)],
            "Curves": [self._figure(results)] if len(last) == len(_TASKS) * len(_RATIOS) else [],
            "Method": [
                "The paper does not give the size of its held-out tests; here each has the next 100,000 rows. One pass "
                "feeds all the evaluators. results.csv has the task string of every run."
            ],
        }
        return Report("A perceptron under four evaluators", sections, main)

    def _figure(self, results: Results) -> Figure:
        panels: dict[str, list[Line]] = {}
        for method, (style, evaluator) in product(_TASKS, enumerate(_EVALUATORS)):
            curve = results.curve(self._trials[method, _RATIOS[0], evaluator])
            title = f"{method}, {'the old default' if evaluator == _OLD_DEFAULT else 'the four evaluators'}"
            panels.setdefault(title, []).append(Line(evaluator, style, curve.values[:, 0], curve[ACCURACY]))
        return Figure("curves", "The same predictions, at learning ratio 1.", Lines(panels, ACCURACY))
