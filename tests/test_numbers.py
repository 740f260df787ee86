import math
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from moapy.core.compiled import kernel
from moapy.core.exponential import exp
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, lane_sum, load, splat, store
from moapy.core.normal import bell_exponents, normal_below
from moapy.core.strict_math import strict_log
from moapy.formats.delimited import LineFormat


def hard_floats():
    random = np.random.default_rng(0)
    any_bits = random.integers(0, 2**64, 20_000, dtype=np.uint64).view(float)
    short = random.integers(0, 10**6, 5000) / 1000
    values = np.concatenate(
        [any_bits, short, random.random(5000), 2.0 ** np.arange(-1074, 1024), 10.0 ** np.arange(-300, 300)]
    )
    return values[np.isfinite(values)]


def printed(values):
    return LineFormat(1, {}).lines(np.array(values, float).reshape(-1, 1)).decode().split()


def test_floats_print_with_pythons_shortest_digits():
    values = hard_floats()
    assert list(map(Decimal, printed(values))) == [Decimal(repr(value)) for value in values.tolist()]


def test_floats_are_laid_out_as_in_java():
    values = [0.0, -0.0, 100.0, 0.001, 0.00099, 9999999.5, 1e7, -1.25e-100, math.inf, -math.inf, math.nan]
    assert printed(values) == "0.0 -0.0 100.0 0.001 9.9E-4 9999999.5 1.0E7 -1.25E-100 Infinity -Infinity ?".split()  # noqa: SIM905


@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:.25E}", "{:.30f}", "{:.5g}", "{:.0f}"])
def test_decimals_parse_as_in_python(form, arff):
    texts = [form.format(value) for value in hard_floats().tolist()] + [
        "9007199254740993",
        "1e999",
        "1e-999",
        "0e99",
        "-0",
    ]
    values = moapy.read_arff(arff("@relation r\n@attribute x real\n@data\n" + "\n".join(texts))).values[:, 0]
    assert_array_equal(values.view(np.int64), np.array(list(map(float, texts))).view(np.int64))


def test_random_numbers_are_javas():
    random = JavaRandom(-42)
    drawn = [random.next_int(10), random.next_int(16), random.next_int(2**30 + 1), random.next_double()]
    assert drawn + [random.next_gaussian() for _ in range(3)] == [
        5,
        6,
        130888552,
        0.7031568032486767,
        0.5320995426104583,
        -0.5893205191116716,
        0.5082781585969596,
    ]


@kernel
def exponentials(values):
    for i in range(0, len(values), WIDTH):
        store(values, i, exp(load(values, i)))


def test_exp_is_within_a_unit_in_the_last_place():
    arguments = np.linspace(-707, 708, 40_000)
    found, expected = arguments.copy(), np.array(list(map(math.exp, arguments)))
    exponentials(found)
    assert (np.abs(found - expected) <= np.spacing(expected)).all()
    exponentials(edges := np.array([-math.inf, 0.0, 800.0, math.nan]))
    assert_array_equal(edges, [0.0, 1.0, math.inf, math.nan])


@kernel
def chance_below(z):
    return lane_sum(normal_below(splat(z), exp(bell_exponents(splat(z))))) / WIDTH


def test_log_and_the_normal_distribution():
    positives, scores = np.geomspace(1e-300, 1e300, 999), np.linspace(-11, 11, 999)
    assert_allclose(list(map(strict_log, positives)), np.log(positives), rtol=3e-16, atol=1e-30)
    assert_allclose(list(map(chance_below, scores)), [math.erfc(-z / math.sqrt(2)) / 2 for z in scores], rtol=1e-12)
