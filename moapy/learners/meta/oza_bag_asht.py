from collections.abc import Iterator

from moapy.core.arrays import Floats, first_largest
from moapy.core.compiled import Compiled
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.learners.learner import DEFAULT_SEED, Classifier
from moapy.learners.meta.ensemble import describe_members
from moapy.learners.meta.independent import IndependentEnsemble, IndependentMembers
from moapy.learners.meta.members import member_measurements, weigh
from moapy.learners.meta.oza_bag import OzaBag
from moapy.learners.meta.poisson import Poisson
from moapy.learners.trees.as_hoeffding_tree import ASHoeffdingTree, SizedTree
from moapy.options.kinds import JAVA_INT_MAX, Flag, Int, Part

_FADING = 0.01


class OzaBagASHT(Classifier, IndependentEnsemble, name="meta.OzaBagASHT"):
    """Online bagging of trees, each with room for twice as many tests as the last. Small ones adapt sooner.

    The members run on all cores, with the same result as on one.
    """

    reference = ASHoeffdingTree.reference

    ensemble_size = OzaBag.ensemble_size
    first_size = Int(
        "firstClassifierSize", "f", 1, "Number of tests at which the first tree is full. At 1 it stays a leaf.", 1
    )
    weighted = Flag("useWeight", "u", "Weigh each vote by the inverse square of the tree's recent error.")
    reset_trees = Flag("resetTrees", "e", "Start a full tree afresh, instead of keeping one branch.")
    base_learner = Part(
        "baseLearner", "l", ASHoeffdingTree, ASHoeffdingTree(), "The kind of tree.", package="moa.classifiers.trees"
    )

    def own_measurements(self) -> tuple[str, ...]:
        return ("ensemble size", *member_measurements(self.base_learner.measurements()))

    def build(self, header: Header, seed: int) -> "SizedBag":
        bag = SizedBag(self, header, seed)
        bag.populate()
        return bag

    def describe(self, model: "SizedBag", header: Header) -> Iterator[str]:
        return describe_members(self.base_learner, (member.tree for member in model.members), header)


class RatedTree(Compiled):
    __state__ = State(learned="tree error")

    def __init__(self, tree: SizedTree, weighted: bool) -> None:
        self.tree, self.weighted, self.error = tree, weighted, 0.0

    def predict(self, x: Floats, votes: Floats) -> None:
        self.teach(x, 0.0, 0.0, 0.0, votes)

    def teach(self, x: Floats, y: float, weight: float, drawn: float, votes: Floats) -> None:
        self.tree.test_then_train(x, y, drawn, votes)
        wrong = first_largest(votes) != y
        weigh(votes, 1.0 / (self.error * self.error) if self.weighted else 1.0)
        if weight > 0.0 and drawn > 0.0:
            self.error += min(_FADING * weight, 1.0) * (wrong - self.error)

    def measure(self, out: Floats) -> None:
        self.tree.measure(out)


class SizedBag(IndependentMembers):
    __state__ = State()

    def __init__(self, options: OzaBagASHT, header: Header, seed: int) -> None:
        base, poisson = options.base_learner, Poisson(1.0, JavaRandom(seed))
        first = RatedTree(base.build(header, DEFAULT_SEED), options.weighted)
        super().__init__([first], options.ensemble_size, header.classes, len(base.measurements()), poisson)
        self.first_size, self.reset_trees = options.first_size, options.reset_trees

    def teach(self, i: int, x: Floats, y: float, weight: float, drawn: float, votes: Floats) -> None:
        self.members[i].teach(x, y, weight, drawn, votes)

    def set_up(self) -> None:
        size = self.first_size
        for member in self.members:
            member.tree.limit(size, self.reset_trees)
            size = min(2 * size, JAVA_INT_MAX)
