from moapy.core.header import Header
from moapy.learners.observers.subspaces import SubspaceObservations
from moapy.learners.trees.hoeffding_model import HoeffdingTreeModel
from moapy.learners.trees.hoeffding_tree import TreeLearner
from moapy.options.kinds import Int


class ARFHoeffdingTree(TreeLearner, name="trees.ARFHoeffdingTree"):
    """A Hoeffding tree in which each leaf draws the few inputs that it looks at.

    A leaf that knows too little gives no votes, which serves a forest better than a guess.
    """

    reference = "Gomes and others, Adaptive random forests for evolving data stream classification, Mach. Learn. 2017"

    subspace_size = Int(
        "subspaceSizeSize", "k", 2, "Inputs that a leaf draws. In a forest, its -m takes this place.", 1
    )

    @classmethod
    def described_role(cls) -> str:
        return "a classifier for forests (ARFHoeffdingTree)"

    def build(self, header: Header, seed: int) -> HoeffdingTreeModel:
        size = min(self.subspace_size, len(header.inputs))
        seen = None
        if size < len(header.inputs):
            seen = SubspaceObservations(header, self.numeric_observer, self.nominal_observer, size, seed)
        return HoeffdingTreeModel(self.parts(header, seen)._replace(may_abstain=True))
