from collections.abc import Iterator

from moapy.core.arrays import Floats, fill
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.learners.learner import DEFAULT_SEED, Classifier, Learner, Regressor
from moapy.learners.meta.ensemble import describe_members
from moapy.learners.meta.independent import IndependentEnsemble, IndependentModels
from moapy.learners.meta.members import MAX_MEMBERS, add_normalised, member_measurements, or_zero
from moapy.learners.meta.poisson import Poisson
from moapy.learners.trees.hoeffding_tree import HoeffdingTree
from moapy.options.errors import TaskError
from moapy.options.kinds import Int, Part


class OzaBag(Classifier, Regressor, IndependentEnsemble, name="meta.OzaBag"):
    """Online bagging: each member learns each row a Poisson(1) number of times, and all vote.

    Over regressors it predicts their mean. Each member gets each unlabelled row once, which only a semi-supervised one
    uses. The members run on all cores, with the same result as on one.
    """

    reference = "Oza and Russell, Online bagging and boosting, AISTATS 2001"

    base_learner = Part("baseLearner", "l", Learner, HoeffdingTree(), "The kind of member.")
    ensemble_size = Int("ensembleSize", "s", 10, "Number of members.", 1, MAX_MEMBERS)

    def own_measurements(self) -> tuple[str, ...]:
        return ("ensemble size", *member_measurements(self.base_learner.measurements()))

    def build(self, header: Header, seed: int) -> IndependentModels:
        role, bag = (Classifier, ClassBag) if header.classes else (Regressor, NumberBag)
        if not isinstance(self.base_learner, role):
            raise TaskError(
                f"for this target, OzaBag's -l must be {role.described_role()}, and {self.base_learner} is not"
            )
        first, measurements = self.base_learner.build(header, DEFAULT_SEED), len(self.base_learner.measurements())
        model = bag([first], self.ensemble_size, header.vote_count, measurements, Poisson(1.0, JavaRandom(seed)))
        model.populate()
        return model

    def describe(self, model: IndependentModels, header: Header) -> Iterator[str]:
        return describe_members(self.base_learner, model.members, header)


class ClassBag(IndependentModels):
    def join(self, member_votes: Floats, votes: Floats) -> None:
        fill(votes, 0.0)
        for member in range(len(member_votes)):
            add_normalised(votes, member_votes[member])


class NumberBag(IndependentModels):
    def join(self, member_votes: Floats, votes: Floats) -> None:
        votes[0] = 0.0
        for member in range(len(member_votes)):
            votes[0] += or_zero(member_votes[member, 0])
        votes[0] /= len(member_votes)
