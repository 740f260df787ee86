"""What holds for every registered evaluator."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from moapy.evaluation.changes import ChangeEvaluator
from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.evaluation.imbalanced import AucEvaluator
from moapy.options.kinds import Flag
from moapy.options.registry import components
from tests.helpers import mixed_rows
from tests.laws.rows import ROWS, in_blocks, rows_for, with_gaps

every_evaluator = pytest.mark.parametrize("evaluator", [evaluator() for evaluator in components(Evaluator)], ids=str)


@every_evaluator
@pytest.mark.parametrize("damage", [lambda block: block, with_gaps], ids=["plain", "gaps"])
def test_an_evaluators_result_depends_on_neither_block_size_nor_sampling(evaluator, damage):
    header, block = mixed_rows(ROWS, classes=2) if isinstance(evaluator, AucEvaluator) else rows_for(evaluator)
    vote_count = 3 if isinstance(evaluator, ChangeEvaluator) else header.vote_count
    evaluator = evaluator.replace(**{option.keyword: True for option in evaluator.options if isinstance(option, Flag)})
    evaluator = evaluator.replace(width=40) if "width" in evaluator.values else evaluator
    block = damage(block)

    if isinstance(evaluator, ChangeEvaluator):  # its streams have no gaps
        block = replace(block, inputs=1.0 * (block.inputs > 0.5))

    def votes(part):
        return np.nan_to_num(part.inputs[:, :vote_count], posinf=0)

    def scores(size):
        scorer = Scorer(evaluator, header)
        return in_blocks(block, size, lambda part, stops: [scorer.score(part, votes(part), stops)])[0]

    assert_array_equal(scores(ROWS), scores(1))
    assert_array_equal(scores(ROWS)[-1:], Scorer(evaluator, header).score(block, votes(block), np.array([ROWS])))
    assert np.isfinite(scores(ROWS)[:, :5]).all()
