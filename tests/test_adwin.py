import math

import numpy as np
import pytest

from moapy.core.compiled import kernel
from moapy.detectors.adwin import Adwin, ADWINChangeDetector


def steps(*levels, length=1000):
    return (np.random.default_rng(0).random(length * len(levels)) < np.repeat(levels, length)).astype(float)


def test_the_window_holds_the_latest_values():
    values, window = steps(0.2, 0.7, 0.1) * 3.5, Adwin()
    for count, value in enumerate([math.nan, *values, math.inf]):
        if window.add(value):
            kept = values[count - window.width : count]
            assert (window.estimate(), window.variance()) == pytest.approx((kept.mean(), kept.var()))
    assert 500 < window.width < 1200


def test_the_detector_reports_a_rise_but_no_fall_and_never_while_it_promises_quiet():
    detector, changes = ADWINChangeDetector().build(), []
    assert detector.estimate() == 0.0
    for count, value in enumerate(steps(0.2, 0.7, 0.1)):
        quiet = detector.quiet_for()
        if detector.add(value):
            assert not quiet
            changes.append(count)
    assert 1000 < changes[0] < 1100
    assert changes[-1] < 2000
    assert detector.estimate() == pytest.approx(0.1, abs=0.03)


@kernel
def width_at_first_cut(window, values, start):
    for i in range(len(values)):
        if window.add(values[i]) and i >= start:
            return i + 1, window.width
    return 0, 0


def test_a_very_long_window_keeps_its_variance_through_a_cut():
    values, window = np.linspace(0.0, 1e-4, 2_000_000), Adwin()
    values[1_900_000:] += 0.002
    end, width = width_at_first_cut(window, values, 1_900_000)
    assert window.variance() == pytest.approx(values[end - width : end].var(), rel=1e-6)
    assert 0 < width < end
