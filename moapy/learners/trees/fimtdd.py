from collections.abc import Iterator

import numpy as np

from moapy.core.header import Header
from moapy.learners.learner import Regressor
from moapy.learners.observers.sweep import Totals, VarianceCriterion, plus, variance
from moapy.learners.trees.fimtdd_model import FimtddModel, Settings
from moapy.learners.trees.regression_leaf import ALL_INPUTS, DEVIATIONS, RegressionLeaf, Scale
from moapy.learners.trees.regression_nodes import NONE
from moapy.learners.wording import condition, linear, numeric_names, tree_lines
from moapy.options.component import Component
from moapy.options.kinds import Flag, Float, Int, Part

_LEAST_ROWS = 5.0

MEMORY_HELP = "Memory for the tree. Near it, leaves keep fewer thresholds, then stop splitting."


class VarianceReduction(VarianceCriterion):
    def merit(self, whole: Totals, passing: Totals, failing: Totals) -> float:
        both = plus(passing, failing)
        merit = variance(both) - passing[0] / both[0] * variance(passing) - failing[0] / both[0] * variance(failing)
        return merit if (passing[0] >= _LEAST_ROWS) & (failing[0] >= _LEAST_ROWS) else 0.0


class VarianceReductionSplitCriterion(
    Component,
    name="VarianceReductionSplitCriterion",
    role="regression criterion",
    package="moa.classifiers.core.splitcriteria",
):
    """The fall in the target's variance, if each side has five rows."""

    def build(self) -> VarianceCriterion:
        return VarianceReduction()


class SDRSplitCriterion(VarianceReductionSplitCriterion, name="SDRSplitCriterion"):
    """The same as VarianceReductionSplitCriterion, as in MOA, despite its name."""


class FimtddLearner(Regressor):
    """The options that FIMTDD shares with its twin for forests."""

    split_criterion = Part(
        "splitCriterion", "s", VarianceReductionSplitCriterion, VarianceReductionSplitCriterion(), "Measure of a split."
    )
    grace_period = Int("gracePeriod", "g", 200, "Rows that a leaf sees between attempts to split.", 0)
    split_confidence = Float("splitConfidence", "c", 1e-7, "Accepted chance of choosing the wrong input.", 0.0, 1.0)
    tie_threshold = Float("tieThreshold", "t", 0.05, "Split anyway when the bound falls below this.", 0.0, 1.0)
    tolerated_drift = Float("PageHinckleyAlpha", "a", 0.005, "Rise in a node's error that is tolerated.", 0.0, 1.0)
    drift_threshold = Int("PageHinckleyThreshold", "h", 50, "Summed rise at which an alternate subtree starts.", 0)
    loss_fading = Float("alternateTreeFadingFactor", "f", 0.995, "Fading of the two subtrees' losses.", 0.0, 1.0)
    contest_period = Int("alternateTreeTMin", "y", 150, "Rows between comparisons with an alternate.", 0)
    longest_contest = Int("alternateTreeTime", "u", 1500, "Rows after which an alternate is given up.", 0)
    learning_ratio = Float("learningRatio", "l", 0.02, "Size of a leaf's first step.", 0.0, 1.0)
    decay = Float(
        "learningRatioDecayFactor", "d", 0.001, "After n rows, steps are smaller by 1 + n times this.", 0.0, 1.0
    )
    constant_rate = Flag("learningRatioConst", "p", "Keep the size of the steps constant.")
    max_bytes = Int(
        "maxByteSize",
        "m",
        33554432,
        MEMORY_HELP,
        0,
    ).beyond_moa()

    def own_measurements(self) -> tuple[str, ...]:
        return ("tree size (leaves)",)

    def is_linear(self) -> bool:
        raise NotImplementedError

    def model(self, header: Header, seed: int, subspace_size: int) -> FimtddModel:
        settings = Settings(
            self.grace_period,
            self.split_confidence,
            self.tie_threshold,
            self.tolerated_drift,
            self.drift_threshold,
            self.loss_fading,
            self.contest_period,
            self.longest_contest,
            self.is_linear(),
            self.learning_ratio,
            0.0 if self.constant_rate else self.decay,
            self.max_bytes,
        )
        return FimtddModel(header, settings, self.split_criterion.build(), seed, subspace_size)

    def describe(self, model: FimtddModel, header: Header) -> Iterator[str]:
        nodes, leaves, scale = model.tree.nodes, model.tree.leaves, model.scale

        def branches(index: int) -> list[tuple[str, int]]:
            node = nodes[index]
            if index == NONE or node["position"] == NONE:
                return []
            tested = header.inputs[node["position"]]
            return [(condition(tested, node["threshold"], not side), node["children"][side]) for side in (0, 1)]

        return tree_lines(model.tree.root, branches, lambda index: self._formula(leaves[index], scale, header))

    def _formula(self, leaf: RegressionLeaf, scale: Scale, header: Header) -> str:
        if not self.is_linear():
            return f"{header.target.name} = {leaf.mean():.6g}"
        inputs, target = scale.inputs, scale.target
        slopes = leaf.slopes * target.deviation / np.where(inputs.deviations > 0.0, inputs.deviations, np.inf)
        intercept = target.mean + leaf.bias * DEVIATIONS * target.deviation - np.nansum(slopes * inputs.means)
        return f"{header.target.name} = {linear(numeric_names(header), slopes, intercept)}"


class FIMTDD(FimtddLearner, name="trees.FIMTDD"):
    """A regression tree with linear models in its leaves, which regrows the parts whose error rises.

    It splits on numeric inputs only. Where a node's error drifts, an alternate subtree grows beside it, and takes
    its place if it does better. A prediction that is far outside the targets seen gives way to the nearest of them.
    """

    reference = "Ikonomovska, Gama and Dzeroski, Learning model trees from evolving data streams, DMKD 2011"

    means_only = Flag("regressionTree", "e", "Predict a leaf's mean, with no linear model.")

    def is_linear(self) -> bool:
        return not self.means_only

    def build(self, header: Header, seed: int) -> FimtddModel:
        return self.model(header, seed, ALL_INPUTS)
