"""The parts that say how a rule looks for its next condition. With one target, most have a single choice."""

import math

from moapy.learners.observers.sweep import Totals, VarianceCriterion, variance
from moapy.options.component import Component
from moapy.options.kinds import Flag, Float, Int

_MULTILABEL = "moa.classifiers.rules.multilabel"
_LEAST_SHARE = 0.05


class VarianceRatio(VarianceCriterion):
    def merit(self, whole: Totals, passing: Totals, failing: Totals) -> float:
        weight = passing[0] + failing[0]
        remaining = passing[0] / weight * variance(passing) + failing[0] / weight * variance(failing)
        merit = 1.0 - remaining / variance(whole)
        return merit if (passing[0] >= _LEAST_SHARE * whole[0]) & (failing[0] >= _LEAST_SHARE * whole[0]) else 0.0


class RuleCriterion(Component, role="rule criterion", package=f"{_MULTILABEL}.core.splitcriteria"):
    def build(self) -> VarianceCriterion:
        raise NotImplementedError


class MultiTargetVarianceRatio(RuleCriterion, name="MultiTargetVarianceRatio"):
    """The share of the target's variance that a condition explains, if each side has 5% of the rows."""

    def build(self) -> VarianceCriterion:
        return VarianceRatio()


class MultiLabelBSTree(
    Component, name="MultiLabelBSTree", role="numeric rule observer", package=f"{_MULTILABEL}.attributeclassobservers"
):
    """Offers the first distinct values of a numeric input as thresholds."""

    more_values = Int("maxNodesOption", "z", 50, "Values to keep after the first.", 0)


class MultiLabelNominalAttributeObserver(
    Component,
    name="MultiLabelNominalAttributeObserver",
    role="nominal rule observer",
    package=f"{_MULTILABEL}.attributeclassobservers",
):
    """Offers each label of a nominal input."""

    add_undeclared = Flag("addUndeclaredValues", "a", "Has no effect, as in MOA.").hidden()


class InputSelector(Component, role="input selector", package=f"{_MULTILABEL}.inputselectors"):
    def least_share(self) -> float:
        """Return the share of the best merit under which an input is dropped, or NaN for none."""
        raise NotImplementedError


class SelectAllInputs(InputSelector, name="SelectAllInputs"):
    """A rule keeps watching all its inputs."""

    def least_share(self) -> float:
        return math.nan


class MeritThreshold(InputSelector, name="MeritThreshold"):
    """Until it next expands, a rule drops the inputs that are far worse than its best. Two always stay."""

    share = Float("percentageThreshold", "p", 0.1, "Share of the best merit that an input needs.", 0.0, 1.0)

    def least_share(self) -> float:
        return self.share


class SelectAllOutputs(
    Component, name="SelectAllOutputs", role="output selector", package=f"{_MULTILABEL}.outputselectors"
):
    """A rule keeps predicting the target."""


class NoFeatureRanking(
    Component, name="NoFeatureRanking", role="feature ranking", package="moa.classifiers.rules.featureranking"
):
    """Inputs are not ranked."""
