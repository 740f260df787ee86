from contextlib import closing

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import moapy
from moapy.core.errors import MoapyError
from moapy.options.parser import parse
from moapy.streams import imbalanced
from moapy.streams.stream import Stream
from moapy.streams.wrapping import read_fully
from tests.helpers import arff_text

SEA = "-s SEAGenerator -d SEAGenerator"


def rows_of(text, count=10_000):
    with closing(parse(text, Stream).open()) as source:
        return read_fully(source, count)


@pytest.fixture
def counting(arff):
    """Return a stream of a file whose one input counts up."""

    def write(first, count):
        rows = [(number, "ab"[number % 2]) for number in range(first, first + count)]
        return f"(ArffFileStream -f {arff(arff_text(['n numeric', 'y {a,b}'], rows), f'{first}.arff')})"

    return write


@pytest.mark.parametrize(
    ("text", "drifts"),
    [
        ("SEAGenerator", []),
        ("ConceptDriftStream", []),
        ("ConceptDriftStream -p 1001", []),
        ("FilteredStream -s (ConceptDriftRealStream -p 300 -a 1)", [(300, 57)]),
        ("ConceptDriftStream -p 300 -w 5 -d (ConceptDriftStream -p 200 -w 7)", [(300, 5), (500, 7)]),
        ("ConceptDriftStream -p 300 -w 5 -s (ConceptDriftStream -p 200 -w 7)", [(200, 7), (300, 5)]),
        ("ConceptDriftStream -p 100 -w 5 -s (ConceptDriftStream -p 200 -w 7)", [(100, 5)]),
        (
            "RecurrentConceptDriftStream -p 100 -w 1 -x 200 -y 300 -z 2000000000 -d (ConceptDriftStream -p 250 -w 9)",
            [(100, 1), (300, 1), (600, 1), (650, 9), (800, 1)],
        ),
        ("RecurrentConceptDriftStream -p 100 -w 1 -x 50 -y 0", [(100, 1), (300, 1)]),
        ("CacheShuffledStream -s (ConceptDriftStream -p 300)", []),
        ("AbruptChangeGenerator -p 600", [(300, 0), (600, 0), (900, 0)]),
        ("GradualChangeGenerator -p 100 -c 0.002", [(300, 400)]),
    ],
)
def test_a_stream_knows_its_drifts(text, drifts):
    assert parse(text, Stream).true_drifts(1000) == drifts


def test_the_rows_change_where_the_drifts_are_said_to_be(counting):
    inner = f"ConceptDriftStream -s {counting(1000, 900)} -d {counting(2000, 900)} -p 250 -w 0"
    text = f"RecurrentConceptDriftStream -s {counting(0, 900)} -d ({inner}) -p 100 -w 0 -x 200 -y 300"
    jumps = np.flatnonzero(np.diff(rows_of(text, 1000).inputs[:, 0]) != 1) + 2
    assert_allclose(jumps, [centre for centre, _ in parse(text, Stream).true_drifts(1000)], atol=2)


def test_a_drift_goes_on_when_the_first_file_ends_and_stops_with_the_second(counting):
    block = rows_of(f"ConceptDriftStream -s {counting(0, 30)} -d {counting(100, 40)} -p 50 -w 1")
    assert_array_equal(block.inputs[:, 0], [*range(30), *range(100, 140)])


@pytest.mark.parametrize("rows", [3, 70_000])
def test_a_joined_stream_repeats_a_file_that_ends(counting, rows):
    block = rows_of(f"ConceptDriftRealStream -s {counting(0, rows)} -d SEAGenerator -p 999999 -w 1", 150_000)
    assert_array_equal(block.inputs[:, 0], np.arange(1, 150_001) % rows)


def test_inputs_that_one_stream_lacks_are_missing():
    missing = np.isnan(rows_of("ConceptDriftStream -s SEAGenerator -d SineGenerator -p 5 -w 0", 8).inputs)
    assert_array_equal(missing[:, 3], [True] * 4 + [False] * 4)
    assert not missing[:, :3].any()


def test_weights_pass_through_wrappers(arff):
    rows = [(number, "ab"[number % 2], f"{{{number}}}") for number in range(1, 99)]
    file = f"(ArffFileStream -f {arff(arff_text(['n numeric', 'y {a,b}'], rows))})"
    mixed = f"ConceptDriftStream -s {file} -d (CacheShuffledStream -s {file}) -p 40 -w 30"
    block = rows_of(f"ImbalancedStream -s ({mixed}) -c 0.6;0.4")
    assert len(block) > 50
    assert_array_equal(block.weights, block.inputs[:, 0])


