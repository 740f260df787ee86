"""Telling whether a row is too unlike those that a rule has seen for the rule to learn from it."""

import math

from moapy.core.compiled import Compiled, kernel
from moapy.core.header import Header
from moapy.core.lanes import WIDTH, Lanes, Mask, lane_product, lane_sum, load, splat, sqrt, where
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.observers.moments import SAMPLE, InputMoments
from moapy.learners.observers.numeric_row import NumericRow
from moapy.options.component import Component
from moapy.options.kinds import Float, Int, Part

_CANTELLI, _CHEBYSHEV, _GAUSS = range(3)
_LEAST_CHANCE = 0.01
_MOST_ANOMALIES = 0.25  # as a share of the rows
_LONGEST_BURST = 30.0  # anomalies beyond that share
_INPUTS_AT_ONCE = 128  # whose chances can be multiplied within the range of a float


class TailBound(
    Component, role="tail bound", package="moa.classifiers.rules.core.anomalydetection.probabilityfunctions"
):
    kind: int


class CantellisInequality(TailBound, name="CantellisInequality"):
    """At most 2 / (1 + k^2) of any distribution lies k deviations or more from its mean."""

    kind = _CANTELLI


class ChebyshevInequality(TailBound, name="ChebyshevInequality"):
    """At most 1 / k^2 of any distribution lies k deviations or more from its mean."""

    kind = _CHEBYSHEV


class GaussInequality(TailBound, name="GaussInequality"):
    """A tighter bound on the tails, for a distribution with one peak."""

    kind = _GAUSS


@kernel
def _tail(kind: int, square: Lanes, variance: Lanes) -> Lanes:
    """Bound the chance of lying as far from the mean as this. The result may be above 1."""
    if kind == _CANTELLI:
        return variance * 2.0 / (variance + square)
    if kind == _CHEBYSHEV:
        return variance / square
    return where(
        square * 3.0 > variance * 4.0, variance * 4.0 / (square * 9.0), splat(1.0) - sqrt(square / (variance * 3.0))
    )


class Screen(Compiled):
    def admits(self, row: NumericRow, weight: float) -> bool:
        """Say whether the row is ordinary, and if so remember it."""
        return True


class MomentScreen(Screen):
    """Judges each numeric input by its distance from its mean. One that has not varied, or is missing, has no say.

    Anomalies that keep coming are the new normal, such as the rows of another day. They are admitted, or else the
    means would never move, and the rule would never learn again.
    """

    __state__ = State(learned="inputs weight burst", steps=[Added("burst")])

    def __init__(self, header: Header, min_weight: int, bound: TailBound) -> None:
        self.min_weight, self.bound = min_weight, bound.kind
        self.inputs, self.weight, self.burst = InputMoments(header, SAMPLE), 0.0, 0.0

    def is_anomaly(self, row: NumericRow) -> bool:
        raise NotImplementedError

    def admits(self, row: NumericRow, weight: float) -> bool:
        is_anomaly = self.weight > self.min_weight and self.is_anomaly(row)
        self.burst = max(0.0, self.burst + (is_anomaly - _MOST_ANOMALIES) * min(weight, 1.0))
        if is_anomaly and self.burst <= _LONGEST_BURST:
            return False
        self.burst = min(self.burst, _LONGEST_BURST)
        self.inputs.add(row, weight)
        self.weight += weight
        return True

    def chances(self, row: NumericRow, at: int) -> tuple[Lanes, Mask]:
        distances, deviations = load(row.values, at) - load(self.inputs.means, at), load(self.inputs.deviations, at)
        has_a_say = (deviations > 0.0) & (distances == distances)
        return _tail(self.bound, distances * distances, deviations * deviations), has_a_say


class OddsScreen(MomentScreen):
    __state__ = State()

    def __init__(self, header: Header, options: "OddsRatioScore") -> None:
        super().__init__(header, options.min_instances, options.bound)
        self.threshold = options.threshold

    def is_anomaly(self, row: NumericRow) -> bool:
        log_odds, counts = 0.0, splat(0.0)
        for start in range(0, row.count, _INPUTS_AT_ONCE):
            ordinary, odd = splat(1.0), splat(1.0)
            for at in range(start, min(start + _INPUTS_AT_ONCE, row.count), WIDTH):
                chances, has_a_say = self.chances(row, at)
                chances = where(chances > 1.0 - _LEAST_CHANCE, 1.0 - _LEAST_CHANCE, chances)
                chances = where(has_a_say, where(chances > _LEAST_CHANCE, chances, _LEAST_CHANCE), 0.5)
                ordinary, odd = ordinary * chances, odd * (splat(1.0) - chances)
                counts += where(has_a_say, 1.0, 0.0)
            log_odds += math.log(lane_product(ordinary) / lane_product(odd))
        return log_odds < self.threshold * lane_sum(counts)


class ShareScreen(MomentScreen):
    __state__ = State()

    def __init__(self, header: Header, options: "AnomalinessRatioScore") -> None:
        super().__init__(header, options.min_instances, options.bound)
        self.share, self.certainty = options.share, options.certainty

    def is_anomaly(self, row: NumericRow) -> bool:
        odd, counts = splat(0.0), splat(0.0)
        for at in range(0, row.count, WIDTH):
            chances, has_a_say = self.chances(row, at)
            odd += where(has_a_say & (splat(1.0) - chances > self.certainty), 1.0, 0.0)
            counts += where(has_a_say, 1.0, 0.0)
        return lane_sum(odd) / lane_sum(counts) > self.share


class AnomalyDetector(Component, role="anomaly detector", package="moa.classifiers.rules.core.anomalydetection"):
    def build(self, header: Header) -> Screen:
        raise NotImplementedError


class NoAnomalyDetection(AnomalyDetector, name="NoAnomalyDetection"):
    """Finds every row ordinary."""

    def build(self, header: Header) -> Screen:
        return Screen()


class MomentDetector(AnomalyDetector):
    min_instances = Int("minNumberInstances", "n", 30, "Rows that a rule sees before it judges any.", 0)


class OddsRatioScore(MomentDetector, name="OddsRatioScore"):
    """A row is an anomaly if the mean log-odds of its inputs being ordinary is low."""

    threshold = Float("threshold", "t", -0.75, "Mean log-odds below which a row is an anomaly.", -10.0, 0.0)
    bound = Part("probabilityFunction", "p", TailBound, CantellisInequality(), "Gives each input's chance.")

    def build(self, header: Header) -> Screen:
        return OddsScreen(header, self)


class AnomalinessRatioScore(MomentDetector, name="AnomalinessRatioScore"):
    """A row is an anomaly if many of its inputs are unlikely."""

    share = Float("percentageAnomalousAttributes", "m", 0.5, "Share of inputs that may be unlikely.", 0.0, 1.0)
    certainty = Float(
        "univariateAnomalyprobabilityThreshold",
        "u",
        0.9,
        "An input is unlikely if its chance is under 1 minus this.",
        0.0,
        1.0,
    )
    bound = Part("probabilityFunction", "p", TailBound, GaussInequality(), "Gives each input's chance.")

    def build(self, header: Header) -> Screen:
        return ShareScreen(header, self)
