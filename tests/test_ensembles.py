"""What MOA's recorded curves cannot show of the adaptive trees and the ensembles."""

from contextlib import closing
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from moapy.bridge.comparison import compare_curves
from moapy.core.block import Block
from moapy.core.header import Attribute
from moapy.core.java_random import JavaRandom
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from moapy.learners.learner import Learner
from moapy.learners.meta.poisson import Poisson, poisson
from moapy.learners.meta.streaming_random_patches import _combination, _dealt
from moapy.options.parser import parse
from tests.helpers import ACCURACY, mixed_rows
from tests.laws.rows import in_blocks, with_gaps

EAGER = "-x (ADWINChangeDetector -a 0.1) -p (ADWINChangeDetector -a 0.5)"


def drifting(rows, period=1500, classes=3):
    """The classes trade places once a period."""
    header, block = mixed_rows(rows, classes=classes)
    turns = np.arange(rows) // period
    return header, replace(
        block, targets=(block.targets + turns) % classes if classes else block.targets + turns % 2 * 5
    )


def trained(text, header, block):
    driver = parse(text, Learner).driver(header, 1, Workers(1))
    return driver.model, driver.run(block, NO_STOPS, test=True, train=True)[0]


def accuracy(votes, block, last=500):
    return np.mean(votes[-last:].argmax(1) == block.targets[-last:])


ADAPTIVE = [
    "trees.HoeffdingAdaptiveTree -g 30 -c 0.01",
    f"meta.AdaptiveRandomForest -s 9 -m 75 {EAGER}",
    f"meta.StreamingRandomPatches -s 9 -m 75 {EAGER}",
    f"meta.StreamingRandomPatches -s 9 -m 75 -q {EAGER}",
    "meta.OzaBagAdwin -s 6",
    "meta.LeveragingBag -s 9 -m LeveragingBagHalf",
]


@pytest.mark.parametrize("text", ADAPTIVE)
def test_it_recovers_from_drifts_alike_on_any_threads_and_row_by_row(text):
    header, block = drifting(6000)
    gappy, learner = with_gaps(block), parse(text, Learner)
    assert accuracy(trained(text, header, block)[1], block) > 0.75
    model, expected = learner.build(header, 1), np.empty((len(block), 3))
    for row, votes in enumerate(expected):
        model.predict(gappy.inputs[row], votes)
        model.train(gappy.inputs[row], gappy.targets[row], gappy.weights[row])
    for size, threads in ((37, 2), (6000, 4)):
        with closing(Workers(threads)) as workers:
            run = learner.driver(header, 1, workers).run
            found = in_blocks(gappy, size, lambda part, stops, run=run: run(part, stops, test=True, train=True))
        assert_array_equal(found[0], expected)


@pytest.mark.parametrize("text", ["trees.HoeffdingAdaptiveTree -g 20 -t 0.3", "trees.EFDT -g 20 -R 5 -c 0.5 -t 0.1"])
def test_a_tree_accounts_for_every_node_and_slot_that_it_gives_up(text):
    model, _ = trained(text, *drifting(60_000, 3000))
    nodes, tests, held, waiting = model.leaves.nodes, model.branches.nodes, [], [0]
    while waiting:
        held.append(index := waiting.pop())
        waiting += range(first := tests[index]["first_child"], first + nodes[index]["children"])
        if "Adaptive" in text and model.watches[index]["alternate"] >= 0:
            waiting.append(model.watches[index]["alternate"])
    free = []
    for length, first in enumerate(model.free_runs):
        while first >= 0:
            free += range(first, first + length)
            first = nodes[first]["parent"]
    assert free if "Adaptive" in text else model.history["revised"].any()
    assert sorted(held + free) == list(range(model.leaves.count))
    slots = [slot for slot in nodes[held]["slot"] if slot >= 0] + [*model.leaves.free_slots[: model.leaves.free_count]]
    assert sorted(slots) == list(range(model.leaves.slots))


@pytest.mark.parametrize("reset", ["", "-e"])
def test_a_tree_of_limited_size_stays_small(reset):
    model, _ = trained(f"meta.OzaBagASHT -s 2 -f 4 {reset} -l (ASHoeffdingTree -g 20 -t 1)", *drifting(30_000))
    assert all(4 < member.tree.leaves.count < 50 for member in model.members)


def test_a_patch_learns_as_a_model_built_for_its_inputs_would():
    header, block = mixed_rows(1000)
    model, _ = trained("meta.StreamingRandomPatches -s 6 -m 50 -u -t (Random Subspaces)", header, block)
    assert {tuple(member.model.positions) for member in model.members} == set(combinations(range(4), 2))
    for member in model.members:
        positions = member.model.positions
        own = replace(header, inputs=tuple(header.inputs[position] for position in positions))
        rows = replace(block, inputs=np.ascontiguousarray(block.inputs[:, positions]))
        alone, _ = trained("trees.HoeffdingTree -g 50 -c 0.01", own, rows)
        found, expected = np.empty(3), np.empty(3)
        for x in rows.inputs[:50]:
            member.model.model.predict(x, found)
            alone.predict(x, expected)
            assert_array_equal(found, expected)


