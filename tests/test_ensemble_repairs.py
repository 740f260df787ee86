"""Where MOA's ensembles lose rows, weights or members, and the forests' seeds."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import moapy
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from tests.helpers import ACCURACY, mixed_rows
from tests.laws.rows import trained, with_drifts


def accuracy(learner, stream, rows):
    return moapy.run(f"EvaluatePrequential -l ({learner}) -s ({stream}) -i {rows} -w 2000")[ACCURACY][-1]


def test_learn_nse_beats_its_newest_member():
    many, one = (accuracy(f"LearnNSE -p 20 {pruning}", "WaveformGenerator", 4000) for pruning in ("", "-s AGE -e 1"))
    assert many > one + 3


def test_learn_nse_votes_where_every_member_errs_on_most_rows():
    assert accuracy("LearnNSE -p 1000", "LEDGenerator -n 25", 5000) > 30


def test_learn_nse_drops_members_that_have_no_say():
    model = trained(moapy.parse("LearnNSE -p 50"), *mixed_rows(20_000)).model
    assert model.member_count() == 400
    assert 1 < len(model.members) < 30


def test_members_of_learn_nse_that_never_err_have_finite_weights():
    curve = moapy.run("EvaluatePrequential -l (LearnNSE -p 500) -s STAGGERGenerator -i 3000")
    assert curve[ACCURACY][-1] == 100
    assert np.isfinite(curve["member weight 1"]).all()


@pytest.mark.parametrize("name", ["LearnNSE", "StreamingRandomPatches -s 5 -l NaiveBayes", "OzaBoost -l NaiveBayes"])
def test_light_rows_are_outweighed(name):
    _, block = mixed_rows(3000, classes=2)
    trusted = np.arange(3000) % 4 == 0
    targets, weights = np.where(trusted, block.targets, 1 - block.targets), np.where(trusted, 1.0, 0.001)
    model = moapy.parse(name).fit(block.inputs, targets, sample_weight=weights)
    assert model.score(block.inputs, block.targets) > 0.8


def test_patches_that_cannot_adapt_are_reset_by_an_outer_ensemble():
    drift = "ConceptDriftStream -s SineGenerator -d (SineGenerator -f 2) -p 8000 -w 1"
    assert accuracy("OzaBagAdwin -s 2 -l (StreamingRandomPatches -s 2 -t 1 -u -l NaiveBayes)", drift, 12_000) > 80


def test_a_bag_passes_unlabelled_rows_on_by_block_and_by_row():
    header, block = mixed_rows(600, classes=0)
    block.targets[100::2] = np.nan
    learner = moapy.parse("OzaBag -s 2 -l (SelfTrainingRegressor -l kNN)")
    driver, by_row = learner.driver(header, 1, Workers(1)), learner.build(header, 1)
    votes, own = driver.run(block, NO_STOPS, test=True, train=True)[0], np.empty((len(block), 1))
    for row in range(len(block)):
        by_row.test_then_train(block.inputs[row], block.targets[row], 1.0, own[row])
    assert_array_equal(votes, own)
    assert [member.used for member in driver.model.members] == [250, 250]


@pytest.mark.parametrize(("name", "classes"), [("AdaptiveRandomForest", 3), ("AdaptiveRandomForestRegressor", 0)])
@pytest.mark.parametrize(("flag", "different"), [("", 1), ("-e", 6)])
def test_trees_have_seeds_of_their_own_only_if_asked(name, classes, flag, different):
    header, _ = mixed_rows(10, classes=classes)
    forest = moapy.parse(f"{name} -s 6 {flag}").build(header, 1)
    assert len({random_state(member.model) for member in forest.members}) == different


def test_a_tree_that_replaces_another_has_a_new_seed():
    header, block = mixed_rows(3000)
    learner = moapy.parse("AdaptiveRandomForest -s 6 -e -q")
    before, after = learner.build(header, 1), trained(learner, header, with_drifts(block, 1000)).model
    assert all(old.seeds.state != new.seeds.state for old, new in zip(before.members, after.members, strict=True))
    assert len({random_state(member.model) for member in after.members}) == 6


def random_state(tree):
    return (tree if hasattr(tree, "random") else tree.leaves.seen).random.state
