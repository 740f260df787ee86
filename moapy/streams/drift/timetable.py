"""When each of two streams has its turn."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from moapy.core.arrays import Bools, fill
from moapy.core.compiled import Compiled
from moapy.core.exponential import exp
from moapy.core.java_random import JavaRandom
from moapy.core.lanes import WIDTH, Lanes, load, splat, store, where
from moapy.streams.stream import Drift, Stream

FOREVER = 2**60
_REACH = 10  # in widths: this far from its centre, a sigmoid is nearer to 0 or 1 than any draw can tell
_BATCH = 1024


class Timetable(NamedTuple):
    """The second stream takes over at `position` for `stay` rows, and again after each `pause`, `visits` times."""

    position: int
    width: int
    stay: int = FOREVER
    pause: int = 0
    visits: int = 1

    def drifts(self, first: Stream, second: Stream, rows: int) -> list[Drift]:
        """Return the changes of turn, and each stream's own drifts at the rows where those come to be seen."""
        turns = list(self._turns(rows))
        found = [(start, self.width) for _, start, _ in turns[1:]]
        for stream, in_second in ((first, False), (second, True)):
            own = [(start, end) for which, start, end in turns if which == in_second]
            waiting, given = stream.true_drifts(sum(end - start for start, end in own))[::-1], 0
            for start, end in own:
                while waiting and waiting[-1][0] <= given + end - start:
                    centre, width = waiting.pop()
                    found.append((start + centre - given, width))
                given += end - start
        return sorted(found)

    def _turns(self, rows: int) -> Iterator[tuple[bool, int, int]]:
        """Yield whether it is the second stream's turn, the rows before that turn, and the rows up to its end."""
        in_second, start = False, 0
        for edge in self._edges():
            if edge > rows:
                break
            if edge > 0:
                yield in_second, start, edge
                start = edge
            in_second = not in_second
        yield in_second, start, rows

    def _edges(self) -> Iterator[int]:
        if not self.stay:
            return
        stay, visits = (self.stay, self.visits) if self.pause else (self.stay * self.visits, min(self.visits, 1))
        for visit in range(visits):
            yield (start := self.position + visit * (stay + self.pause))
            yield start + stay


class Turns(Compiled):
    """Draws the stream of each row. The chance of the second follows a sigmoid at each change of turn."""

    def __init__(self, timetable: Timetable, seed: int) -> None:
        self.position, self.width, self.stay = timetable.position, timetable.width, timetable.stay
        self.period, self.visits = max(timetable.stay + timetable.pause, 1), timetable.visits * bool(timetable.stay)
        self.random, self.rows, self.reach = JavaRandom(seed), 0, _REACH * timetable.width + 1
        self.stays = timetable.stay == FOREVER
        self.last_change = timetable.position + (0 if self.stays else min(self.visits * self.period, FOREVER))
        self.chances, self.lane_numbers = np.empty(_BATCH + WIDTH), np.arange(float(WIDTH))

    def draw(self, from_second: Bools) -> int:
        """Fill in the next rows' turns, and return how many are the second stream's."""
        if self.rows > self.last_change + self.reach:
            fill(from_second, self.stays)
            return len(from_second) * self.stays
        count = 0
        for start in range(0, len(from_second), _BATCH):
            batch = from_second[start : start + _BATCH]
            self.work_out_chances(len(batch))
            for row in range(len(batch)):
                batch[row] = chosen = not self.random.next_double() > self.chances[row]  # NaN at the centre of width 0
                count += chosen
            self.rows += len(batch)
        return count

    def work_out_chances(self, count: int) -> None:
        fill(self.chances, 0.0)
        first, reach = self.rows + 1, self.reach
        earliest = max((first - self.position - self.stay - reach) // self.period, 0)
        for visit in range(earliest, min((first + count + reach - self.position) // self.period + 1, self.visits)):
            arrival = self.position + visit * self.period - first
            for row in range(max(arrival - reach, 0), min(arrival + self.stay + reach, count), WIDTH):
                chance = self.sigmoid(row - arrival) - self.sigmoid(row - arrival - self.stay)
                store(self.chances, row, load(self.chances, row) + chance)

    def sigmoid(self, past_centre: int) -> Lanes:
        reach = self.reach
        if not -reach - WIDTH < past_centre < reach:
            return splat(1.0 * (past_centre > 0))
        past = load(self.lane_numbers, 0) + past_centre
        return where(past <= -reach, 0.0, splat(1.0) / (exp(past * -4.0 / self.width) + 1.0))


def width_at_angle(degrees: float) -> int:
    return int(min(1.0 / max(math.tan(degrees * math.pi / 180), 1e-300), 2**31 - 1))
