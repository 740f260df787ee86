"""What holds for every registered classifier. One that learns nothing fails, as the baselines show."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from moapy.core.block import Block
from moapy.core.header import Attribute, Header, class_attribute
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from moapy.learners.trees.hoeffding_tree import TreeLearner
from tests.laws.rows import rows_for, with_drifts, with_gaps
from tests.laws.test_learners import LEARNERS

BASELINES = ("functions.MajorityClass", "functions.NoChange")
# Their members learn too few rows to tell that an input is constant.
BRIEF_MEMBERS = ("meta.LearnNSE -p 40 -e 4 -s ERROR", "meta.LeveragingBag -s 3 -a 1.0 -m LeveragingBagME")
# Among rows that are mostly wrong, its ADWIN with a delta of 1 keeps resetting the members.
RESET_AT_ANY_CHANGE = ("meta.OzaBoostAdwin -l (trees.HoeffdingTree -g 20 -t 0.3) -s 4 -a 1.0 -e",)
ROWS, TESTED = 4000, 1000
SIZE = "model serialized size (bytes)"
CLASSIFIERS = [learner for learner in LEARNERS if learner.classifies()]


def every_classifier(*, but=()):
    """`but` has names of learners, or whole strings of single variants."""
    chosen = [each for each in CLASSIFIERS if not {each.short_name(), str(each)} & set(but)]
    return pytest.mark.parametrize("learner", chosen, ids=str)


def easy_rows(classes, count=ROWS):
    """Each class has a corner of its own, which any one of three inputs hints at. The first input is always 0."""
    random = np.random.default_rng(classes)
    targets = random.integers(classes, size=count)
    corners = np.array([[-1, -1, -1], [1, 1, 1], [-1, 1, -1], [1, -1, 1]])
    inputs = np.column_stack([np.zeros(count), random.normal(corners[targets], 0.3), random.integers(3, size=count)])
    attributes = (*map(Attribute, ("sensor", "a", "b", "c")), Attribute("colour", "nominal", ("r", "g", "b")))
    return Header("easy", attributes, class_attribute(classes)), Block(inputs, 1.0 * targets, np.ones(count))


def last_hits(learner, header, block, *, goes_on_learning=True):
    """Say for each of the last rows whether it is predicted right."""
    driver, tested = learner.driver(header, 1, Workers(1)), block[-TESTED:]
    driver.run(block[:-TESTED], NO_STOPS, test=False, train=True)
    return driver.run(tested, NO_STOPS, test=True, train=goes_on_learning)[0].argmax(axis=1) == tested.targets


def beats_chance(learner, classes):
    """A single test tells only two classes apart."""
    header, block = easy_rows(classes)
    hits, targets = last_hits(learner, header, block), block.targets[-TESTED:]
    if learner.short_name() == "trees.DecisionStump":
        return hits.mean() > 0.9 * 2 / classes
    return hits.mean() > 0.8 and all(hits[targets == label].mean() > 0.5 for label in range(classes))


@every_classifier()
def test_it_beats_chance_on_two_classes_unless_it_is_a_baseline(learner):
    assert beats_chance(learner, 2) == (learner.short_name() not in BASELINES)


@every_classifier()
def test_it_beats_chance_on_several_classes_unless_it_is_a_baseline(learner):
    assert beats_chance(learner, 4) == (learner.short_name() not in BASELINES)


@every_classifier(but=BASELINES + BRIEF_MEMBERS)
@pytest.mark.parametrize("goes_on_learning", [True, False])
@pytest.mark.parametrize(("asleep", "spread"), [(0.0, 0.0), (0.0, 0.3), (math.nan, 0.3)])
def test_it_survives_a_column_that_wakes(learner, goes_on_learning, asleep, spread):
    header, block = easy_rows(2)
    block.inputs[:-TESTED, 0], block.inputs[-TESTED:, 0] = asleep, np.random.default_rng(0).normal(1, spread, TESTED)
    hits = last_hits(learner, header, block, goes_on_learning=goes_on_learning)
    assert min(hits[:100].mean(), hits.mean()) > 0.85


@every_classifier(but=BASELINES + RESET_AT_ANY_CHANGE)
def test_it_heeds_weights(learner):
    """Two rows in three have the wrong class, and little weight."""
    header, block = easy_rows(2, 2 * ROWS)
    wrong = (np.random.default_rng(0).random(len(block)) < 2 / 3) & (np.arange(len(block)) < len(block) - TESTED)
    block = Block(block.inputs, np.where(wrong, 1 - block.targets, block.targets), np.where(wrong, 0.01, 1.0))
    assert last_hits(learner, header, block, goes_on_learning=False).mean() > 0.8


def measurements(learner, header, block, period):
    driver = learner.driver(header, 1, Workers(1))
    measured = driver.run(block, np.arange(period, len(block) + 1, period), test=True, train=True)[1]
    return dict(zip(driver.measurements, measured.T, strict=True))


@every_classifier()
def test_its_counts_can_be_true(learner):
    """A mean over no members is NaN."""
    header, block = rows_for(learner, 3 * ROWS)
    found = measurements(learner, header, with_gaps(with_drifts(block, 1500)), 250)
    counts = {name: column for name, column in found.items() if re.search("size|leaves|depth|instances|detected", name)}
    assert [name for name, column in counts.items() if (column < 0).any() or np.isinf(column).any()] == []
    for prefix in ("", "[avg] "):
        if f"{prefix}tree depth" in found:
            names = ("tree size (nodes)", "tree size (leaves)", "active learning leaves", "tree depth")
            nodes, leaves, active, depth = (found[prefix + name] for name in names)
            assert not ((active > leaves) | (leaves + depth > nodes + 1e-9)).any()
            assert prefix or (nodes <= leaves * depth + 1).all()  # a test may have just one branch that has had rows


def with_small_trees(part):
    """Return it so that it grows fast, and meets its memory limit within a few thousand rows."""
    if isinstance(part, TreeLearner):
        return part.replace(max_bytes=10_000, memory_estimate_period=200, grace_period=20, tie_threshold=0.5)
    return part.replace(max_bytes=100_000) if "max_bytes" in part.values else part


@every_classifier(but=["meta.DynamicWeightedMajority"])  # by default it has no limit on its members
def test_its_memory_is_bounded(learner):
    header, block = rows_for(learner, 12 * ROWS)
    noisy = np.where(np.arange(len(block)) % 5, block.targets, block.targets[::-1])
    small = with_small_trees(learner.with_parts(with_small_trees))
    sizes = measurements(small, header, replace(block, targets=noisy), 500)[SIZE]
    assert sizes[len(sizes) // 2 :].max() <= 1.25 * sizes[: len(sizes) // 2].max()
