from moapy.detectors.detector import ChangeDetector, Detector
from moapy.options.kinds import Float, Int


class PageHinkleyDM(ChangeDetector, name="PageHinkleyDM"):
    """Finds a rise in the mean, by a fading sum of how far the values are above it."""

    reference = "Page, Continuous inspection schemes, Biometrika 1954"

    min_instances = Int("minNumInstances", "n", 30, "Values to see before reporting a change.", 0)
    delta = Float("delta", "d", 0.005, "Rise that is tolerated.", 0.0, 1.0)
    threshold = Float("lambda", "l", 50.0, "Sum at which a change is reported.", 0.0, 3.4028234663852886e38)
    alpha = Float("alpha", "a", 0.9999, "Share of the sum that is kept at each value.", 0.0, 1.0)

    def build(self) -> Detector:
        return PageHinkley(self)


class PageHinkley(Detector):
    def __init__(self, options: PageHinkleyDM) -> None:
        super().__init__()
        self.min_instances, self.delta = options.min_instances, options.delta
        self.threshold, self.alpha = options.threshold, options.alpha
        self.count, self.mean, self.excess = 0, 0.0, 0.0

    def add(self, value: float) -> bool:
        if self.changed:
            self.count, self.mean, self.excess = 0, 0.0, 0.0
        self.count += 1
        self.mean += (value - self.mean) / self.count
        self.excess = self.alpha * self.excess + (value - self.mean - self.delta)
        self.changed = self.count + 1 >= self.min_instances and self.excess > self.threshold  # MOA counts from 1
        return self.changed

    def estimate(self) -> float:
        return self.mean
