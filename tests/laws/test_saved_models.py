"""What holds for every learner's saved model."""

import zipfile
from pathlib import Path

from numpy.testing import assert_array_equal

from moapy.core.workers import Workers
from moapy.learners.learner import LearnedModel
from moapy.learners.model_file import load_model
from tests.helpers import NO_STOPS
from tests.laws.rows import ROWS, in_blocks, rows_for, with_gaps
from tests.laws.test_learners import every_learner, prequential

SAVED_AFTER = 1750


@every_learner
def test_saved_loaded_and_carried_on_it_gives_the_same_curve(learner):
    header, block = rows_for(learner)
    block = with_gaps(block)
    votes, measured = prequential(learner, header, block)
    driver = learner.driver(header, 1, Workers(1))
    driver.run(block[:SAVED_AFTER], NO_STOPS, test=True, train=True)
    LearnedModel(learner, driver.model, header).save("model.moa")
    assert {Path(name).suffix for name in zipfile.ZipFile("model.moa").namelist()} <= {".json", ".npy"}
    loaded = load_model("model.moa")
    assert (loaded.learner, loaded.header) == (learner, header)
    driver = loaded.learner.driver_of(loaded.model, header, Workers(1))
    later = in_blocks(block[SAVED_AFTER:], ROWS, lambda part, stops: driver.run(part, stops, test=True, train=True))
    assert_array_equal(later[0], votes[SAVED_AFTER:])
    assert_array_equal(later[1], measured[SAVED_AFTER // 250 :])
