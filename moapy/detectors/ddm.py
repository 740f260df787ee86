"""Detectors that compare the error rate with the lowest that it has been."""

import math
import sys

import numpy as np

from moapy.core.compiled import outlined
from moapy.core.state import State, require
from moapy.core.state_steps import Converted
from moapy.detectors.detector import ChangeDetector, Detector
from moapy.detectors.mean_excess import patience
from moapy.options.kinds import Float, Int

_NO_LOW = sys.float_info.max
_ROUNDING = 1e-7  # of a kept value
_WARNING_HELP = "Deviations above the lowest rate at which the warning zone begins."
_CHANGE_HELP = "Deviations above the lowest rate at which a change is reported."


class DDM(ChangeDetector, name="DDM"):
    """Reports a change when the error rate is some standard deviations above the lowest that it has been."""

    reference = "Gama, Medas, Castillo and Rodrigues, Learning with drift detection, SBIA 2004"

    min_instances = patience(30)
    warning_level = Float("warningLevel", "w", 2.0, _WARNING_HELP, 1.0, 4.0)
    change_level = Float("outcontrolLevel", "o", 3.0, _CHANGE_HELP, 1.0, 5.0)

    def build(self) -> Detector:
        return Ddm(self)


class RDDM(ChangeDetector, name="RDDM"):
    """DDM that stays alert in a long concept, by starting again from its latest values now and then."""

    reference = "Barros, Cabral, Goncalves and Santos, RDDM: reactive drift detection method, 2017"

    min_instances = patience(129)
    warning_level = Float("warningLevel", "w", 1.773, _WARNING_HELP, 1.0, 4.0)
    change_level = Float("driftLevel", "o", 2.258, _CHANGE_HELP, 1.0, 5.0)
    longest_concept = Int("maxSizeConcept", "x", 40000, "Values after which it starts again.", 1)
    kept_values = Int("minSizeStableConcept", "y", 7000, "Latest values that it starts again from.", 1, 20000)
    longest_warning = Int("warnLimit", "z", 1400, "Values after which a warning counts as a change.", 1, 20000)

    def build(self) -> Detector:
        return Rddm(self)


class ErrorRate(Detector):
    """`high` is the rate plus its standard deviation. The limits date from when that was lowest."""

    __state__ = State(learned="count rate deviation high lowest warning_limit change_limit")

    def __init__(self, options: DDM | RDDM) -> None:
        super().__init__()
        self.min_instances = options.min_instances
        self.warning_level, self.change_level = options.warning_level, options.change_level
        self.count, self.rate, self.deviation, self.high = 0, 1.0, 0.0, 0.0
        self.lowest = self.warning_limit = self.change_limit = _NO_LOW

    def count_in(self, value: float) -> None:
        self.count += 1
        self.rate += (value - self.rate) / self.count
        self.deviation = math.sqrt(self.rate * (1.0 - self.rate) / self.count)
        self.high = self.rate + self.deviation

    def set_limits(self) -> None:
        self.lowest = self.high
        self.warning_limit = self.rate + self.warning_level * self.deviation
        self.change_limit = self.rate + self.change_level * self.deviation

    def start_again(self) -> None:
        self.count, self.rate = 0, 1.0
        if self.changed:
            self.lowest = self.warning_limit = self.change_limit = _NO_LOW

    def estimate(self) -> float:
        return self.rate if self.count else 0.0


class Ddm(ErrorRate):
    def add(self, value: float) -> bool:
        if self.changed:
            self.start_again()
        self.count_in(value)
        if self.count + 1 >= self.min_instances and self.high <= self.lowest:  # MOA counts from 1
            self.set_limits()
        self.changed = self.count >= self.min_instances and self.high > self.change_limit
        self.warning = self.high > self.warning_limit and not self.changed
        return self.changed


class Rddm(ErrorRate):
    """`kept` is a ring, in which the latest `usable` values count. `warned_for` counts those in this warning zone."""

    __state__ = State(
        learned="kept position usable warned_for replay_due",
        steps=[Converted("keeps fractions", lambda old: {**old, "kept": old["kept"].astype(np.float32)})],
    )

    def __init__(self, options: RDDM) -> None:
        super().__init__(options)
        self.longest_concept, self.longest_warning = options.longest_concept, options.longest_warning
        self.kept, self.position, self.usable = np.zeros(options.kept_values, np.float32), 0, 0
        self.warned_for, self.replay_due = 0, False

    def __check__(self, _: object) -> None:
        room = len(self.kept)
        require(position=0 <= self.position < room, usable=0 <= self.usable <= room, warned_for=self.warned_for >= 0)

    def add(self, value: float) -> bool:
        if self.replay_due:
            self.replay()
        self.kept[np.uint64(self.position)] = value
        self.position = self.position + 1 if self.position + 1 < len(self.kept) else 0
        self.usable = min(self.usable + 1, len(self.kept))
        self.count_in(value)
        self.warning = False
        if self.count >= self.min_instances:
            self.judge()
        return self.changed

    def judge(self) -> None:
        if self.high < self.lowest:
            self.set_limits()
        in_zone = self.high > self.warning_limit
        if self.high > self.change_limit:
            self.changed = True
            self.usable = self.warned_for + 1 if self.warned_for < len(self.kept) else self.usable
        elif in_zone and self.warned_for >= self.longest_warning:
            self.changed, self.usable = True, 1
        else:
            self.warning, self.warned_for = in_zone, (self.warned_for + 1) * in_zone
        self.replay_due = self.changed or (self.count >= self.longest_concept and not in_zone)

    @outlined
    def replay(self) -> None:
        rate = self.rate
        self.start_again()
        for position in range(self.position - self.usable, self.position):
            self.count_in(float(self.kept[position]))
            if self.changed and self.count > self.min_instances and self.high < self.lowest:
                self.set_limits()
        if not self.changed and abs(self.rate - rate) < _ROUNDING:  # fewer values alone would pass the old limits
            self.set_limits()
        self.warned_for, self.replay_due, self.changed = 0, False, False
