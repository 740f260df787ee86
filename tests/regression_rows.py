"""Streams with a numeric target, and a regressor's way through them."""

import numpy as np

from moapy.core.block import Block
from moapy.core.header import Attribute, Header
from moapy.core.workers import Workers
from moapy.learners.learned import LearnedModel
from moapy.learners.learner import Regressor
from moapy.options.parser import parse
from tests.laws.rows import in_blocks


def plane(rows, seed=0):
    """Return inputs, and targets from about 10 to 22 that are linear in two of them."""
    random = np.random.default_rng(seed)
    inputs = random.random((rows, 3))
    return inputs, 10 + inputs @ [9, 3, 0] + random.normal(0, 0.2, rows)


def prequential(text, inputs, targets, weights=None):
    """Return the predictions, the measurements after each 250 rows, and the model."""
    learner = parse(text, Regressor)
    header = Header("rows", tuple(Attribute(f"x{i}") for i in range(inputs.shape[1])), Attribute("y"))
    block = Block(np.ascontiguousarray(inputs), targets, np.ones(len(targets)) if weights is None else weights)
    driver = learner.driver(header, 1, Workers(1))
    votes, measured = in_blocks(block, 1000, lambda part, stops: driver.run(part, stops, test=True, train=True))
    columns = dict(zip(driver.measurements, measured.T, strict=True))
    return votes[:, 0], columns, LearnedModel(learner, driver.model, header)


def errors_of(text, inputs, targets, weights=None):
    return np.abs(prequential(text, inputs, targets, weights)[0] - targets)
