from collections.abc import Iterator
from typing import Any

from moapy.core.arrays import Floats, total
from moapy.core.compiled import broadcast
from moapy.core.header import Header
from moapy.core.state import State
from moapy.learners.learner import DEFAULT_SEED, Classifier, Regressor
from moapy.learners.meta.adapting import AdaptingEnsemble, AdaptingMembers, Member
from moapy.learners.meta.ensemble import describe_members
from moapy.learners.meta.independent import IndependentEnsemble, IndependentMembers
from moapy.learners.meta.members import member_measurements
from moapy.learners.trees.arf_fimtdd import ARFFIMTDD
from moapy.learners.trees.arf_hoeffding_tree import ARFHoeffdingTree
from moapy.options.kinds import Flag, Int, Part

_TREES = "moa.classifiers.trees"


class ForestLearner(AdaptingEnsemble, IndependentEnsemble):
    tree: Part[Any]
    own_seeds = Flag("ownSeeds", "e", "Give each tree a seed of its own, where MOA gives all the same.").beyond_moa()

    def plant(self, kind: type["Forest"], header: Header, seed: int, *, weighted: bool) -> "Forest":
        inputs, size = len(header.inputs), self.inputs_asked_for(len(header.inputs))
        tree = self.tree.replace(subspace_size=max(1, min(inputs + size if size < 0 else size, inputs)))
        trees = [tree.build(header, DEFAULT_SEED) for _ in range(3)]
        forest = kind(self, trees, header.vote_count, len(tree.measurements()), seed, weighted=weighted)
        forest.populate()
        if self.own_seeds:
            forest.deal_seeds()
        return forest

    def describe(self, model: "Forest", header: Header) -> Iterator[str]:
        return describe_members(self.tree, (member.model for member in model.members), header)


class AdaptiveRandomForest(Classifier, ForestLearner, name="meta.AdaptiveRandomForest"):
    """A random forest of Hoeffding trees, each of which is replaced when its error rises.

    A warning starts a tree in the background, and a drift puts it in the old one's place. Trees vote by their
    accuracy. They run on all cores, with the same result as on one.
    """

    reference = ARFHoeffdingTree.reference

    tree = Part(
        "treeLearner",
        "l",
        ARFHoeffdingTree,
        ARFHoeffdingTree(memory_estimate_period=2_000_000, grace_period=50, split_confidence=0.01),
        "The kind of tree.",
        package=_TREES,
    )
    # Never passed on to MOA, whose process does not end once it has started threads.
    jobs = Int("numberOfJobs", "j", 1, "Has no effect: `moapy run --threads` sets the threads.", -1).hidden(
        canonical=False
    )
    unweighted_vote = Flag("disableWeightedVote", "w", "Give all members the same say.")

    def own_measurements(self) -> tuple[str, ...]:
        return member_measurements(self.tree.measurements())

    def build(self, header: Header, seed: int) -> "Forest":
        return self.plant(Forest, header, seed, weighted=not self.unweighted_vote)


class AdaptiveRandomForestRegressor(Regressor, ForestLearner, name="meta.AdaptiveRandomForestRegressor"):
    """A random forest of regression trees, which predicts their mean, and replaces each when it drifts.

    As in MOA, the detectors watch a tree's predictions, not its errors, so they also replace trees when the targets
    only rise and fall with the season. With -u they do not, and each tree still regrows its own parts. The trees run
    on all cores, with the same result as on one.
    """

    reference = "Gomes, Barddal, Boiko and Bifet, Adaptive random forests for data stream regression, ESANN 2018"

    tree = Part(
        "treeLearner",
        "l",
        ARFFIMTDD,
        ARFFIMTDD(grace_period=50, split_confidence=0.01),
        "The kind of tree.",
        package=_TREES,
    )

    def build(self, header: Header, seed: int) -> "Forest":
        return self.plant(NumberForest, header, seed, weighted=False)


class Forest(AdaptingMembers, IndependentMembers):
    __state__ = State(learned="blank")  # which changes if random patches give the forest other inputs

    def __init__(self, options: ForestLearner, *others: Any, weighted: bool) -> None:
        super().__init__(options, *others, weighted=weighted)
        self.own_seeds = options.own_seeds

    def deal_seeds(self) -> None:
        for member in self.members:
            member.seeds.reseed(self.random().next_seed())
            self.prepare(member.model, member)

    def prepare(self, model: Any, member: Member) -> None:
        if self.own_seeds:
            broadcast(model, "reseed", member.seeds.next_seed())

    def teach(self, i: int, x: Floats, y: float, weight: float, drawn: float, votes: Floats) -> None:
        self.train_member(self.members[i], x, y, weight, drawn, weight, votes)
        if drawn > 0.0:
            self.react(self.members[i])


class NumberForest(Forest):
    def weigh(self, member: Member, votes: Floats) -> None:
        pass

    def signal(self, votes: Floats, y: float) -> float:
        return votes[0]

    def join(self, member_votes: Floats, votes: Floats) -> None:
        votes[0] = total(member_votes[:, 0]) / len(member_votes)

    def summarise(self, measured: Floats, out: Floats) -> None:
        pass
