"""Rows to try the laws on."""

from dataclasses import replace

import numpy as np

from moapy.core.block import Block
from moapy.core.header import numbered
from moapy.core.workers import Workers
from moapy.evaluation.evaluator import Evaluator
from moapy.evaluation.regression import RegressionEvaluator
from moapy.learners.driver import NO_STOPS
from moapy.learners.learned import LearnedModel
from moapy.learners.learner import Learner, Regressor
from tests.helpers import mixed_rows

ROWS = 3000
_COLOUR = 2


def predicts_numbers(component):
    innermost = [part for part in component.walk() if isinstance(part, Learner | Evaluator)][-1]
    return isinstance(innermost, Regressor | RegressionEvaluator)


def rows_for(component, count=ROWS):
    return mixed_rows(count, classes=0 if predicts_numbers(component) else 3)


def with_gaps(block):
    random = np.random.default_rng(1)
    inputs, targets = block.inputs.copy(), block.targets.copy()
    inputs[random.random(inputs.shape) < 0.03] = np.nan
    inputs[random.random(len(block)) < 0.01, 1] = np.inf
    targets[random.random(len(block)) < 0.05] = np.nan
    return Block(inputs, targets, random.choice([0.0, 0.3, 1.0, 1.0, 2.0], len(block)))


def with_many_labels(header, block):
    """Give the nominal input so many labels that its counts are kept in pages."""
    colour, inputs = replace(header.inputs[_COLOUR], labels=numbered("shade", 69)), block.inputs.copy()
    inputs[:, _COLOUR] = 33 * inputs[:, _COLOUR] + np.arange(len(block)) % 3
    attributes = (*header.inputs[:_COLOUR], colour, *header.inputs[_COLOUR + 1 :])
    return replace(header, inputs=attributes), replace(block, inputs=inputs)


def rows_like(header, count, seed):
    """Return more rows for a header that `rows_for` or `with_many_labels` gave."""
    plain, block = mixed_rows(count, classes=header.classes, seed=seed)
    return block if plain == header else with_many_labels(plain, block)[1]


def with_drifts(block, period):
    """Turn the most telling input round after each period."""
    inputs = block.inputs.copy()
    inputs[np.arange(len(block)) // period % 2 == 1, 0] *= -1
    return replace(block, inputs=inputs)


def in_blocks(block, size, work):
    """Join what `work(part, stops)` returns for each part, with a stop every 250 rows."""
    stops = np.arange(250, len(block) + 1, 250)
    parts = [
        work(block[start : start + size], stops[(start < stops) & (stops <= start + size)] - start)
        for start in range(0, len(block), size)
    ]
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def trained(learner, header, block):
    driver = learner.driver(header, 1, Workers(1))
    driver.run(block, NO_STOPS, test=True, train=True)
    return LearnedModel(learner, driver.model, header)


def carried_on(learned):
    """Return its votes on the last of some further rows."""
    block = rows_like(learned.header, 300, seed=1)
    driver = learned.learner.driver_of(learned.model, learned.header, Workers(1))
    return driver.run(block, NO_STOPS, test=True, train=True)[0][-10:]
