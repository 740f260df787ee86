"""What holds for every registered evaluator."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from moapy.evaluation.evaluator import Evaluator, Scorer
from moapy.options.kinds import Flag
from moapy.options.registry import components
from tests.laws.rows import ROWS, in_blocks, rows_for, with_gaps

every_evaluator = pytest.mark.parametrize("evaluator", [evaluator() for evaluator in components(Evaluator)], ids=str)


@every_evaluator
@pytest.mark.parametrize("damage", [lambda block: block, with_gaps], ids=["plain", "gaps"])
def test_an_evaluators_result_depends_on_neither_block_size_nor_sampling(evaluator, damage):
    header, block = rows_for(evaluator)
    evaluator = evaluator.replace(**{option.keyword: True for option in evaluator.options if isinstance(option, Flag)})
    evaluator = evaluator.replace(width=40) if "width" in evaluator.values else evaluator
    block = damage(block)

    def scores(size):
        scorer = Scorer(evaluator, header)
        votes = lambda part: np.nan_to_num(part.inputs[:, : header.vote_count], posinf=0)  # noqa: E731
        return in_blocks(block, size, lambda part, stops: [scorer.score(part, votes(part), stops)])[0]

    assert_array_equal(scores(ROWS), scores(1))
    assert np.isfinite(scores(ROWS)[:, :5]).all()
