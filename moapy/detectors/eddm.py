import math

from moapy.core.state import State
from moapy.detectors.detector import ChangeDetector, Detector

_LEAST_VALUES = _LEAST_ERRORS = 30
_WARNING_SHARE, _CHANGE_SHARE = 0.95, 0.9


class EDDM(ChangeDetector, name="EDDM"):
    """Reports a change when errors come closer together than they did at their sparsest. An error is a value of 1."""

    reference = "Baena-Garcia and others, Early drift detection method, 2006"

    def build(self) -> Detector:
        return Eddm()


class Eddm(Detector):
    __state__ = State(learned="count errors last_error mean_gap squares widest")

    def __init__(self) -> None:
        super().__init__()
        self.count = self.errors = self.last_error = 0
        self.mean_gap = self.squares = self.widest = 0.0

    def add(self, value: float) -> bool:
        if self.changed:
            self.count = self.errors = self.last_error = 0
            self.mean_gap = self.squares = self.widest = 0.0
            self.changed = False
        self.count += 1
        if value == 1.0:
            self.add_error()
        return self.changed

    def add_error(self) -> None:
        gap, self.last_error = self.count - self.last_error, self.count
        self.errors += 1
        pull = gap - self.mean_gap
        self.mean_gap += pull / self.errors
        self.squares += (gap - self.mean_gap) * pull
        wide = self.mean_gap + 2.0 * math.sqrt(self.squares / self.errors)
        if self.count >= _LEAST_VALUES:
            self.widest = max(self.widest, wide)
        share = wide / self.widest if self.errors > _LEAST_ERRORS else 1.0
        self.changed, self.warning = share < _CHANGE_SHARE, _CHANGE_SHARE <= share < _WARNING_SHARE

    def estimate(self) -> float:
        return self.mean_gap
