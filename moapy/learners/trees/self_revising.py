"""What the trees that replace their own subtrees share."""

from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.observers.observations import Observations
from moapy.learners.trees.hoeffding_model import TreeParts
from moapy.learners.trees.hoeffding_tree import HoeffdingTree, TreeLearner
from moapy.learners.trees.memory_limit import MemoryLimit
from moapy.learners.trees.pruning import PrunableTree


class SelfRevisingLearner(TreeLearner):
    max_bytes = TreeLearner.max_bytes.without_effect()
    memory_estimate_period = TreeLearner.memory_estimate_period.without_effect()
    stop_at_memory_limit = TreeLearner.stop_at_memory_limit.without_effect()
    remove_poor_inputs = HoeffdingTree.remove_poor_inputs.without_effect()
    bayes_threshold = TreeLearner.bayes_threshold.without_effect()

    def parts(self, header: Header, seen: Observations | None = None) -> TreeParts:
        return super().parts(header, seen)._replace(memory=MemoryLimit(0, 0, stop_growing=False), bayes_threshold=0)


class SelfRevisingTree(PrunableTree):
    """It reports MOA's counts of tests and leaves, which go wrong at each replacement, and can fall below 0."""

    __state__ = State(learned="counted_tests counted_leaves")

    def __init__(self, parts: TreeParts) -> None:
        super().__init__(parts)
        self.counted_tests = self.counted_leaves = 0

    def count_split(self, new_leaves: int) -> None:
        self.counted_tests += 1
        self.counted_leaves += new_leaves - 1
