"""What holds for every registered learner."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from moapy.core.block import Block
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from moapy.learners.learned import LearnedModel, Trained
from moapy.learners.learner import Classifier, Learner, Regressor
from moapy.learners.semisupervised.wrapper import SemiSupervisedRegressor
from moapy.options.parser import parse
from moapy.options.registry import components
from tests.laws.rows import ROWS, in_blocks, rows_for, with_gaps

# Settings that reach more of a learner's code in a few thousand rows than its defaults do.
VARIANTS = [
    "trees.HoeffdingTree -g 20 -c 0.2 -t 0.3",
    "trees.HoeffdingTree -g 20 -t 1 -m 9000 -e 100 -l NB",
    "meta.OzaBag -s 3 -l (meta.OzaBag -s 2 -l (trees.HoeffdingTree -g 20 -t 0.3))",
    "meta.OzaBag -s 2 -l (trees.FIMTDD -g 25 -t 0.3 -h 1 -a 0 -y 20 -u 100)",
    "rules.AMRulesRegressor -U -g 20 -t 0.25 -H (PageHinkleyDM -l 2) -A (OddsRatioScore -t 0) -I MeritThreshold",
    "rules.meta.RandomAMRules -s 3 -p -V InverseErrorWeightedVoteMultiLabel -l (AMRulesMultiTargetRegressor -t 0.3)",
    "semisupervised.CoTrainingRegressor -l trees.FIMTDD -t 0.1",
    "trees.HoeffdingAdaptiveTree -g 20 -t 0.3",
    "trees.EFDT -g 20 -R 10 -c 0.3 -t 0.2",
    "trees.DecisionStump -g 50",
    "meta.OzaBagASHT -s 4 -u -l (ASHoeffdingTree -g 20 -t 0.3)",
    "meta.AdaptiveRandomForest -s 7 -x (ADWINChangeDetector -a 1) -p (ADWINChangeDetector -a 1)",
    "meta.AdaptiveRandomForest -s 5 -e -x (ADWINChangeDetector -a 1) -p (ADWINChangeDetector -a 1)",
    "meta.LearnNSE -p 40 -s ERROR -e 4",
    "meta.AdaptiveRandomForestRegressor -s 4 -q -x (ADWINChangeDetector -a 1)",
    "meta.StreamingRandomPatches -s 12 -m 75 -x (ADWINChangeDetector -a 1) -p (ADWINChangeDetector -a 1)",
    "meta.LeveragingBag -o -w 1.5 -a 1 -l (trees.HoeffdingTree -g 20 -t 0.3)",
    "meta.LeveragingBag -s 3 -m LeveragingBagME -a 1",
    "meta.OzaBoostAdwin -s 4 -e -a 1 -l (trees.HoeffdingTree -g 20 -t 0.3)",
]
LEARNERS = [
    learner()
    for learner in components(Learner)
    if issubclass(learner, Classifier | Regressor) and not issubclass(learner, Trained)
] + [parse(text, Learner) for text in VARIANTS]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=str)


def prequential(learner, header, block, size=ROWS, threads=1):
    with closing(Workers(threads)) as workers:
        driver = learner.driver(header, 1, workers)
        declared = len(driver.measurements)  # more columns may come during the run

        def run(part, stops):
            votes, measured = driver.run(part, stops, test=True, train=True)
            return votes, measured[:, :declared]

        return in_blocks(block, size, run)


@every_learner
@pytest.mark.parametrize(("size", "threads"), [(7, 1), (1000, 3)])
def test_a_learners_result_depends_on_neither_block_size_nor_threads(learner, size, threads):
    header, block = rows_for(learner)
    block = with_gaps(block)
    expected = prequential(learner, header, block)
    for found, wanted in zip(prequential(learner, header, block, size, threads), expected, strict=True):
        assert_array_equal(found, wanted)


@every_learner
def test_predicting_changes_nothing_and_one_row_at_a_time_gives_the_same(learner):
    header, block = rows_for(learner, 1000)
    block = with_gaps(block)
    expected_votes, expected_measurements = prequential(learner, header, block)
    model = learner.build(header, 1)
    votes, measurements = np.empty_like(expected_votes), np.empty(len(learner.measurements()))
    for row in range(len(block)):
        model.predict(block.inputs[row - 1], votes[row])
        model.predict(block.inputs[row], votes[row])
        model.measure(measurements)
        model.train(block.inputs[row], block.targets[row], block.weights[row])
    model.measure(measurements)
    assert_array_equal(votes, expected_votes)
    assert_array_equal(measurements[: len(set(learner.measurements()))], expected_measurements[-1])


@every_learner
def test_training_alone_makes_the_same_model(learner):
    header, block = rows_for(learner)
    found = []
    for test in (True, False):
        driver = learner.driver(header, 1, Workers(1))
        driver.run(block[:2000], NO_STOPS, test=test, train=True)
        found.append(driver.run(block[2000:], NO_STOPS, test=True, train=False)[0])
    assert_array_equal(*found)


@every_learner
def test_missing_values_do_no_harm(learner):
    header, block = rows_for(learner)
    damaged = replace(with_gaps(block), weights=block.weights)
    clean, votes = (prequential(learner, header, rows)[0][ROWS // 2 :] for rows in (block, damaged))
    truth = block.targets[ROWS // 2 :]
    assert np.isfinite(votes).all()
    if header.classes:
        assert np.mean(votes.argmax(1) == truth) > np.mean(clean.argmax(1) == truth) - 0.08
    else:
        assert np.abs(votes[:, 0] - truth).mean() < np.abs(clean[:, 0] - truth).mean() + 0.2 * truth.std()


@every_learner
def test_a_row_with_no_target_or_no_weight_teaches_nothing(learner):
    header, block = rows_for(learner)
    block = with_gaps(block)
    taught = (block.weights > 0) & (~np.isnan(block.targets) | isinstance(learner, SemiSupervisedRegressor))
    only_those = Block(block.inputs[taught], block.targets[taught], block.weights[taught])
    assert_array_equal(prequential(learner, header, block)[0][taught], prequential(learner, header, only_those)[0])


@every_learner
@pytest.mark.parametrize("rows", [0, ROWS])
def test_a_model_describes_itself_by_the_names_in_its_header(learner, rows):
    header, block = rows_for(learner)
    driver = learner.driver(header, 1, Workers(1))
    driver.run(with_gaps(block)[:rows], NO_STOPS, test=False, train=True)
    text = str(LearnedModel(learner, driver.model, header))
    assert any(name in text for name in header.target.labels or ["y = "])
    assert "nan" not in text
