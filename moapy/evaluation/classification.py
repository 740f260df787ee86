"""The evaluators of accuracy. They report the same scores, and differ in which rows they remember."""

import math

import numpy as np

from moapy.core.arrays import Floats, Ints, fill, first_largest
from moapy.core.compiled import kernel, outlined
from moapy.core.header import Header
from moapy.evaluation.evaluator import Evaluator, Scores
from moapy.evaluation.tallies import AdwinTally, FadingTally, MovingAverageTally, OverallTally, Tally, WindowTally
from moapy.options.kinds import Flag, Float, Int

ACCURACY = "classifications correct (percent)"
_ALWAYS = (
    "classified instances",
    ACCURACY,
    "Kappa Statistic (percent)",
    "Kappa Temporal Statistic (percent)",
    "Kappa M Statistic (percent)",
)


class ClassifierEvaluator(Evaluator, role="classification evaluator"):
    pass


class ClassificationEvaluator(ClassifierEvaluator):
    headline = ACCURACY

    averages = Flag("precisionRecallOutput", "o", "Add precision and recall averaged over the classes, and their F1.")
    precision_per_class = Flag("precisionPerClass", "p", "Add the precision of each class.")
    recall_per_class = Flag("recallPerClass", "r", "Add the recall of each class.")
    f1_per_class = Flag("f1PerClass", "f", "Add the F1 score of each class.")

    def tally(self, classes: int) -> Tally:
        raise NotImplementedError

    def counterpart(self) -> Evaluator:
        other = WindowClassificationPerformanceEvaluator if self.overall else BasicClassificationPerformanceEvaluator
        return other(**{option.keyword: self.values[option.keyword] for option in ClassificationEvaluator.options})

    def measurements(self, header: Header) -> tuple[str, ...]:
        return _ALWAYS + tuple(name for name, wanted in self._optional_scores(header) if wanted)

    def build(self, header: Header) -> Scores:
        wanted = np.flatnonzero([wanted for _, wanted in self._optional_scores(header)])
        return ClassificationScores(self.tally(header.classes), header.classes, wanted)

    def _optional_scores(self, header: Header) -> list[tuple[str, bool]]:
        scores = []
        per_class = {
            "F1 Score": self.f1_per_class,
            "Precision": self.precision_per_class,
            "Recall": self.recall_per_class,
        }
        for score, wanted in per_class.items():
            scores.append((f"{score} (percent)", self.averages))
            scores += [(f"{score} for class {label} (percent)", wanted) for label in range(header.classes)]
        return scores


class BasicClassificationPerformanceEvaluator(ClassificationEvaluator, name="BasicClassificationPerformanceEvaluator"):
    """Accuracy and kappas over all rows so far."""

    overall = True

    def tally(self, classes: int) -> Tally:
        return OverallTally(classes)


class WindowClassificationPerformanceEvaluator(
    ClassificationEvaluator, name="WindowClassificationPerformanceEvaluator"
):
    """Accuracy and kappas over the latest rows."""

    width = Int("width", "w", 1000, "Number of rows in the window.", 1)

    def tally(self, classes: int) -> Tally:
        return WindowTally(classes, self.width)


class EWMAClassificationPerformanceEvaluator(ClassificationEvaluator, name="EWMAClassificationPerformanceEvaluator"):
    """Accuracy and kappas as exponentially weighted moving averages, which start from 0."""

    alpha = Float("alpha", "a", 0.01, "Weight of the newest row.", 0.0, 1.0)

    def tally(self, classes: int) -> Tally:
        return MovingAverageTally(classes, self.alpha)


class FadingFactorClassificationPerformanceEvaluator(
    ClassificationEvaluator, name="FadingFactorClassificationPerformanceEvaluator"
):
    """Accuracy and kappas in which older rows count less and less."""

    reference = "Gama, Sebastiao and Rodrigues, Issues in evaluation of stream learning algorithms, KDD 2009"

    alpha = Float("alpha", "a", 0.999, "Share of its weight that a row keeps at each new one.", 0.0, 1.0)

    def tally(self, classes: int) -> Tally:
        return FadingTally(classes, self.alpha)


