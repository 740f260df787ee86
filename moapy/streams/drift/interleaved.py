"""Drift in which each row comes from one of two streams."""

import math

import numpy as np

from moapy.core.arrays import Bools, copy_into, fill
from moapy.core.block import Block
from moapy.core.compiled import kernel
from moapy.core.header import Header
from moapy.options.kinds import Int
from moapy.streams.drift.by_name import lined_up
from moapy.streams.drift.drifting import DriftingSource, DriftingStream, covering
from moapy.streams.drift.timetable import Timetable
from moapy.streams.stream import Source, Stream
from moapy.streams.wrapping import Arrays, arrays, open_to_rearrange, read_fully


class ConceptDriftStream(DriftingStream, name="ConceptDriftStream"):
    """Passes from one stream to another: the chance that a row is the second's rises along a sigmoid.

    If the first stream runs out, the second goes on alone. The whole ends when the second does. The columns and
    labels of files are matched by name, and those of generators by position.
    """

    def is_endless(self) -> bool:
        return self.drift_stream.is_endless()

    def open_part(self, stream: Stream) -> Source:
        return open_to_rearrange(stream)

    def mix(self, first: Source, second: Source) -> Source:
        return _Interleaved(self, *lined_up(self.stream, self.drift_stream, first, second))


class RecurrentConceptDriftStream(ConceptDriftStream, name="RecurrentConceptDriftStream"):
    """Passes from one stream to another and back, several times. It ends when the stream whose turn it is does."""

    stay = Int("widthRecurrence", "x", 100, "Rows in each turn of the second stream.", 0)
    pause = Int("stabPeriod", "y", 200, "Rows between its turns.", 0)
    visits = Int("numRep", "z", 4, "Number of its turns.", 0)

    def is_endless(self) -> bool:
        return self.stream.is_endless() and self.drift_stream.is_endless()

    def timetable(self) -> Timetable:
        return super().timetable()._replace(stay=self.stay, pause=self.pause, visits=self.visits)


class _Interleaved(DriftingSource):
    def __init__(self, options: ConceptDriftStream, first: Source, second: Source) -> None:
        super().__init__(options, first, second)
        self.header = _common_header(first.header, second.header)
        self._position, self._returns = options.position, isinstance(options, RecurrentConceptDriftStream)
        self._ended = False

    @property
    def expected_rows(self) -> int | None:
        before, after = self.first.expected_rows, self.second.expected_rows
        if after is None or self._returns:
            return before if self._returns else None
        return after + max(self._position if before is None else min(self._position, before), 0)

    def read(self, most: int) -> Block:
        from_second, count = self.next_turns(0 if self._ended else most)
        wanted = len(from_second) - count
        first = read_fully(self.first, wanted)
        if len(first) < wanted and not self._returns:
            from_second[np.flatnonzero(~from_second)[len(first) :]] = True
            count += wanted - len(first)
        second = read_fully(self.second, count)
        inputs = len(self.header.inputs)
        for part in (first, second):
            if len(part) == most > 0 and part.inputs.shape[1] == inputs:
                return part
        block = Block.blank(len(from_second), inputs)
        rows = _interleave(from_second, arrays(first), arrays(second), arrays(block))
        self._ended |= rows < len(block)
        return block[:rows]


def _common_header(first: Header, second: Header) -> Header:
    advice = ". ConceptDriftRealStream joins streams with different inputs"
    pairs = enumerate(zip(first.inputs, second.inputs, strict=False), 1)
    shared = tuple(covering(*pair, f"input {number}", advice) for number, pair in pairs)
    inputs = shared + first.inputs[len(shared) :] + second.inputs[len(shared) :]
    position = first.target_position if first.target_position != len(first.inputs) else None
    return Header(first.name, inputs, covering(first.target, second.target, "the target", ""), position)


@kernel
def _interleave(from_second: Bools, first: Arrays, second: Arrays, out: Arrays) -> int:
    """Return the number of rows made before a stream ran out. Inputs that a stream lacks are missing."""
    seconds = 0
    for row in range(len(from_second)):
        inputs, targets, weights = second if from_second[row] else first
        at = seconds if from_second[row] else row - seconds
        if at == len(targets):
            return row
        copy_into(out[0][row], inputs[at])
        fill(out[0][row][inputs.shape[1] :], math.nan)
        out[1][row], out[2][row] = targets[at], weights[at]
        seconds += from_second[row]
    return len(from_second)