def test_a_class_that_piles_up_reads_the_stream_again_and_gives_the_same_rows(monkeypatch):
    text = "ImbalancedStream -s SEAGenerator -c 0.7;0.3"
    expected = rows_of(text, 400_000)
    monkeypatch.setattr(imbalanced, "MOST_WAITING_CELLS", 1000)
    with closing(parse(text, Stream).open()) as source:
        assert_array_equal(read_fully(source, 400_000).inputs, expected.inputs)
        assert len(source._readings) == 2
        assert max(queue.count for queue in source._queues) < 100_000


def test_scaling_is_not_spoilt_by_a_missing_value(arff):
    file = arff(arff_text(["a numeric", "y {a,b}"], [(value, "a") for value in ("?", 1, 3, "?", 2)]))
    scaled = lambda name: rows_of(f"FilteredStream -s (ArffFileStream -f {file}) -f ({name})").inputs[:, 0]  # noqa: E731
    assert_array_equal(scaled("NormalisationFilter"), [np.nan, 0, 1, np.nan, 0.5])
    assert_allclose(scaled("StandardisationFilter -a Welford"), [np.nan, 0, 0.5**0.5, np.nan, 0])


@pytest.mark.parametrize(
    ("options", "numbers", "labels"),
    [
        ("-s Mean -t Mode", [np.nan, 2, 4, 6, 4], [np.nan, 1, 1, 0, 1]),
        ("-s LastKnownValue -t LastKnownValue", [np.nan, 2, 4, 6, 6], [np.nan, 1, 1, 0, 0]),
        ("-s Constant -c 9", [9, 2, 4, 6, 9], [np.nan, 1, 1, 0, np.nan]),
        ("-s Max", [np.nan, 2, 4, 6, 6], [np.nan, 1, 1, 0, np.nan]),
        ("-s Min", [np.nan, 2, 4, 6, 2], [np.nan, 1, 1, 0, np.nan]),
    ],
)
def test_missing_values_are_replaced(arff, options, numbers, labels):
    file = arff(arff_text(["a numeric", "b {p,q}", "y {p,q}"], zip("?246?", "?qqp?", "pqpqp", strict=True)))
    block = rows_of(f"FilteredStream -s (ArffFileStream -f {file}) -f (ReplacingMissingValuesFilter {options})")
    assert_array_equal(block.inputs[:, 0], numbers)
    assert_array_equal(block.inputs[:, 1], labels)


def test_a_joined_stream_is_written_with_names_that_can_be_read_back():
    moapy.run(f"WriteStreamToARFFFile -s (ConceptDriftRealStream {SEA}) -m 5 -f out.arff")
    assert [attribute.name for attribute in moapy.read_arff("out.arff").attributes][2:5] == [
        "attrib3",
        "attrib1_2",
        "attrib2_2",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "ConceptDriftStream -s SEAGenerator -d STAGGERGenerator",
            "input 1 is numeric in -s .* ConceptDriftRealStream",
        ),
        ("ConceptDriftRealStream -d FriedmanGenerator", "the target is nominal in -s"),
        ("ConceptDriftRealStream -d (ArffFileStream -f data.arff)", "has no rows"),
        ("ImbalancedStream -c 0.5;0.4", "add up to 1"),
        ("ImbalancedStream -c half;half", "not 'half;half'"),
        ("ImbalancedStream -c 0.5;0.3;0.2", "3 shares .* 2 classes"),
        ("ImbalancedStream -s (HyperplaneGenerator -c 3) -c 0.5;0.3;0.2", "found no 'class3'"),
        ("HyperplaneGenerator -a 1", "cannot drift"),
    ],
)
def test_a_stream_that_cannot_work_says_why(text, cause, arff, monkeypatch):
    monkeypatch.setattr(imbalanced, "MOST_CELLS_WITHOUT_A_CLASS", 10**6)
    arff(arff_text(["a numeric", "y {p,q}"], []))
    with pytest.raises(MoapyError, match=cause):
        rows_of(text)


def test_rows_with_no_class_do_not_take_up_the_first_class_share(arff):
    file = arff(arff_text(["n numeric", "y {a,b}"], [(number, "a??b"[number % 4]) for number in range(4000)]))
    targets = rows_of(f"ImbalancedStream -s (ArffFileStream -f {file}) -c 0.7;0.3").targets
    assert np.mean(targets == 0) == pytest.approx(0.7, abs=0.05)
    assert not np.isnan(targets).any()
