"""What every change detector is."""

from moapy.core.compiled import Compiled
from moapy.options.component import Component


class Detector(Compiled):
    def add(self, value: float) -> bool:
        """Take the next value, and say whether it shows a change. After a change the detector starts afresh."""
        raise NotImplementedError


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
