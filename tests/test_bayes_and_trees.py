"""Ordinary data on which MOA's naive Bayes and trees fail."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from moapy.core.block import Block
from moapy.core.header import Attribute, Header, class_attribute, numbered
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from tests.helpers import mixed_rows
from tests.laws.rows import rows_like, with_drifts
from tests.laws.states import STORED

TREES = ["HoeffdingTree", "HoeffdingAdaptiveTree", "EFDT", "ASHoeffdingTree", "ARFHoeffdingTree -k 4"]
WITH_BAYES = ["NaiveBayes", *TREES]
NODES, LEAVES, ACTIVE = "tree size (nodes)", "tree size (leaves)", "active learning leaves"
SIZE = "model serialized size (bytes)"


def driver_for(text, header):
    return moapy.parse(text).driver(header, 1, Workers(1))


def votes_of(driver, block, train=True):
    return driver.run(block, NO_STOPS, test=True, train=train)[0]


def measured(driver, block, period=500):
    stops = np.arange(period, len(block) + 1, period)
    return dict(zip(driver.measurements, driver.run(block, stops, test=True, train=True)[1].T, strict=True))


def accuracy(votes, block):
    return np.mean(votes.argmax(1) == block.targets)


def bells(column, first=None, inputs=5):
    """Return rows of three classes that lie apart, with this column first."""
    random, rows = np.random.default_rng(5), len(column)
    targets = random.integers(3, size=rows).astype(float)
    cells = np.column_stack([column, random.normal(2 * targets[:, None], 1, (rows, inputs - 1))])
    attributes = (first or Attribute("first"), *(Attribute(f"x{i}") for i in range(inputs - 1)))
    return Header("bells", attributes, class_attribute(3)), Block(cells, targets, np.ones(rows))


def waking(before, after, rows, rows_after=500):
    noise = np.random.default_rng(6).normal(20, 3, rows_after)
    return np.concatenate([np.full(rows, before), noise if after == "noise" else np.full(rows_after, after)])


@pytest.mark.parametrize("text", WITH_BAYES)
@pytest.mark.parametrize(("before", "after"), [(1999, 2000), (0, "noise"), (math.nan, "noise"), (0.1, 1e300)])
@pytest.mark.parametrize("rows", [300, 4000])
def test_an_input_that_was_constant_in_training_may_change(text, before, after, rows):
    header, block = bells(waking(before, after, rows))
    votes_of(driver := driver_for(text, header), block[:rows])
    unchanged = replace(block[rows:], inputs=np.where(np.arange(5) == 0, before, block.inputs[rows:]))
    expected = accuracy(votes_of(driver, unchanged, train=False), unchanged)
    assert accuracy(votes_of(driver, block[rows:], train=False), block[rows:]) >= expected > 0.6


@pytest.mark.parametrize(
    ("first", "before", "inputs"), [(None, 0, 40), (Attribute("kind", "nominal", ("a", "b")), math.nan, 5)]
)
def test_so_may_one_of_many_and_a_label_that_was_always_missing(first, before, inputs):
    header, block = bells(waking(before, 1, 1000), first, inputs)
    votes_of(driver := driver_for("NaiveBayes", header), block[:1000])
    assert accuracy(votes_of(driver, block[1000:], train=False), block[1000:]) > 0.9


@pytest.mark.parametrize("text", ["NaiveBayes", "HoeffdingTree -l NB -g 100000"])
@pytest.mark.parametrize("after", [1, "noise"])
def test_the_first_rows_after_an_input_wakes_are_predicted_well(text, after):
    header, block = bells(waking(0, after, 60_000))
    assert accuracy(votes_of(driver_for(text, header), block)[60_000:], block[60_000:]) > 0.9


def test_the_rare_values_of_a_sparse_input_still_tell():
    header, block = bells(np.zeros(30_000), inputs=1)
    chances = np.array([0.001, 0.001, 0.03])[block.targets.astype(int)] * (np.arange(30_000) > 2000)
    block.inputs[:, 0] = rare = np.random.default_rng(7).random(30_000) < chances
    assert (votes_of(driver_for("NaiveBayes", header), block)[rare][-100:].argmax(1) == 2).all()


@pytest.mark.parametrize("text", [*WITH_BAYES, "DecisionStump"])
def test_equal_weights_that_sum_to_one_teach_as_no_weights_do(text):
    header, block = mixed_rows(8192)
    plain, light = (
        votes_of(driver_for(text, header), replace(block, weights=block.weights * weight)) for weight in (1, 1 / 8192)
    )
    assert_array_equal(light.argmax(1), plain.argmax(1))


def test_light_weights_keep_their_proportions():
    header, block = mixed_rows(2000)
    weights = np.random.default_rng(2).exponential(size=2000)
    shares = []
    for scale in (1 / weights.mean(), 1 / weights.sum()):
        votes_of(driver := driver_for("NaiveBayes", header), replace(block, weights=weights * scale))
        votes = votes_of(driver, block, train=False)
        shares.append(votes / votes.sum(axis=1, keepdims=True))
    assert_allclose(*shares, atol=1e-4)


def labelled_rows(labels, label_count):
    """Return rows whose class is 1 for three labels in four. The other input is noise."""
    attributes = (Attribute("place", "nominal", numbered("place", label_count)), Attribute("noise"))
    inputs = np.column_stack([labels, np.random.default_rng(3).random(len(labels))])
    return Header("places", attributes, class_attribute(2)), Block(inputs, 1.0 * (labels % 4 > 0), np.ones(len(labels)))


@pytest.mark.parametrize("text", [*TREES[:-1], "DecisionStump"])
def test_a_test_with_many_branches_leaves_hardly_a_row_without_votes(text):
    """A new leaf below any other test has none for its first few rows."""
    header, block = labelled_rows(np.random.default_rng(4).integers(900, size=4000), 900)
    assert np.mean(votes_of(driver_for(text, header), block)[50:].sum(axis=1) == 0) < 0.005


def test_the_adaptive_tree_learns_a_label_that_comes_after_its_test():
    random = np.random.default_rng(4)
    header, block = labelled_rows(np.concatenate([random.integers(4, size=1000), random.integers(5, size=300)]), 5)
    votes_of(driver := driver_for("HoeffdingAdaptiveTree", header), block[:1000])
    new = block.inputs[1000:, 0] == 4
    assert (votes_of(driver, block[1000:])[new][1:].argmax(1) == 0).all()


def test_the_adaptive_tree_votes_on_a_row_that_lacks_the_tested_input():
    header, block = labelled_rows(np.random.default_rng(4).integers(4, size=1000), 4)
    votes_of(driver := driver_for("HoeffdingAdaptiveTree", header), block)
    lacking = replace(block[:1], inputs=np.array([[math.nan, 0.5]]))
    assert_allclose(votes_of(driver, lacking, train=False), [[0.25, 0.75]], atol=0.1)


def count_parts(tree):
    """Return the nodes, leaves and active leaves that can be reached from the root."""
    nodes, states, waiting = tree.leaves.nodes, [], [0]
    while waiting:
        states.append(nodes[index := waiting.pop()]["state"])
        waiting += range(first := tree.branches.nodes[index]["first_child"], first + nodes[index]["children"])
    _, active, inactive, inner = np.bincount(states, minlength=4)
    return active + inactive + inner, active + inactive, active


@pytest.mark.parametrize("text", ["HoeffdingAdaptiveTree", "EFDT -R 10"])
@pytest.mark.parametrize("limit", ["", "-m 12000 -e 200"])
def test_a_tree_that_revises_itself_reports_the_parts_that_it_has(text, limit):
    header, block = mixed_rows(20_000)
    block, driver = with_drifts(block, 4000), driver_for(f"{text} -g 20 -t 0.3 {limit}", header)
    nodes = []
    for start in range(0, len(block), 250):
        found = measured(driver, block[start : start + 250], 250)
        assert (found[NODES][0], found[LEAVES][0], found[ACTIVE][0]) == count_parts(driver.model)
        nodes.append(found[NODES][0])
    assert found[ACTIVE][0] < found[LEAVES][0] if limit else np.diff(nodes).min() < 0


@pytest.mark.parametrize("text", ["HoeffdingAdaptiveTree", "EFDT"])
@pytest.mark.parametrize("stop", ["", "-z"])
def test_a_tree_that_revises_itself_keeps_to_its_memory_limit(text, stop):
    """When all leaves rest, the adaptive tree's windows still grow, with the logarithm of their rows."""
    header, block = mixed_rows(60_000)
    assert measured(driver_for(f"{text} -g 20 -t 0.3", header), block)[SIZE].max() > 120_000
    driver = driver_for(f"{text} -g 20 -t 0.3 -m 40000 -e 500 {stop}", header)
    assert 30_000 < measured(driver, block)[SIZE].max() < (44_000 if text == "EFDT" else 55_000)
    assert accuracy(votes_of(driver, block, train=False), block) > 0.85


