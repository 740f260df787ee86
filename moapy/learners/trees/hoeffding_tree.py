from collections.abc import Iterator
from typing import Any

from moapy.core.header import Header
from moapy.learners.learner import Classifier
from moapy.learners.observers.gaussian import GaussianNumericAttributeClassObserver, NumericObserver
from moapy.learners.observers.nominal import NominalAttributeClassObserver, NominalObserver
from moapy.learners.observers.observations import Observations
from moapy.learners.trees.criteria import InfoGainSplitCriterion, SplitCriterion
from moapy.learners.trees.hoeffding_model import LEAF_PREDICTIONS, HoeffdingTreeModel, SplitRule, TreeParts
from moapy.learners.trees.leaves import INNER, UNBORN, Leaves
from moapy.learners.trees.memory_limit import MemoryLimit
from moapy.learners.trees.split_search import SplitSearch
from moapy.learners.wording import class_weights, condition, tree_lines
from moapy.options.kinds import Choice, Flag, Float, Int, Part


def conditions(test: Any, header: Header) -> list[tuple[str, int]]:
    """Put a node of `Branches` into words, a line for each child."""
    tested, first = header.inputs[test["attribute"]], int(test["first_child"])
    if test["label_mask"]:
        return [(condition(tested, label), first + label) for label in range(len(tested.labels))]
    return [(condition(tested, test["high"], not side), first + side) for side in (0, 1)]


class TreeLearner(Classifier):
    """The options and the parts that all trees of the Hoeffding family have."""

    max_bytes = Int("maxByteSize", "m", 33554432, "Memory for the tree. Beyond it the least promising leaves rest.", 0)
    numeric_observer = Part(
        "numericEstimator", "n", NumericObserver, GaussianNumericAttributeClassObserver(), "Summary of numeric inputs."
    )
    nominal_observer = Part(
        "nominalEstimator", "d", NominalObserver, NominalAttributeClassObserver(), "Summary of nominal inputs."
    )
    memory_estimate_period = Int("memoryEstimatePeriod", "e", 1000000, "Rows between estimates of the memory used.", 0)
    grace_period = Int("gracePeriod", "g", 200, "Rows that a leaf sees between attempts to split.", 0)
    split_criterion = Part("splitCriterion", "s", SplitCriterion, InfoGainSplitCriterion(), "Measure of a split.")
    split_confidence = Float("splitConfidence", "c", 1e-7, "Accepted chance of choosing the wrong input.", 0.0, 1.0)
    tie_threshold = Float("tieThreshold", "t", 0.05, "Split anyway when the bound falls below this.", 0.0, 1.0)
    binary_splits = Flag("binarySplits", "b", "Split a nominal input in two, never by all its labels.")
    stop_at_memory_limit = Flag("stopMemManagement", "z", "Stop growing for good at the memory limit.")
    no_pre_prune = Flag("noPrePrune", "p", "Do not count staying a leaf among the candidates.")
    leaf_prediction = Choice("leafprediction", "l", "NBAdaptive", LEAF_PREDICTIONS, "How a leaf predicts.")
    bayes_threshold = Int("nbThreshold", "q", 0, "Rows that a leaf needs before it uses naive Bayes (with -l NB).", 0)

    def own_measurements(self) -> tuple[str, ...]:
        return (
            "tree size (nodes)",
            "tree size (leaves)",
            "active learning leaves",
            "tree depth",
            "active leaf byte size estimate",
            "inactive leaf byte size estimate",
            "byte size estimate overhead",
        )

    def removes_poor_inputs(self) -> bool:
        return False

    def parts(self, header: Header, seen: Observations | None = None) -> TreeParts:
        seen = seen or Observations(header, self.numeric_observer, self.nominal_observer)
        search = SplitSearch(
            header,
            self.numeric_observer,
            self.split_criterion,
            binary_only=self.binary_splits,
            pre_prune=not self.no_pre_prune,
        )
        return TreeParts(
            Leaves(seen, len(header.inputs), header.classes),
            search,
            SplitRule(self.grace_period, self.split_confidence, self.tie_threshold, self.removes_poor_inputs()),
            MemoryLimit(self.max_bytes, self.memory_estimate_period, stop_growing=self.stop_at_memory_limit),
            LEAF_PREDICTIONS.index(self.leaf_prediction),
            self.bayes_threshold,
            header.classes,
            int(header.label_counts().max(initial=0)),
        )

    def describe(self, model: HoeffdingTreeModel, header: Header) -> Iterator[str]:
        tests, states, weights = model.branches.nodes, model.leaves.nodes["state"], model.leaves.class_weights

        def branches(node: int) -> list[tuple[str, int]]:
            below = conditions(tests[node], header) if states[node] == INNER else []
            return [(text, child) for text, child in below if states[child] != UNBORN]

        return tree_lines(0, branches, lambda leaf: class_weights(header, weights[leaf]))


class HoeffdingTree(TreeLearner, name="trees.HoeffdingTree"):
    """A decision tree that splits a leaf once enough rows show which input is best.

    The Hoeffding bound says how many rows are enough. Leaves predict their majority class (MC), by naive Bayes
    (NB), or by whichever of the two has been right more often there (NBAdaptive). Constant inputs and light
    weights are treated as NaiveBayes treats them. Naive Bayes gives no votes for the first few rows of a leaf.
    """

    reference = "Domingos and Hulten, Mining high-speed data streams, KDD 2000"

    remove_poor_inputs = Flag("removePoorAtts", "r", "Let a leaf drop inputs that are clearly worse (with -l MC only).")

    def removes_poor_inputs(self) -> bool:
        return self.remove_poor_inputs and self.leaf_prediction == "MC"

    def build(self, header: Header, seed: int) -> HoeffdingTreeModel:
        return HoeffdingTreeModel(self.parts(header))
