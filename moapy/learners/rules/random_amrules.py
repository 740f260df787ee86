import math
from collections.abc import Iterator

from moapy.core.arrays import Floats, total
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.learners.learner import Regressor
from moapy.learners.meta.independent import IndependentEnsemble, IndependentModels
from moapy.learners.meta.members import MAX_MEMBERS
from moapy.learners.meta.poisson import Poisson
from moapy.learners.model import COMMON_MEASUREMENTS, Model
from moapy.learners.rules.amrules import RULE_MEASUREMENTS, AMRulesMultiTargetRegressor, RuleSetOptions
from moapy.learners.rules.errors import ErrorMeasure, FadingError, MeanAbsoluteDeviationMT
from moapy.learners.rules.rule_set import RuleSet
from moapy.learners.rules.votes import UniformWeightedVoteMultiLabel, Vote, joined
from moapy.learners.wording import section
from moapy.options.kinds import Choice, Flag, Float, Int, Part

_OVERALL, _COVERING = "Overall (Static)", "Only rules covered (Dynamic)"
_MEMBER_MEASUREMENTS = COMMON_MEASUREMENTS + RULE_MEASUREMENTS


class RandomAMRules(Regressor, IndependentEnsemble, RuleSetOptions, name="rules.meta.RandomAMRules"):
    """An ensemble of rule sets, in which each rule draws the inputs that its next condition may test.

    The members run on all cores, with the same result as on one.
    """

    reference = "Duarte and Gama, Ensembles of adaptive model rules from high-speed data streams, BigMine 2014"

    base_learner = Part(
        "baseLearner", "l", AMRulesMultiTargetRegressor, AMRulesMultiTargetRegressor(), "The kind of member."
    )
    ensemble_size = Int("ensembleSize", "s", 10, "Number of members.", 1, MAX_MEMBERS)
    percent_of_inputs = Float(
        "numAttributesPercentage", "n", 63.2, "Percentage of the inputs that a rule draws.", 0.0, 100.0
    )
    bagging = Flag("useBagging", "p", "Let each member learn each row a Poisson(1) number of times.")
    vote = Part("votingFunction", "V", Vote, UniformWeightedVoteMultiLabel(), "Joins the members' predictions.")
    vote_error = Choice(
        "votingTypeOption",
        "C",
        _OVERALL,
        (_OVERALL, _COVERING),
        "Vote by a member's own error, or by its covering rules'.",
    )
    seed = Int("randomSeed", "r", 1, "Seed of the members and of the bagging.")
    error = Part("errorMeasurer", "e", ErrorMeasure, MeanAbsoluteDeviationMT(), "A member's own error.")

    def own_measurements(self) -> tuple[str, ...]:
        return ("ensemble size", *(f"Avg {name}" for name in _MEMBER_MEASUREMENTS))

    def build(self, header: Header, seed: int) -> "RandomRules":
        random = JavaRandom(self.seed)
        sets = [
            self.base_learner.rule_set(header, random.next_seed(), self.percent_of_inputs)
            for _ in range(self.ensemble_size)
        ]
        members: list[Model] = [Voter(rules, self.error.build(), self.vote_error == _OVERALL) for rules in sets]
        return RandomRules(members, random, self.bagging, self.vote.kind)

    def describe(self, model: "RandomRules", header: Header) -> Iterator[str]:
        for number, member in enumerate(model.members, 1):
            yield from section(f"rule set {number}", self.base_learner.describe(member.rules, header))


class Voter(Model):
    """A rule set whose two votes are its prediction and its error."""

    __state__ = State(learned="rules error")

    def __init__(self, rules: RuleSet, error: FadingError, by_own_error: bool) -> None:
        super().__init__()
        self.rules, self.error, self.by_own_error = rules, error, by_own_error

    def predict(self, x: Floats, votes: Floats) -> None:
        votes[0] = self.rules.estimate(x)
        votes[1] = self.error.value() if self.by_own_error else self.rules.last_error

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.update(x, y, weight, self.rules.estimate(x))

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.update(x, y, weight, votes[0])

    def update(self, x: Floats, y: float, weight: float, estimate: float) -> None:
        if not math.isnan(estimate):
            self.error.add(estimate, y, weight)
        self.rules.update(x, y, weight)

    def measure_own(self, out: Floats) -> None:
        self.rules.measure_own(out)


class RandomRules(IndependentModels):
    __state__ = State()

    def __init__(self, members: list[Model], random: JavaRandom, bagging: bool, vote: int) -> None:
        super().__init__(members, len(members), 2, len(_MEMBER_MEASUREMENTS), Poisson(1.0, random))
        self.bagging, self.vote_kind = bagging, vote

    def draw_weight(self, weight: float) -> float:
        return weight * self.poisson.draw() if self.bagging else weight

    def join(self, member_votes: Floats, votes: Floats) -> None:
        votes[0] = joined(self.vote_kind, member_votes)[0]

    def summarise(self, measured: Floats, out: Floats) -> None:
        out[0] = len(measured)
        for column in range(measured.shape[1]):
            out[1 + column] = total(measured[:, column]) / len(measured)