class AdwinClassificationPerformanceEvaluator(ClassificationEvaluator, name="AdwinClassificationPerformanceEvaluator"):
    """Accuracy and kappas over windows that grow while a score is steady, and shrink when it changes."""

    reference = "Bifet and others, Efficient online evaluation of big data stream classifiers, KDD 2015"

    def tally(self, classes: int) -> Tally:
        return AdwinTally(classes, per_class=bool(self.changed_options()))


@kernel
def _kappa(accuracy: float, baseline: float) -> float:
    return (accuracy - baseline) / (1.0 - baseline) * 100.0


@kernel
def _are_plain(targets: Floats, weights: Floats) -> bool:
    """Say whether every row has a target and weight 1. A count, unlike a test, vectorises."""
    plain = 0
    for row in range(np.uint64(len(targets))):
        plain += weights[row] + targets[row] * 0.0 == 1.0
    return plain == len(targets)


class ClassificationScores(Scores):
    def __init__(self, tally: Tally, classes: int, wanted: Ints) -> None:
        self.tally, self.wanted = tally, wanted
        self.scored_weight, self.only_plain_rows = 0.0, True
        self.optional = np.empty(3 * (classes + 1))

    def add_rows(self, inputs: Floats, votes: Floats, targets: Floats, weights: Floats) -> None:
        """Go by stretches of rows that count: only in a loop with no test are the tally's fields kept in registers."""
        self.only_plain_rows &= _are_plain(targets, weights)  # other weights leave rounding errors in a window's sums
        start = max(len(votes) - self.tally.memory, 0) if self.only_plain_rows else 0
        self.scored_weight += start
        while start < len(votes):
            end = len(votes) if self.only_plain_rows else start
            while end < len(votes) and weights[end] > 0.0 and not math.isnan(targets[end]):
                end += 1
            for row in range(np.uint64(start), np.uint64(end)):
                self.scored_weight += weights[row]
                self.tally.add((np.float64(np.uint32(first_largest(votes[row]))), targets[row], weights[row]))
            start = end + 1

    @outlined
    def measure(self, out: Floats) -> None:
        tally, chance = self.tally, 0.0
        tally.settle()
        for label in range(tally.classes):
            chance += tally.share(tally.predicted[label]) * tally.share(tally.actual[label])
        accuracy = tally.share(tally.correct)
        out[0], out[1], out[2] = self.scored_weight, accuracy * 100.0, _kappa(accuracy, chance)
        out[3] = _kappa(accuracy, tally.share(tally.no_change))
        out[4] = _kappa(accuracy, tally.share(tally.majority))
        if len(self.wanted):
            self.measure_classes()
        for i in range(len(self.wanted)):
            out[len(_ALWAYS) + i] = self.optional[self.wanted[i]] * 100.0

    def measure_classes(self) -> None:
        """Fill in F1, precision and recall: each as the average, and then class by class.

        A class that neither occurred nor was predicted has no scores, and no part in the averages.
        """
        count, scored = len(self.optional) // 3, 0
        f1, precision, recall = self.optional[:count], self.optional[count : 2 * count], self.optional[2 * count :]
        fill(self.optional, math.nan)
        precisions = recalls = 0.0
        for label in range(count - 1):
            own_precision, own_recall = self.tally.precision(label), self.tally.recall(label)
            if not (math.isnan(own_precision) and math.isnan(own_recall)):
                precision[label + 1] = 0.0 if math.isnan(own_precision) else own_precision
                recall[label + 1] = 0.0 if math.isnan(own_recall) else own_recall
                precisions, recalls, scored = precisions + precision[label + 1], recalls + recall[label + 1], scored + 1
        if scored:
            precision[0], recall[0] = precisions / scored, recalls / scored
        for i in range(count):
            both = precision[i] + recall[i]
            f1[i] = 0.0 if both == 0.0 else 2.0 * (precision[i] * recall[i] / both)
