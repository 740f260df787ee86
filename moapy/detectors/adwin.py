import math
from inspect import unwrap

import numpy as np

from moapy.core.arrays import with_room
from moapy.core.compiled import Compiled, allocates, kernel, outlined
from moapy.core.state import State, require
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.options.kinds import Float

DEFAULT_DELTA = 0.002
PERIOD = 32
"""The window is tested after every so many values."""
_MOST_BUCKETS = 5
_LEAST_PART = 7
_MOST_LEVELS = 48


class ADWINChangeDetector(ChangeDetector, name="ADWINChangeDetector"):
    """Keeps the longest window of values whose mean has not changed, and reports when a cut raises that mean."""

    reference = "Bifet and Gavalda, Learning from time-changing data with adaptive windowing, SDM 2007"

    delta = Float("deltaAdwin", "a", DEFAULT_DELTA, "Accepted chance of a false alarm.", 0.0, 1.0)

    def build(self) -> Detector:
        return AdwinDetector(self.delta)


class AdwinDetector(Detector):
    __state__ = State(learned="window")

    def __init__(self, delta: float = DEFAULT_DELTA) -> None:
        super().__init__()
        self.window = Adwin(delta)

    def add(self, value: float) -> bool:
        window = self.window
        self.changed = window.add(value) and window.estimate() > window.estimate_before_cut
        return self.changed

    def estimate(self) -> float:
        return self.window.estimate() if self.window.width else 0.0

    def quiet_for(self) -> int:
        return PERIOD - 1 - self.window.waiting


class Adwin(Compiled):
    """An adaptive window of `width` values, which sum to `total`.

    A bucket of level i has the sum and the squared deviations of 2**i values. Each level lists its oldest bucket
    first, and has room for all that one period can bring, since buckets are merged only just before a test.
    """

    __state__ = State(learned="width waiting total squares estimate_before_cut counts top", growing="buckets")

    def __init__(self, delta: float = DEFAULT_DELTA) -> None:
        self.delta = delta
        self.width = self.waiting = 0
        self.total = self.squares = 0.0
        self.estimate_before_cut = math.nan
        self.buckets = np.zeros(2 * (_MOST_BUCKETS + 1 + PERIOD))
        self.counts, self.top = np.zeros(_MOST_LEVELS, np.uint8), 0

    def __check__(self, _: object) -> None:
        require(top=0 <= self.top < _MOST_LEVELS - 2, waiting=0 <= self.waiting < PERIOD)
        counts, levels = self.counts.tolist(), self.top + 1
        require(
            counts=max(counts) <= _MOST_BUCKETS and not any(counts[levels:]) and (levels == 1 or all(counts[:levels])),
            width=self.width == self.waiting + sum(count << level for level, count in enumerate(counts[:levels])),
            buckets=len(self.buckets) >= unwrap(_start)(levels),
        )

    def estimate(self) -> float:
        """Return the mean of the window, which is NaN while that is empty."""
        return self.total / self.width

    def variance(self) -> float:
        return self.squares / self.width

    def add(self, value: float) -> bool:
        """Take the next value, and say whether old ones were cut off. A value that is not finite is left out."""
        if not math.isfinite(value):
            return False
        width, before = self.width, self.estimate()
        if width:
            self.squares += width * (value - before) * (value - before) / (width + 1)
        self.width, self.total = width + 1, self.total + value
        self.buckets[np.uint64(2 * (self.counts[0] + self.waiting))] = value
        self.waiting += 1
        return self.waiting == PERIOD and self.test(before)

    @outlined
    def test(self, estimate_before: float) -> bool:
        self.merge()
        width = self.width
        while self.parts_differ():
            self.drop_oldest()
            self.estimate_before_cut = estimate_before
        return self.width < width

    def merge(self) -> None:
        """Join the oldest buckets of each level in pairs, until no level has too many."""
        level, count, share = 0, self.counts[0] + self.waiting, 1.0
        self.waiting = 0
        while count > _MOST_BUCKETS:
            if level == self.top:
                self.add_level()
            pairs, held = (count - _MOST_BUCKETS + 1) >> 1, np.int64(self.counts[level + 1])
            own, above = self.buckets[_start(level) :], self.buckets[_start(level + 1) + 2 * held :]
            scale = 0.5 * (1 << level)
            for pair in range(pairs):
                gap = (own[4 * pair] - own[4 * pair + 2]) * share
                above[2 * pair] = own[4 * pair] + own[4 * pair + 2]
                above[2 * pair + 1] = own[4 * pair + 1] + own[4 * pair + 3] + scale * gap * gap
            rest = own[4 * pairs :]
            for cell in range(2 * _MOST_BUCKETS):
                own[cell] = rest[cell]
            self.counts[level] = count - 2 * pairs
            level, count, share = level + 1, held + pairs, 0.5 * share
        self.counts[level] = count

    @allocates
    def add_level(self) -> None:
        self.top += 1
        self.buckets = with_room(self.buckets, _start(self.top + 1))

    def parts_differ(self) -> bool:
        """Say whether, at the end of some bucket, the older and the newer values have different means."""
        width = float(self.width)
        surprise = math.log(2.0 * math.log(width) / self.delta)
        # The test proper costs divisions and a root. It cannot pass unless this weaker one does.
        least = 1.99 * self.variance() * surprise * width
        older, older_total, newer_total = 0.0, 0.0, self.total
        for level in range(self.top, -1, -1):
            own, size = self.buckets[_start(level) :], float(1 << level)
            for bucket in range(self.counts[level]):
                older += size
                older_total += own[2 * bucket]
                newer_total -= own[2 * bucket]
                newer = width - older
                gap = older_total * newer - newer_total * older
                if gap * gap > least * older * newer and min(older, newer) >= _LEAST_PART:
                    harmonic = 1.0 / (older - 4.0) + 1.0 / (newer - 4.0)
                    bound = math.sqrt(2.0 * harmonic * self.variance() * surprise) + 2.0 / 3.0 * surprise * harmonic
                    if abs(older_total / older - newer_total / newer) > bound:
                        return True
        return False

    def drop_oldest(self) -> None:
        own, size = self.buckets[_start(self.top) :], 1 << self.top
        self.width -= size
        self.total -= own[0]
        gap = own[0] / size - self.estimate()
        self.squares -= own[1] + float(size) * self.width * gap * gap / (size + self.width)
        for cell in range(2 * _MOST_BUCKETS - 2):
            own[cell] = own[cell + 2]
        self.counts[self.top] -= 1
        self.top -= self.counts[self.top] == 0


@kernel
def _start(level: int) -> int:
    return 2 * ((_MOST_BUCKETS + 1) * level + 2 * PERIOD - (2 * PERIOD >> level))
