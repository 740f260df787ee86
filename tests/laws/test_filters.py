"""What holds for every registered filter."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from moapy.core.errors import MoapyError
from moapy.options.kinds import Choice
from moapy.options.registry import components
from moapy.streams.filters.filter import Filter
from moapy.streams.filters.missing import ReplacingMissingValuesFilter
from moapy.streams.filters.noise import AddNoiseFilter
from moapy.streams.filters.scaling import StandardisationFilter
from tests.helpers import mixed_rows
from tests.laws.rows import with_gaps

ROWS = 2000


def with_each_choice(kind):
    choices = [option for option in kind.options if isinstance(option, Choice)]
    for values in product(*(option.labels for option in choices)):
        yield kind(**{option.keyword: value for option, value in zip(choices, values, strict=True)})


UNTOLD = ReplacingMissingValuesFilter()
FILTERS = [each for kind in components(Filter) for each in with_each_choice(kind) if each != UNTOLD]
every_filter = pytest.mark.parametrize("filter", FILTERS, ids=str)
either_target = pytest.mark.parametrize("classes", [0, 3])


def awkward_rows(classes=3):
    """They have gaps and weights, a time in seconds, and an input that is constant at first."""
    header, block = mixed_rows(ROWS, classes=classes)
    block.inputs[:, 0] += 1.7e9
    block.inputs[: ROWS // 2, 3] = 0.1
    return header, with_gaps(block)


def filtered(filter, header, block, size=ROWS):
    built, block = filter.build(header), replace(block, inputs=block.inputs.copy(), targets=block.targets.copy())
    for start in range(0, len(block), size):
        part = block[start : start + size]
        built.filter_rows(part.inputs, part.targets, part.weights)
    return block


@every_filter
@either_target
def test_targets_are_kept(filter, classes):
    header, block = awkward_rows(classes)
    assert_array_equal(np.isnan(filtered(filter, header, block).targets), np.isnan(block.targets))
    if isinstance(filter, AddNoiseFilter):
        filter = filter.replace(target_noise=0.0)
    assert_array_equal(filtered(filter, header, block).targets, block.targets)


@every_filter
@either_target
def test_the_block_size_does_not_matter(filter, classes):
    whole, in_parts = (filtered(filter, *awkward_rows(classes), size) for size in (ROWS, 7))
    assert_array_equal(whole.inputs, in_parts.inputs)
    assert_array_equal(whole.targets, in_parts.targets)


@every_filter
def test_it_does_something(filter):
    header, block = awkward_rows()
    assert not np.array_equal(filtered(filter, header, block).inputs, block.inputs, equal_nan=True)


def test_one_that_was_told_to_do_nothing_says_so():
    with pytest.raises(MoapyError, match="-s Mean"):
        filtered(UNTOLD, *awkward_rows())


@every_filter
def test_finite_values_stay_finite_and_labels_stay_labels(filter):
    header, block = awkward_rows()
    inputs = filtered(filter, header, block).inputs
    assert np.isfinite(inputs[np.isfinite(block.inputs)]).all()
    assert set(inputs[~np.isnan(inputs[:, 2]), 2]) == {0, 1, 2}


@every_filter
@pytest.mark.parametrize("offset", [-1e9, 1e9])
def test_an_offset_is_carried_through_or_taken_out(filter, offset):
    header, block = mixed_rows(ROWS)
    block.inputs[::9, 0] = np.nan
    plain = filtered(filter, header, block).inputs[:, 0]
    block.inputs[:, 0] += offset
    shifts = filtered(filter, header, block).inputs[:, 0] - plain
    if getattr(filter, "for_numbers", "") == "Constant":
        shifts = shifts[~np.isnan(block.inputs[:, 0])]
    shifts = shifts[~np.isnan(shifts)]
    assert_allclose(shifts, offset * (abs(shifts[-1]) > 1.0), rtol=0, atol=1e-3)


@every_filter
def test_small_equal_weights_are_as_good_as_none(filter):
    header, block = mixed_rows(ROWS)
    light = replace(block, weights=block.weights / ROWS)
    assert_allclose(filtered(filter, header, light).inputs, filtered(filter, header, block).inputs, atol=1e-9)


def test_weighted_standardisation_is_by_the_rows_that_weigh():
    header, block = mixed_rows(ROWS)
    block.inputs[::2, 0] += 100.0
    block.weights[::2] = 1e-9
    scaled = filtered(StandardisationFilter(algorithm="Weighted"), header, block).inputs[101::2, 0]
    assert (scaled.mean(), scaled.std()) == pytest.approx((0.0, 1.0), abs=0.1)
