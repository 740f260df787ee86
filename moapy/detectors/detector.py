"""What every change detector is."""

from moapy.core.compiled import Compiled
from moapy.core.state import State
from moapy.options.component import Component


class Detector(Compiled):
    """A subclass writes `add`, which sets `changed` and `warning`. Everything speaks of the last value added.

    A detector that starts afresh after a change does so at the next value, so that its estimate can still be read.
    A user that wants a new one keeps an unused twin, and calls `restore` (in `moapy.core.compiled`).
    """

    __state__ = State(learned="changed warning")

    def __init__(self) -> None:
        self.changed = self.warning = False

    def add(self, value: float) -> bool:
        """Take the next value, and return `changed`."""
        raise NotImplementedError

    def estimate(self) -> float:
        """Return the present level of the values, or 0 before the first."""
        return 0.0

    def quiet_for(self) -> int:
        """Return how many more values are sure to show no change, whatever they are."""
        return 0


class ChangeDetector(Component, role="change detector", package="moa.classifiers.core.driftdetection"):
    def build(self) -> Detector:
        raise NotImplementedError


class NoChangeDetection(ChangeDetector, name="moa.classifiers.rules.core.changedetection.NoChangeDetection"):
    """Never finds a change."""

    def build(self) -> Detector:
        return Blind()


class Blind(Detector):
    def add(self, value: float) -> bool:
        return False
