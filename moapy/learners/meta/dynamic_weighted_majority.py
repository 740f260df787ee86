from collections.abc import Iterator

from moapy.core.arrays import Floats, fill, first_largest, total
from moapy.core.columns import Columns
from moapy.core.compiled import exchange, outlined
from moapy.core.header import Header
from moapy.core.state import State, require
from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.learner import Classifier
from moapy.learners.meta.council import Council, describe_council
from moapy.learners.model import Model
from moapy.options.kinds import JAVA_INT_MAX, Float, Int, Part


class DynamicWeightedMajority(Classifier, name="meta.DynamicWeightedMajority"):
    """Members vote by weight. Once a period, those that err lose weight, and a new one joins if the vote was wrong."""

    reference = "Kolter and Maloof, Dynamic weighted majority: an ensemble method for drifting concepts, JMLR 2007"

    base_learner = Part("baseLearner", "l", Classifier, NaiveBayes(), "The kind of member.")
    period = Int("period", "p", 50, "Rows between reviews of the members.", 1)
    penalty = Float("beta", "b", 0.5, "Share of its weight that a member keeps when it errs at a review.", 0.0, 1.0)
    least_weight = Float("theta", "t", 0.01, "Share of the highest weight below which a member leaves.", 0.0, 1.0)
    most_members = Int("maxExperts", "e", JAVA_INT_MAX, "Number of members at which the weakest makes way.", 2)

    def own_measurements(self) -> tuple[str, ...]:
        return ("members size",)

    def build(self, header: Header, seed: int) -> Model:
        return Majority(self, header)

    def describe(self, model: "Majority", header: Header) -> Iterator[str]:
        return describe_council(self.base_learner, model, header)


class Majority(Council):
    __state__ = State(learned="until_review")

    def __init__(self, options: DynamicWeightedMajority, header: Header) -> None:
        super().__init__(options.base_learner, header)
        self.period, self.penalty, self.least_weight = options.period, options.penalty, options.least_weight
        self.most_members, self.until_review = options.most_members, options.period
        self.count, self.weights[0] = 1, 1.0

    def __check__(self, columns: Columns) -> None:
        require(count=1 <= self.count <= self.most_members)

    def predict(self, x: Floats, votes: Floats) -> None:
        for i in range(self.count):
            self.ask(i, x)
        self.poll(votes)

    @outlined
    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        for i in range(self.count):
            self.teach(i, x, y, weight)
        self.poll(votes)
        self.until_review -= 1
        if not self.until_review and self.review(y):
            self.teach(self.add_blank(1.0), x, y, weight)

    @outlined
    def teach(self, i: int, x: Floats, y: float, weight: float) -> None:
        self.members[i].test_then_train(x, y, weight, self.member_votes[i])

    def count_votes(self, votes: Floats) -> None:
        fill(votes, 0.0)
        for i in range(self.count):
            votes[first_largest(self.member_votes[i])] += self.weights[i]

    def poll(self, votes: Floats) -> None:
        self.count_votes(votes)
        weight = total(votes) or 1.0
        for label in range(len(votes)):
            votes[label] /= weight

    @outlined
    def review(self, y: float) -> bool:
        """Penalise and drop members, and say whether a new one is due."""
        self.until_review, weights, weakest = self.period, self.weights[: self.count], 0
        for i in range(self.count):
            weights[i] *= 1.0 if first_largest(self.member_votes[i]) == y else self.penalty
            weakest = i if weights[i] < weights[weakest] else weakest
        self.count_votes(self.votes)
        wrong, scale = first_largest(self.votes) != y, 1.0 / (weights[first_largest(weights)] or 1.0)
        for i in range(self.count - 1, -1, -1):
            weights[i] *= scale
            if weights[i] < self.least_weight:
                self.drop(i)
        if wrong and self.count == self.most_members:
            self.drop(weakest)
        return wrong or not self.count

    def drop(self, member: int) -> None:
        self.count -= 1
        for i in range(member, self.count):
            exchange(self.members[i], self.members[i + 1])
            self.weights[i] = self.weights[i + 1]

    def measure_own(self, out: Floats) -> None:
        out[0] = self.count
