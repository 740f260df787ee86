"""The worked example is that of Demšar, Statistical comparisons of classifiers over multiple data sets, JMLR 2006."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from moapy.experiments.reports.statistics import Ranks, estimate

PLAIN, M, CF, M_CF = range(4)
# The paper ranks two cells that it prints as 0.975 apart, hence the fourth digit.
AUC = Ranks(
    np.array(
        [
            [0.763, 0.599, 0.954, 0.628, 0.882, 0.936, 0.661, 0.583, 0.775, 1, 0.940, 0.619, 0.972, 0.957],
            [0.768, 0.591, 0.971, 0.661, 0.888, 0.931, 0.668, 0.583, 0.838, 1, 0.962, 0.666, 0.981, 0.978],
            [0.771, 0.590, 0.968, 0.654, 0.886, 0.916, 0.609, 0.563, 0.866, 1, 0.965, 0.614, 0.9751, 0.946],
            [0.798, 0.569, 0.967, 0.657, 0.898, 0.931, 0.685, 0.625, 0.875, 1, 0.962, 0.669, 0.975, 0.970],
        ]
    ).T
)


def test_ranks_and_friedman():
    assert AUC.means == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=0.0005)
    ties = (3 * (2**3 - 2) + 4**3 - 4) / (14 * (4**3 - 4))  # the paper makes no correction for them
    assert AUC.friedman()[0] * (1 - ties) == pytest.approx(9.28, abs=0.005)


def test_nemenyi():
    assert [AUC.critical_difference(alpha) for alpha in (0.05, 0.1)] == pytest.approx([1.25, 1.12], abs=0.005)
    assert 0.05 < AUC.nemenyi(PLAIN, M_CF) < AUC.nemenyi(PLAIN, M) < 0.1 < AUC.nemenyi(PLAIN, CF)


def test_holm():
    pairs = [(PLAIN, other) for other in (M_CF, M, CF)]
    assert [AUC.z(*pair) for pair in pairs] == pytest.approx([2.416, 2.342, 0.512], abs=0.001)
    assert AUC.holm(pairs) == pytest.approx([3 * 0.016, 3 * 0.016, 0.607], abs=0.002)


def test_wilcoxon():
    smaller_sum, p = AUC.wilcoxon(PLAIN, M)
    assert (smaller_sum, p < 0.05) == (12, True)


def test_a_confidence_interval():
    assert estimate(np.array([1.0, 2.0, 3.0, 4.0, 5.0])) == pytest.approx((3, 2.776 * np.sqrt(2.5 / 5)), abs=0.001)


@given(arrays(float, st.tuples(st.integers(2, 5), st.integers(3, 4)), elements=st.sampled_from([0.0, 1.0, 2.5])))
def test_a_p_value_is_a_probability_whatever_the_ties(scores):
    ranks = Ranks(scores)
    p_values = [ranks.friedman()[1], ranks.nemenyi(0, 1), *ranks.holm([(0, 1), (0, 2)]), ranks.wilcoxon(0, 1)[1]]
    assert all(0 <= p <= 1 for p in p_values)
