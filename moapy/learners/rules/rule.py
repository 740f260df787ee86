"""One regression rule."""

import math

import numpy as np

from moapy.core.arrays import Floats, record_type, with_room
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates
from moapy.core.state import State, require
from moapy.core.state_steps import Added
from moapy.detectors.detector import Detector
from moapy.learners.rules.anomalies import Screen
from moapy.learners.rules.errors import FadingError
from moapy.learners.rules.evidence import Evidence
from moapy.learners.rules.predictors import Predictor

# A condition holds if the input is present and "from low to high" is as true as `within`.
_CONDITION = record_type(low=np.float64, high=np.float64, position=np.uint32, within=np.bool_)


class Conditions(Compiled):
    __state__ = State(learned="count", growing="items")

    def __init__(self) -> None:
        self.items, self.count = np.zeros(0, _CONDITION), 0

    def __check__(self, columns: Columns) -> None:
        items = self.items[: self.count]
        require(count=0 <= self.count <= len(self.items), items=columns.have_labels(items["position"], items["high"]))

    def cover(self, x: Floats) -> bool:
        for i in range(self.count):
            item = self.items[i]
            value = x[item.position]
            if (((item.low <= value) & (value <= item.high)) != item.within) | math.isnan(value):
                return False
        return True

    @allocates
    def add(self, position: int, low: float, high: float, within: bool) -> None:
        """As in MOA, it takes the place of an earlier condition of the same direction on that input."""
        index = 0
        while index < self.count and (self.items[index].position != position or self.items[index].within != within):
            index += 1
        self.count = max(self.count, index + 1)
        self.items = with_room(self.items, self.count)
        item = self.items[index]
        item.position, item.low, item.high, item.within = position, low, high, within


class Rule(Compiled):
    """Its conditions and predictor last; the rest starts afresh whenever it expands."""

    __state__ = State(
        learned="conditions predictor predicts evidence error change screen unwatched_weight unwatched_errors",
        scratch="last_estimate",
        steps=[Added("unwatched_weight"), Added("unwatched_errors")],
    )

    def __init__(
        self, predictor: Predictor, evidence: Evidence, error: FadingError, change: Detector, screen: Screen
    ) -> None:
        self.conditions, self.predictor, self.predicts = Conditions(), predictor, False
        self.evidence, self.error, self.change, self.screen = evidence, error, change, screen
        self.last_estimate, self.unwatched_weight, self.unwatched_errors = math.nan, 0.0, 0.0

    def started(self) -> bool:
        return self.evidence.target.weight > 0.0

    def estimate(self, x: Floats) -> float:
        estimate = self.predictor.estimate(x)
        self.last_estimate = estimate if self.predicts else math.nan
        return self.last_estimate

    def has_drifted(self, y: float, weight: float) -> bool:
        """A detector takes no weights, so light rows wait until they weigh as much as one, and it gets their mean."""
        target, error = self.evidence.target, 0.0
        if target.deviation > 0.0:
            error = abs((self.last_estimate - target.mean) / target.deviation - (y - target.mean) / target.deviation)
        if weight < 1.0:
            self.unwatched_weight += weight
            self.unwatched_errors += weight * error
            if self.unwatched_weight < 1.0:
                return False
            error = self.unwatched_errors / self.unwatched_weight
            self.unwatched_weight = self.unwatched_errors = 0.0
        return self.change.add(error)

    def update(self, x: Floats, y: float, weight: float) -> None:
        self.evidence.observe(x, y, weight)
        if self.predicts:
            self.error.add(self.last_estimate, y, weight)
        self.predictor.update(x, y, weight)
        self.predicts = True
