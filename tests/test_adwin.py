import math

import numpy as np
import pytest

from moapy.core.compiled import kernel
from moapy.core.java_random import JavaRandom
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
def last_cut(window, random, count):
    found = (0, 0, 0.0, 0.0)
    for i in range(count):
        if window.add(1.0 * (random.next_double() < 0.2 + 0.15 * (i // 1_500_000))):
            found = (i, window.width, window.estimate(), window.variance())
    return found


def test_very_long_windows_are_cut_as_in_moa():
    assert last_cut(Adwin(), JavaRandom(0), 4_000_000) == (3000447, 640, 0.484375, 0.26254579022242813)
