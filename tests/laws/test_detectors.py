"""What holds for every registered change detector."""

import numpy as np
import pytest

from moapy.core.compiled import bytes_held, kernel
from moapy.detectors.detector import ChangeDetector, NoChangeDetection
from moapy.options.registry import components

# Its threshold is in the unit of the values, and the default is for values far larger than error rates.
SETTINGS = {"GeometricMovingAverageDM": {"threshold": 0.2}}
DETECTORS = [
    kind(**SETTINGS.get(kind.__name__, {})) for kind in components(ChangeDetector) if kind is not NoChangeDetection
]
every_detector = pytest.mark.parametrize("detector", DETECTORS, ids=str)
# The mean run between false alarms. The chart is made for one of 400, and EDDM has no bound.
SHORT_RUNS = {"EWMAChartDM": 200, "EDDM": 500}


@kernel
def watch(detector, values, changes, warnings):
    for i in range(len(values)):
        changes[i], warnings[i] = detector.add(values[i]), detector.warning
    return bytes_held(detector)


def watched(detector, values):
    """Return where it reports a change, where a warning, and its size at the end."""
    changes, warnings = np.zeros((2, len(values)), bool)
    size = watch(detector.build(), values, changes, warnings)
    return np.flatnonzero(changes), np.flatnonzero(warnings), size


def errors(rates, seed=0):
    return 1.0 * (np.random.default_rng(seed).random(len(rates)) < rates)


def assert_finds_a_rise_soon(detector, low, high):
    for seed in range(10):
        changes = watched(detector, errors(np.repeat([low, high], [1500, 250]), seed))[0]
        assert (changes >= 1500).any()


@every_detector
@pytest.mark.parametrize("value", [0.0, 0.1, 0.7, 1.0])
def test_a_constant_raises_neither_alarm_nor_warning(detector, value):
    changes, warnings, _ = watched(detector, np.full(100_000, value))
    assert (len(changes), len(warnings)) == (0, 0)


@every_detector
@pytest.mark.parametrize("rate", [0.001, 0.2, 0.5])
def test_a_steady_rate_raises_few_alarms(detector, rate):
    changes = watched(detector, errors(np.full(200_000, rate)))[0]
    assert len(changes) < 200_000 / SHORT_RUNS.get(type(detector).__name__, 1000)


@every_detector
@pytest.mark.parametrize(("low", "high"), [(0.0, 0.7), (0.1, 0.7), (0.3, 0.9)])
def test_a_plain_rise_is_found_soon(detector, low, high):
    assert_finds_a_rise_soon(detector, low, high)


def test_one_that_does_nothing_breaks_that_law():
    with pytest.raises(AssertionError):
        assert_finds_a_rise_soon(NoChangeDetection(), 0.1, 0.7)


@every_detector
@pytest.mark.parametrize("rate", [0.0, 0.3])
def test_memory_hardly_grows(detector, rate):
    early, late = (watched(detector, errors(np.full(count, rate)))[2] for count in (50_000, 2_000_000))
    assert late <= 2 * early
