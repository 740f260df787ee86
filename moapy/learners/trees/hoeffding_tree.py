from collections.abc import Iterator

from moapy.core.header import Header
from moapy.learners.learner import Classifier
from moapy.learners.model import Model
from moapy.learners.observers.gaussian import GaussianNumericAttributeClassObserver, NumericObserver
from moapy.learners.observers.nominal import NominalAttributeClassObserver, NominalObserver
from moapy.learners.observers.observations import Observations
from moapy.learners.trees.criteria import InfoGainSplitCriterion, SplitCriterion
from moapy.learners.trees.hoeffding_model import LEAF_PREDICTIONS, HoeffdingTreeModel, SplitRule
from moapy.learners.trees.leaves import INNER, UNBORN, Leaves
from moapy.learners.trees.memory_limit import MemoryLimit
from moapy.learners.trees.split_search import SplitSearch
from moapy.learners.wording import class_weights, condition, tree_lines
from moapy.options.kinds import Choice, Flag, Float, Int, Part


class HoeffdingTree(Classifier, name="trees.HoeffdingTree"):
    """A decision tree that splits a leaf once enough rows show which input is best.

    The Hoeffding bound says how many rows are enough. Leaves predict their majority class (MC), by naive Bayes
    (NB), or by whichever of the two has been right more often there (NBAdaptive).
    """

    reference = "Domingos and Hulten, Mining high-speed data streams, KDD 2000"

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
    remove_poor_inputs = Flag("removePoorAtts", "r", "Let a leaf drop inputs that are clearly worse (with -l MC only).")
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

    def build(self, header: Header, seed: int) -> Model:
        seen = Observations(header, self.numeric_observer, self.nominal_observer)
        most_candidates = max(self.numeric_observer.most_candidates(), *(len(a.labels) for a in header.inputs), 1)
        search = SplitSearch(
            header,
            most_candidates,
            self.split_criterion,
            binary_only=self.binary_splits,
            pre_prune=not self.no_pre_prune,
        )
        remove_poor_inputs = self.remove_poor_inputs and self.leaf_prediction == "MC"
        return HoeffdingTreeModel(
            Leaves(seen, len(header.inputs), header.classes),
            search,
            SplitRule(self.grace_period, self.split_confidence, self.tie_threshold, remove_poor_inputs),
            MemoryLimit(self.max_bytes, self.memory_estimate_period, stop_growing=self.stop_at_memory_limit),
            LEAF_PREDICTIONS.index(self.leaf_prediction),
            self.bayes_threshold,
            header.classes,
        )

    def describe(self, model: HoeffdingTreeModel, header: Header) -> Iterator[str]:
        tests, states, weights = model.branches.nodes, model.leaves.nodes["state"], model.leaves.class_weights

        def branches(node: int) -> list[tuple[str, int]]:
            if states[node] != INNER:
                return []
            test = tests[node]
            tested, first = header.inputs[test["attribute"]], int(test["first_child"])
            if not test["label_mask"]:
                return [(condition(tested, test["high"], not side), first + side) for side in (0, 1)]
            return [(condition(tested, i), first + i) for i in range(len(tested.labels)) if states[first + i] != UNBORN]

        return tree_lines(0, branches, lambda leaf: class_weights(header, weights[leaf]))
