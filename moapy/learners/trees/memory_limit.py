"""Keeping a tree within its memory, by letting only its most promising leaves learn."""

import math

from moapy.core.arrays import first_largest, total
from moapy.core.compiled import Compiled, outlined
from moapy.core.state import State
from moapy.core.state_steps import Added
from moapy.learners.trees.leaves import ACTIVE, INACTIVE, INNER, NO_SLOT, Leaves

_FILLED = 0.95  # leaves are ranked again only when splits have used up the rest


class MemoryLimit(Compiled):
    """As in MOA, sizes are estimated once a period, and the limit holds from the first estimate on.

    `test_size` is what a test holds in order to be revised. No leaf can free that by resting.
    """

    __state__ = State(
        learned="next_estimate growth_allowed active_size inactive_size test_size overhead", steps=[Added("test_size")]
    )

    def __init__(self, limit: int, period: int, *, stop_growing: bool) -> None:
        self.limit, self.period, self.stop_growing = limit, period, stop_growing
        self.next_estimate = float(period) or math.inf
        self.growth_allowed = True
        self.active_size = self.inactive_size = self.test_size = 0.0
        self.overhead = 1.0

    @outlined
    def estimate(self, leaves: Leaves, rows: float, revision_size: int) -> None:
        self.next_estimate = (math.floor(rows / self.period) + 1.0) * self.period if self.period else math.inf
        active, inactive = leaves.in_state[ACTIVE], leaves.in_state[INACTIVE]
        observed_by_tests = self.observed_by_tests(leaves)
        observed_by_leaves = leaves.observations_size() - observed_by_tests
        self.inactive_size = float(leaves.node_size())
        self.test_size = (revision_size + observed_by_tests) / max(leaves.in_state[INNER], 1)
        if observed_by_leaves > 0 and active:
            self.active_size = self.inactive_size + observed_by_leaves / active
        estimated = active * self.active_size + inactive * self.inactive_size
        self.overhead = (leaves.size() - observed_by_tests) / (estimated or math.inf)
        if leaves.size() + revision_size > self.limit or (inactive and not self.stop_growing):
            self.enforce(leaves, True)

    def observed_by_tests(self, leaves: Leaves) -> int:
        """Return the bytes of the observations that tests keep, at the mean size of a slot."""
        slots = 0
        for node in range(leaves.count):
            slots += leaves.nodes[node].state == INNER and leaves.nodes[node].slot != NO_SLOT
        return leaves.observations_size() * slots // max(leaves.slots - leaves.free_count, 1)

    @outlined
    def enforce(self, leaves: Leaves, rank_anyway: bool) -> None:
        active, inactive = leaves.in_state[ACTIVE], leaves.in_state[INACTIVE]
        spare = self.limit - leaves.in_state[INNER] * self.test_size
        spare -= (active + inactive) * self.inactive_size * self.overhead
        room = spare / ((self.active_size - self.inactive_size) * self.overhead) if self.active_size else math.inf
        if self.stop_growing:
            self.growth_allowed = self.growth_allowed and not (inactive or active > room)
        elif active + inactive <= room:
            if inactive:
                self.keep_learning(leaves, -math.inf, 0, -math.inf)
        elif active > room or rank_anyway:
            self.keep_best(leaves, int(max(room, 0.0) * _FILLED))

    def keep_best(self, leaves: Leaves, count: int) -> None:
        """Find by bisection the promise that parts the best `count` leaves from the rest."""
        low, high, above_high = -1.0, 0.0, 0
        for node in range(leaves.count):
            high = max(high, self.promise(leaves, node))
        while high - low > 0.01 * leaves.seen.unit and above_high < count:
            middle, above = (low + high) / 2.0, 0
            if not low < middle < high:
                break
            for node in range(leaves.count):
                above += self.promise(leaves, node) > middle
            low, high, above_high = (middle, high, above_high) if above > count else (low, middle, above)
        self.keep_learning(leaves, high, count - above_high, low)

    def keep_learning(self, leaves: Leaves, above: float, more: int, or_above: float) -> None:
        """Let the leaves above one promise learn, and `more` of those above a lower one, the newest first."""
        for node in range(leaves.count - 1, -1, -1):
            promise = self.promise(leaves, node)
            tied = or_above < promise <= above and more > 0
            more -= tied
            state = ACTIVE if promise > above or tied else INACTIVE
            if promise > -math.inf and state != leaves.nodes[node].state:
                leaves.set_state(node, state)

    def promise(self, leaves: Leaves, node: int) -> float:
        """Return the weight that a leaf's majority class gets wrong. Other nodes have none at all."""
        if not ACTIVE <= leaves.nodes[node].state <= INACTIVE:
            return -math.inf
        class_weights = leaves.class_weights[node]
        return total(class_weights) - class_weights[first_largest(class_weights)]
