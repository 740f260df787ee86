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
_TASKS = {"prequential": "EvaluatePrequential", "hold-out": "EvaluatePeriodicHeldOutTest -n {test_rows}"}
_OLD_DEFAULT = "FadingFactor 0.01"
_EVALUATORS = {
    "Basic": "BasicClassificationPerformanceEvaluator",
    "Window": "WindowClassificationPerformanceEvaluator",
    "EWMA": "EWMAClassificationPerformanceEvaluator",
    "FadingFactor 0.999": "FadingFactorClassificationPerformanceEvaluator -a 0.999",
    _OLD_DEFAULT: "FadingFactorClassificationPerformanceEvaluator -a 0.01",
}
_PAPERS_FIGURES = {"prequential": ("99", "99.99", "100"), "hold-out": ("99.99", "99.99", "99.99")}
"""For the fading factor, at each of the ratios."""
_AGREEING_POINTS = 1.0
_QUESTION = (
    "The question: is the fading factor the best evaluator of a perceptron, as Srimani and Patil (2012) conclude?"
)
_WHY = (
    "All five evaluators score the very same predictions, so none can be better. Until November 2013, MOA's default "
    "factor was 0.01, which gives the last row 99% of the weight: the score is near 100 if that one prediction was "
    "right, and near 0 if not. That the authors kept the default is very likely, and not stated."
)


class PerceptronStudy(Plan):
    def __init__(self, rows: int = 10_000_000) -> None:
        self._rows, self._trials = rows, {}
        for method, ratio, evaluator in product(_TASKS, _RATIOS, _EVALUATORS):
            text = (
                f"{_TASKS[method].format(test_rows=rows // 10)} -l (functions.Perceptron -r {ratio}) "
                f"-s generators.RandomRBFGenerator -i {rows} -f {rows // 100} -e ({_EVALUATORS[evaluator]})"
            )
            self._trials[method, ratio, evaluator] = Trial(parse(text, EvaluationTask))
        names = ("method", "learning ratio", "evaluator")
        self.runs = [(dict(zip(names, key, strict=True)), trial) for key, trial in self._trials.items()]

    def findings(self, results: Results) -> Report:
        last, means, finals = [], [], {}
        for method, ratio in product(_TASKS, _RATIOS):
            curves = [results.curve(self._trials[method, ratio, evaluator]) for evaluator in _EVALUATORS]
            if all(map(len, curves)):
                finals[method, ratio] = scores = [float(curve[ACCURACY][-1]) for curve in curves]
                papers = _PAPERS_FIGURES[method][_RATIOS.index(ratio)]
                last.append([method, f"{ratio:g}", *(number_text(score, 4) for score in scores), papers])
                spreads = (number_text(curve[ACCURACY].mean(), 1, curve[ACCURACY].std()) for curve in curves)
                means.append([method, f"{ratio:g}", *spreads])
        headings = ("method", "ratio", *_EVALUATORS)
        caption = (
            f"Accuracy in percent after {self._rows:,} rows of RandomRBFGenerator. The last column is the paper's "
            "figure for the fading factor."
        )
        main: list[Block] = [
            _QUESTION,
            *_answer(finals),
            Table(caption, (*headings, "the paper"), last, 2),
        ]
        sections: dict[str, list[Block]] = {
            "Accuracy": [*main, Table("The mean and the deviation of each curve's 100 samples.", headings, means, 2)],
            "Curves": [self._figure(results)] if len(last) == len(_TASKS) * len(_RATIOS) else [],
            "Method": [
                f"The paper does not give the size of its held-out tests. Here each has {self._rows // 10:,} rows; "
                "MOA's default is a million. Another size ends on another row, and so can turn the old default's score "
                "from near 100 to near 0. One pass feeds all the evaluators. results.csv has the task string of "
                "every run."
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


def _answer(finals: dict[tuple[str, float], list[float]]) -> list[str]:
    """Take each run's last scores, with the old default's at the end."""
    if not finals:
        return []
    old = [scores[-1] for scores in finals.values()]
    others = [score for scores in finals.values() for score in scores[:-1]]
    agreeing = sum(
        abs(scores[-1] - float(_PAPERS_FIGURES[method][_RATIOS.index(ratio)])) <= _AGREEING_POINTS
        for (method, ratio), scores in finals.items()
    )
    return [
        "The paper's figure: an accuracy of 99 to 100% under the fading factor.",
        f"Ours: {min(old):.4f} to {max(old):.4f}% at the factor 0.01, which is within a point of the paper in "
        f"{agreeing} of {len(finals)} runs. The other evaluators, and today's default factor, give "
        f"{min(others):.1f} to {max(others):.1f}%.",
        f"The verdict: no. {_WHY}",
    ]
