"""What holds for every learner's saved model."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from moapy.core.workers import Workers
from moapy.learners.model_file import load_model
from tests.laws.rows import ROWS, carried_on, rows_for, trained, with_gaps
from tests.laws.test_learners import LEARNERS, every_learner, prequential

SAVED_AFTER = 1750
STORED = sorted(Path(__file__).parents[1].glob("stored/models_*/*.moa"))


@every_learner
def test_saved_loaded_and_carried_on_it_gives_the_same_curve(learner):
    header, block = rows_for(learner)
    block = with_gaps(block)
    votes, measured = prequential(learner, header, block)
    trained(learner, header, block[:SAVED_AFTER]).save("model.moa")
    assert {Path(name).suffix for name in zipfile.ZipFile("model.moa").namelist()} <= {".json", ".npy"}
    loaded = load_model("model.moa")
    assert (loaded.learner, loaded.header) == (learner, header)
    driver = loaded.learner.driver_of(loaded.model, header, Workers(1))
    later = driver.run(block[SAVED_AFTER:], np.arange(250, ROWS - SAVED_AFTER + 1, 250), test=True, train=True)
    assert_array_equal(later[0], votes[SAVED_AFTER:])
    assert_array_equal(later[1][:, : measured.shape[1]], measured[SAVED_AFTER // 250 :])


@every_learner
def test_its_file_holds_nothing_that_was_left_in_memory(learner):
    header, block = rows_for(learner)
    for filler in (1, 2):
        litter = [np.full(size, filler, np.uint8) for size in range(8, 4000, 8) for _ in range(8)]
        del litter
        trained(learner, header, block[:600]).save(f"{filler}.moa")
    assert Path("1.moa").read_bytes() == Path("2.moa").read_bytes()


@pytest.mark.parametrize("sample", STORED, ids=lambda sample: sample.stem)
def test_a_stored_model_opens_and_carries_on_as_it_did(sample):
    loaded = load_model(sample)
    assert_allclose(carried_on(loaded), np.load(sample.with_suffix(".npy")), rtol=1e-6)


def test_every_learner_has_a_stored_model():
    """`scripts/store_models.py` adds those that are missing."""
    assert {type(learner).python_name() for learner in LEARNERS} <= {sample.stem for sample in STORED}
