from collections.abc import Iterator

from moapy.core.arrays import Floats, fill
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.learners.learner import DEFAULT_SEED, Classifier, Learner, Regressor
from moapy.learners.meta.independent import IndependentEnsemble, IndependentMembers
from moapy.learners.meta.members import MAX_MEMBERS, add_normalised, member_measurements, or_zero, summarise_members
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.learners.wording import section
from moapy.options.errors import TaskError
from moapy.options.kinds import Int, Part


class OzaBag(Classifier, Regressor, IndependentEnsemble, name="meta.OzaBag"):
    """Online bagging: each member learns each row a Poisson(1) number of times, and all vote.

    Over regressors it predicts their mean. The members run on all cores, with the same result as on one.
    """

    reference = "Oza and Russell, Online bagging and boosting, AISTATS 2001"

    base_learner = Part("baseLearner", "l", Learner, HoeffdingTree(), "The kind of member.")
    ensemble_size = Int("ensembleSize", "s", 10, "Number of members.", 1, MAX_MEMBERS)

    def own_measurements(self) -> tuple[str, ...]:
        return ("ensemble size", *member_measurements(self.base_learner.measurements()))

    def build(self, header: Header, seed: int) -> IndependentMembers:
        role, bag = (Classifier, ClassBag) if header.classes else (Regressor, NumberBag)
        if not isinstance(self.base_learner, role):
            raise TaskError(
                f"for this target, OzaBag's -l must be {role.described_role()}, and {self.base_learner} is not"
            )
        members = [self.base_learner.build(header, DEFAULT_SEED) for _ in range(self.ensemble_size)]
        return bag(members, header.vote_count, len(self.base_learner.measurements()), JavaRandom(seed), bagging=True)

    def describe(self, model: IndependentMembers, header: Header) -> Iterator[str]:
        for number, member in enumerate(model.members, 1):
            yield from section(f"member {number}", self.base_learner.describe(member, header))


class ClassBag(IndependentMembers):
    def join(self, member_votes: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        for member in range(len(member_votes)):
            add_normalised(votes, member_votes[member])

    def summarise(self, measured: Floats, out: Floats) -> None:
        summarise_members(measured, out)


class NumberBag(ClassBag):
    def join(self, member_votes: Floats, votes: Floats) -> None:
        votes[0] = 0.0
        for member in range(len(member_votes)):
            votes[0] += or_zero(member_votes[member, 0])
        votes[0] /= len(member_votes)
