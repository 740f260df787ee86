"""What the trees that replace their own subtrees share."""

from moapy.core.header import Header
from moapy.core.state import State
from moapy.core.state_steps import Converted, Stored
from moapy.learners.observers.observations import Observations
from moapy.learners.trees.hoeffding_model import TreeParts
from moapy.learners.trees.hoeffding_tree import HoeffdingTree, TreeLearner
from moapy.learners.trees.pruning import PrunableTree


class SelfRevisingLearner(TreeLearner):
    remove_poor_inputs = HoeffdingTree.remove_poor_inputs.without_effect()
    bayes_threshold = TreeLearner.bayes_threshold.without_effect()

    def parts(self, header: Header, seen: Observations | None = None) -> TreeParts:
        return super().parts(header, seen)._replace(bayes_threshold=0)


def _with_estimate_due(old: Stored) -> Stored:
    return {**old, "memory": {**old["memory"], "next_estimate": 0.0}}


class SelfRevisingTree(PrunableTree):
    """It heeds its memory limit once a row has been learned, so that no leaf starts to rest in the middle of that."""

    __state__ = State(steps=[Converted("memory is limited", _with_estimate_due)])
