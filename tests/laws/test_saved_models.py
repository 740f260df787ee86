"""What holds for every learner's saved model."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from moapy.core.header import Attribute, Header, class_attribute
from moapy.core.workers import Workers
from moapy.learners.driver import NO_STOPS
from moapy.learners.learned import LearnedModel
from moapy.learners.learner import Learner
from moapy.learners.model_file import load_model, read_learner
from moapy.options.parser import parse
from tests.laws.rows import ROWS, carried_on, rows_for, rows_like, trained, with_drifts, with_gaps
from tests.laws.states import STORED, every_sample, undeclared_changes
from tests.laws.test_learners import LEARNERS, every_learner

SEED = 7
SAVED_EVERY = 750


def hard_rows(header):
    return with_gaps(with_drifts(rows_like(header, ROWS, seed=0), 500))


def assert_saving_changes_nothing(learner, header):
    """The seed is not the one that loading builds with."""
    block, (unsaved, saved) = hard_rows(header), (learner.driver(header, SEED, Workers(1)) for _ in range(2))
    stops = np.array([1, SAVED_EVERY])
    for start in range(0, ROWS, SAVED_EVERY):
        LearnedModel(learner, saved.model, header).save("model.moa")
        loaded = load_model("model.moa")
        assert (loaded.learner, loaded.header) == (learner, header)
        saved = learner.driver_of(loaded.model, header, Workers(1))
        runs = (each.run(block[start : start + SAVED_EVERY], stops, test=True, train=True) for each in (saved, unsaved))
        for found, wanted in zip(*runs, strict=True):
            assert_array_equal(found, wanted)
    assert {Path(name).suffix for name in zipfile.ZipFile("model.moa").namelist()} <= {".json", ".npy"}


def assert_all_that_changes_is_declared(learner, header):
    driver, block = learner.driver(header, SEED, Workers(1)), hard_rows(header)
    fresh = learner.build(header, 1)
    for start in range(0, ROWS, SAVED_EVERY):
        driver.run(block[start : start + SAVED_EVERY], NO_STOPS, test=True, train=True)
        assert not set(undeclared_changes(driver.model, fresh))


LAWS = pytest.mark.parametrize("law", [assert_saving_changes_nothing, assert_all_that_changes_is_declared])


@LAWS
@every_learner
def test_each_learner_saves_all_that_it_learns(learner, law):
    law(learner, rows_for(learner, 10)[0])


@LAWS
@pytest.mark.parametrize(
    "sample", [sample for sample in STORED if read_learner(sample) not in LEARNERS], ids=lambda sample: sample.stem
)
def test_so_does_each_other_combination_of_parts_that_is_stored(sample, law):
    loaded = load_model(sample)
    law(loaded.learner, loaded.header)


def test_patches_open_though_a_fresh_model_gives_its_members_other_inputs():
    inputs = (*(Attribute(f"x{i}") for i in range(8)), *[class_attribute(2)] * 8)
    learner, header = parse("StreamingRandomPatches -l NaiveBayes", Learner), Header("wide", inputs, class_attribute(2))
    (learned := LearnedModel(learner, learner.build(header, SEED), header)).save("model.moa")
    assert str(load_model("model.moa")) == str(learned)


@every_learner
def test_its_file_holds_nothing_that_was_left_in_memory(learner):
    header, block = rows_for(learner)
    for filler in (1, 2):
        litter = [np.full(size, filler, np.uint8) for size in range(8, 4000, 8) for _ in range(8)]
        del litter
        trained(learner, header, block[:600]).save(f"{filler}.moa")
    assert Path("1.moa").read_bytes() == Path("2.moa").read_bytes()


@every_sample
def test_a_stored_model_opens_and_carries_on_as_it_did(sample):
    loaded = load_model(sample)
    assert_allclose(carried_on(loaded), np.load(sample.with_suffix(".npy")), rtol=1e-6)


def test_every_learner_has_a_stored_model():
    """`scripts/store_models.py` adds those that are missing."""
    assert {type(learner).python_name() for learner in LEARNERS} <= {sample.stem for sample in STORED}