def test_a_tree_at_its_memory_limit_still_follows_a_drift():
    header, block = mixed_rows(60_000)
    block = with_drifts(block, 40_000)
    votes = votes_of(driver_for("HoeffdingAdaptiveTree -g 20 -t 0.3 -m 40000 -e 500", header), block)
    assert accuracy(votes[-5000:], block[-5000:]) > 0.85


@pytest.mark.parametrize("name", ["HoeffdingAdaptiveTree", "EFDT"])
def test_a_tree_that_was_stored_without_a_memory_limit_gets_one(name):
    loaded = moapy.load_model(next(path for path in STORED if path.stem == name))
    votes_of(loaded.learner.driver_of(loaded.model, loaded.header, Workers(1)), rows_like(loaded.header, 10, seed=1))
    assert loaded.model.memory.next_estimate == loaded.learner.memory_estimate_period


def test_a_small_tree_grows_again_after_each_cut():
    header, block = mixed_rows(30_000)
    driver = driver_for("OzaBagASHT -s 1 -f 4 -l (ASHoeffdingTree -g 20 -t 0.5)", header)
    nodes = []
    for start in range(0, len(block), 100):
        votes_of(driver, block[start : start + 100])
        nodes.append(count_parts(driver.model.members[0].tree)[0])
    assert 3 < np.mean(nodes[-100:]) <= max(nodes) <= 10


def test_the_last_trees_of_a_large_bag_have_room():
    header, block = mixed_rows(2000)
    votes_of(driver := driver_for("OzaBagASHT -s 70 -l (ASHoeffdingTree -g 20 -t 0.5)", header), block)
    assert all(count_parts(member.tree)[0] > 10 for member in driver.model.members[10:])
