import math

import numpy as np

from moapy.core.arrays import copy_into, with_room
from moapy.core.compiled import allocates, outlined
from moapy.core.state import State, require
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.options.kinds import Float, Int

_COUNT, _TOTAL, _SQUARES = range(3)


class SEEDChangeDetector(ChangeDetector, name="SEEDChangeDetector"):
    """Keeps the values in blocks, and reports a change when the means before and after the end of a block differ.

    Neighbours with like means are joined now and then, older ones more readily. A fall counts as a change too.
    """

    reference = "Huang, Koh, Dobbie and Pears, Detecting volatility shift in data streams, ICDM 2014"

    delta = Float("deltaSEED", "d", 0.05, "Accepted chance of a false alarm.", 0.0, 1.0)
    block_size = Int("blockSizeSEED", "b", 32, "Values in a new block, and between tests.", 32, 256)
    tolerance = Float("epsilonPrimeSEED", "e", 0.01, "Gap between means that counts as none.", 0.0025, 0.01)
    growth = Float("alphaSEED", "a", 0.8, "Share of that gap which each block of age allows.", 0.2, 0.8)
    joining_period = Int("compressTermSEED", "c", 75, "New blocks between rounds of joining.", 50, 100)

    def build(self) -> Detector:
        return Seed(self)


class Seed(Detector):
    """The first `held` of `blocks` are complete, oldest first. The fields named `new` are of the one that is not."""

    __state__ = State(
        learned="held since_joining width total squares new_count new_total new_squares", growing="blocks"
    )

    def __init__(self, options: SEEDChangeDetector) -> None:
        super().__init__()
        self.delta, self.block_size, self.joining_period = options.delta, options.block_size, options.joining_period
        self.tolerance_step = options.tolerance * options.growth
        self.blocks, self.held, self.since_joining = np.zeros((8, 3)), 0, 0
        self.width = self.total = self.squares = 0.0
        self.new_count, self.new_total, self.new_squares = 0, 0.0, 0.0

    def __check__(self, _: object) -> None:
        require(held=0 <= self.held <= len(self.blocks), new_count=0 <= self.new_count < self.block_size)

    def add(self, value: float) -> bool:
        before = self.width
        self.width, self.total = before + 1.0, self.total + value
        self.new_count, self.new_total = self.new_count + 1, self.new_total + value
        if before:
            gap = value - self.total / before  # as in MOA, with this value in the sum but not in the count
            rise = before * gap * gap / self.width
            self.squares, self.new_squares = self.squares + rise, self.new_squares + rise
        self.changed = self.new_count == self.block_size and self.end_block()
        return self.changed

    def quiet_for(self) -> int:
        return self.block_size - 1 - self.new_count

    @outlined
    def end_block(self) -> bool:
        if self.held == len(self.blocks):
            self.grow()
        block = self.blocks[self.held]
        block[_COUNT], block[_TOTAL], block[_SQUARES] = self.new_count, self.new_total, self.new_squares
        self.held += 1
        self.new_count, self.new_total, self.new_squares = 0, 0.0, 0.0
        cut = self.latest_cut()
        for old in range(cut - 1, -1, -1):
            self.width -= self.blocks[old, _COUNT]
            self.total -= self.blocks[old, _TOTAL]
            self.squares -= self.blocks[old, _SQUARES]
        self.keep_from(cut)
        if self.held > 1 and self.since_joining > self.joining_period:
            self.join_like_blocks()
        self.since_joining += 1
        return cut > 0

    @allocates
    def grow(self) -> None:
        self.blocks = with_room(self.blocks, self.held + 1)

    def latest_cut(self) -> int:
        """Return the latest block from which on the mean differs from that before, or 0."""
        surprise, variance = math.log(2.0 * math.log(self.width) / self.delta), self.squares / self.width
        # The test proper costs divisions and a root. It cannot pass unless this weaker one does.
        least = 1.99 * variance * surprise * self.width
        newer, newer_total, older_total = 0.0, 0.0, self.total
        for cut in range(self.held - 1, 0, -1):
            block = self.blocks[np.uint64(cut)]
            newer += block[_COUNT]
            newer_total += block[_TOTAL]
            older_total -= block[_TOTAL]
            older = self.width - newer
            gap = newer_total * older - older_total * newer
            if gap * gap > least * older * newer:
                harmonic = 1.0 / older + 1.0 / newer
                bound = math.sqrt(2.0 * harmonic * variance * surprise) + 2.0 / 3.0 * surprise * harmonic
                if abs(newer_total / newer - older_total / older) > bound:
                    return cut
        return 0

    def join_like_blocks(self) -> None:
        oldest_kept, tolerance = self.held - 1, 0.0
        for index in range(self.held - 2, -1, -1):
            older, newer = self.blocks[index], self.blocks[oldest_kept]
            tolerance += self.tolerance_step
            if abs(older[_TOTAL] / older[_COUNT] - newer[_TOTAL] / newer[_COUNT]) < tolerance:
                for i in range(len(older)):
                    newer[i] += older[i]
            else:
                oldest_kept -= 1
                copy_into(self.blocks[oldest_kept], older)
        self.keep_from(oldest_kept)
        self.since_joining = 0

    def keep_from(self, first: int) -> None:
        self.held -= first
        for index in range(self.held if first else 0):
            copy_into(self.blocks[index], self.blocks[first + index])
