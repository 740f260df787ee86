from moapy.core.arrays import Floats
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.trees.hoeffding_model import TreeParts
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.learners.trees.leaves import INNER
from moapy.learners.trees.pruning import PrunableTree

_MOST_TESTS_ALONE = 10_000


class ASHoeffdingTree(HoeffdingTree, name="trees.ASHoeffdingTree"):
    """A Hoeffding tree of limited size, which keeps only the branch that the latest row took once it is full.

    Alone it has room for 10,000 tests. OzaBagASHT gives each of its members another size.
    """

    reference = (
        "Bifet, Holmes, Pfahringer, Kirkby and Gavalda, New ensemble methods for evolving data streams, KDD 2009"
    )

    @classmethod
    def described_role(cls) -> str:
        return "a classifier of limited size (ASHoeffdingTree)"

    def build(self, header: Header, seed: int) -> "SizedTree":
        return SizedTree(self.parts(header))


class SizedTree(PrunableTree):
    __state__ = State()

    def __init__(self, parts: TreeParts) -> None:
        super().__init__(parts)
        self.most_tests, self.starts_over = _MOST_TESTS_ALONE, False

    def limit(self, most_tests: int, starts_over: bool) -> None:
        self.most_tests, self.starts_over = most_tests, starts_over

    @outlined
    def grow(self, leaf: int, x: Floats) -> int:
        self.try_to_split(leaf)
        while self.leaves.in_state[INNER] >= self.most_tests and not self.branches.is_leaf(0):
            child = self.branches.step(0, x)
            if self.starts_over or child == 0:
                self.empty(0)
            else:
                aside = self.new_nodes(1, 0)
                self.move(child, aside)
                self.move(aside, 0)
                self.discard(aside)
        return 0
