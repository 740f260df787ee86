import math
from collections.abc import Iterator

from moapy.core.header import Header
from moapy.detectors.detector import ChangeDetector
from moapy.detectors.mean_excess import PageHinkleyDM
from moapy.learners.learner import Regressor
from moapy.learners.rules.anomalies import AnomalyDetector, OddsRatioScore
from moapy.learners.rules.errors import ErrorMeasure, RelativeMeanAbsoluteDeviationMT
from moapy.learners.rules.evidence import Evidence
from moapy.learners.rules.expansion_parts import (
    InputSelector,
    MultiLabelBSTree,
    MultiLabelNominalAttributeObserver,
    MultiTargetVarianceRatio,
    NoFeatureRanking,
    RuleCriterion,
    SelectAllInputs,
    SelectAllOutputs,
)
from moapy.learners.rules.predictors import AdaptiveMultiTargetRegressor, RulePredictor
from moapy.learners.rules.rule import Rule
from moapy.learners.rules.rule_set import Growth, RuleSet
from moapy.learners.rules.votes import InverseErrorWeightedVoteMultiLabel, Vote
from moapy.learners.wording import condition, section
from moapy.options.component import Component
from moapy.options.kinds import Flag, Float, Int, Part

RULE_MEASUREMENTS = (
    "anomaly detections",
    "change detections",
    "rules (number)",
    "Avg #inputs/rule",
    "Avg #outputs/rule",
)


class RuleSetOptions(Component):
    """What the two rule learners and their ensemble have in common."""

    verbosity = Int("verbosity", "v", 1, "MOA's higher levels print remarks among the results.", 1, 1).hidden()
    feature_ranking = Part("featureRanking", "F", NoFeatureRanking, NoFeatureRanking(), "Ranks the inputs.")


class AMRulesMultiTargetRegressor(
    RuleSetOptions, name="AMRulesMultiTargetRegressor", role="rule set", package="moa.classifiers.rules.multilabel"
):
    """The rules of rules.AMRulesRegressor, as a member of RandomAMRules. Here they have one target."""

    reference = "Duarte, Gama and Bifet, Adaptive model rules from high-speed data streams, TKDD 2016"

    split_confidence = Float("splitConfidence", "c", 1e-7, "Accepted chance of choosing the wrong input.", 0.0, 1.0)
    tie_threshold = Float("tieThreshold", "t", 0.05, "Expand anyway when the bound falls below this.", 0.0, 1.0)
    grace_period = Int("gracePeriod", "g", 200, "Rows that a rule sees between attempts to expand.", 1)
    predictor = Part(
        "learnerOption", "L", RulePredictor, AdaptiveMultiTargetRegressor(), "How a rule predicts.", "moa.classifiers"
    )
    unordered = Flag("setUnorderedRulesOn", "U", "Give a row to every rule that covers it, not just the first.")
    drop_old_rule = Flag("dropOldRuleAfterExpansion", "D", "Has no effect with one target, as in MOA.").hidden()
    change_detector = Part(
        "changeDetector",
        "H",
        ChangeDetector,
        PageHinkleyDM(delta=0.05, threshold=35),
        "Removes a rule whose error rises.",
    )
    anomaly_detector = Part("anomalyDetector", "A", AnomalyDetector, OddsRatioScore(), "Keeps odd rows from a rule.")
    criterion = Part("splitCriterionOption", "S", RuleCriterion, MultiTargetVarianceRatio(), "Measure of a condition.")
    error = Part("errorMeasurer", "e", ErrorMeasure, RelativeMeanAbsoluteDeviationMT(), "A rule's error in the vote.")
    vote = Part("weightedVoteOption", "w", Vote, InverseErrorWeightedVoteMultiLabel(), "Joins unordered rules.")
    numeric_observer = Part("numericObserver", "y", MultiLabelBSTree, MultiLabelBSTree(), "Summary of numeric inputs.")
    nominal_observer = Part(
        "nominalObserver",
        "z",
        MultiLabelNominalAttributeObserver,
        MultiLabelNominalAttributeObserver(),
        "Summary of nominal inputs.",
    )
    output_selector = Part("outputSelector", "O", SelectAllOutputs, SelectAllOutputs(), "Targets to keep.")
    input_selector = Part("inputSelector", "I", InputSelector, SelectAllInputs(), "Inputs to keep watching.")
    max_bytes = Int("maxByteSize", "m", 33554432, "Memory for the rules. Near it, no rule is added.", 0).beyond_moa()
    seed = Int(
        "randomSeedOption", "r", 1, "Seed of the first weights. In RandomAMRules, its seed takes this one's place."
    )

    def rule_set(self, header: Header, seed: int, percent_of_inputs: float) -> RuleSet:
        watched = math.floor(len(header.inputs) * percent_of_inputs / 100 + 0.5)

        def blank_rule() -> Rule:
            evidence = Evidence(header, watched, 1 + self.numeric_observer.more_values)
            screen = self.anomaly_detector.build(header)
            return Rule(
                self.predictor.build(header), evidence, self.error.build(), self.change_detector.build(), screen
            )

        growth = Growth(
            self.grace_period,
            self.split_confidence,
            self.tie_threshold,
            self.input_selector.least_share(),
            self.max_bytes,
        )
        criterion, ordered = self.criterion.build(), not self.unordered
        return RuleSet(header, blank_rule(), blank_rule(), criterion, growth, self.vote.kind, ordered, seed)

    def describe(self, model: RuleSet, header: Header) -> Iterator[str]:
        for number, rule in enumerate(model.rules):
            items = rule.conditions.items[: rule.conditions.count]
            tests = [condition(header.inputs[item["position"]], item["high"], item["within"]) for item in items]
            opening = "if" if self.unordered or not number else "else if"
            title = f"{opening} {' and '.join(tests)}:" if tests else "otherwise:" if number else "always:"
            yield from section(title, self.predictor.describe(rule.predictor, header))


class AMRulesRegressor(Regressor, AMRulesMultiTargetRegressor, name="rules.AMRulesRegressor"):
    """Adaptive model rules: if-then rules, each with a mean or a linear model.

    A rule gains a condition when the Hoeffding bound shows which input is best, skips rows that are anomalies, and
    is removed when its error rises. A default rule takes the rows that no other covers, and new rules grow from it.
    """

    def own_measurements(self) -> tuple[str, ...]:
        return RULE_MEASUREMENTS

    def build(self, header: Header, seed: int) -> RuleSet:
        return self.rule_set(header, self.seed, 100.0)

    def describe(self, model: RuleSet, header: Header) -> Iterator[str]:
        return AMRulesMultiTargetRegressor.describe(self, model, header)