def test_patches_are_dealt_as_from_a_list():
    listed, random = list(combinations(range(7), 3)), JavaRandom(4)
    expected = [listed.pop(random.next_int(len(listed))) for _ in range(35)]
    assert [tuple(_combination(7, 3, index)) for index in _dealt(JavaRandom(4), 35, 35)] == expected


@pytest.mark.parametrize("mean", [0.0, 0.3, 6.0, 99.0, 100.0, 1e5])
def test_tabled_poisson_numbers_are_those_computed_afresh(mean):
    tabled, random = Poisson(mean, JavaRandom(2)), JavaRandom(2)
    numbers = [tabled.draw() for _ in range(2000)]
    assert numbers == [poisson(mean, random) for _ in range(2000)]
    assert_allclose([np.mean(numbers), np.var(numbers)], mean, rtol=0.15)


@pytest.mark.parametrize("text", ["meta.LeveragingBag -o", "meta.OzaBoostAdwin -o"])
def test_output_codes_are_found_for_an_odd_number_of_classes(text):
    header, block = mixed_rows(3000)
    model, votes = trained(text, header, block)
    assert {member.code.sum() for member in model.members} == {1.0, 2.0}
    assert accuracy(votes, block) > 0.7


@pytest.mark.parametrize("size", [-1000, -4, -1, 0, 1, 1000])
@pytest.mark.parametrize("mode", range(4))
@pytest.mark.parametrize("name", ["AdaptiveRandomForest", "StreamingRandomPatches", "AdaptiveRandomForestRegressor"])
def test_any_number_of_inputs_may_be_asked_for(name, mode, size):
    header, block = drifting(600, 200, classes=0 if "Regressor" in name else 3)
    for inputs in (0, 1, 4):
        rows = replace(block, inputs=block.inputs[:, :inputs].copy())
        _, votes = trained(
            f"meta.{name} -s 2 -o {mode} -m {size} {EAGER}", replace(header, inputs=header.inputs[:inputs]), rows
        )
        assert np.isfinite(votes).all()
        assert votes[100:].any(1).mean() > 0.9


@pytest.mark.parametrize("size", [-9, -1, 9])
def test_a_regression_leaf_draws_no_more_inputs_than_there_are(size):
    model, _ = trained(f"trees.ARFFIMTDD -k {size} -t 1", *mixed_rows(1000, classes=0))
    assert (model.tree.count_leaves() > 1) == (size > -9)


def test_a_stump_gives_a_label_that_is_new_the_votes_of_all_rows():
    header, _ = mixed_rows(1)
    header = replace(header, inputs=(Attribute("colour", "nominal", ("r", "g", "b")),))
    labels = np.array([0.0, 1.0, 1.0, 1.0, 1.0, 2.0])
    _, votes = trained("trees.DecisionStump -g 4", header, Block(labels[:, None].copy(), labels, np.ones(6)))
    assert votes[4:].tolist() == [[0, 3, 0], [1, 4, 0]]


def test_a_forest_of_thousands_takes_many_rows_at_a_step():
    curve = moapy.run("EvaluatePrequential -l (meta.AdaptiveRandomForest -s 3000) -s generators.SEAGenerator -i 1000")
    assert curve[ACCURACY][-1] > 75


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("meta.AdaptiveRandomForest -l trees.HoeffdingTree", "ARFHoeffdingTree"),
        ("meta.OzaBagASHT -l trees.EFDT", "ASHoeffdingTree"),
        ("meta.LeveragingBag -l trees.FIMTDD", "a classifier belongs here"),
        ("trees.ARFHoeffdingTree -r", "-r"),
        ("trees.EFDT -R 0", "reevaluationPeriod"),
    ],
)
def test_what_cannot_run_is_refused_by_name(text, message):
    with pytest.raises(moapy.TaskError, match=message):
        parse(text, Learner)


@pytest.mark.parametrize("learner", ["AdaptiveRandomForest -s 4", "StreamingRandomPatches -s 3"])
def test_many_labels_take_little_memory_and_change_no_result(learner, monkeypatch):
    many = "RandomTreeGenerator -o 1 -u 1 -v 1000 -d 2 -l 1"
    stream = f"ConceptDriftRealStream -s ({many}) -d STAGGERGenerator -p 7000 -w 4000"
    task = f"EvaluatePrequential -l ({learner}) -s ({stream}) -i 9000 -f 3000"
    paged = moapy.run(task)
    monkeypatch.setattr("moapy.learners.observers.nominal.MOST_LABELS_UNPAGED", 1000)
    plain = moapy.run(task)
    assert compare_curves(paged, plain).verdict == "equal"
    assert paged["model serialized size (bytes)"].max() < plain["model serialized size (bytes)"].max() / 3
