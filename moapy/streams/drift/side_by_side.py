"""Drift between two streams whose inputs have nothing in common."""

from dataclasses import replace

import numpy as np

from moapy.core.arrays import Bools, Floats, copy_into
from moapy.core.block import Block, rows_in_a_block
from moapy.core.compiled import kernel
from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.streams.drift.by_name import matches_by_name, with_labels_of
from moapy.streams.drift.drifting import DriftingSource, DriftingStream, covering, distinct
from moapy.streams.rearranged import Rearranged
from moapy.streams.stream import Source, Stream
from moapy.streams.wrapping import Arrays, arrays, open_to_rearrange, picked, read_fully


class ConceptDriftRealStream(DriftingStream, name="ConceptDriftRealStream"):
    """Passes from one stream to another that has other inputs. A row holds the inputs of both.

    The stream whose turn it is gives new inputs and the target, and the other's inputs stay as they were. A stream
    that runs out starts again, so the whole never ends.
    """

    def is_endless(self) -> bool:
        return True

    def open_part(self, stream: Stream) -> Source:
        return _Repeating(stream)

    def mix(self, first: Source, second: Source) -> Source:
        return _SideBySide(self, first, second)


class _Repeating(Source):
    """A long stream is opened again when it ends. A short one is kept, since opening it would take most of the time."""

    def __init__(self, stream: Stream) -> None:
        self._stream, self._source = stream, open_to_rearrange(stream)
        self.header = self._source.header
        self._start = read_fully(self._source, most := rows_in_a_block(len(self.header.inputs) + 2))
        self._is_whole, self._given = 0 < len(self._start) < most, 0

    def read(self, most: int) -> Block:
        if self._is_whole or self._given < len(self._start):
            end = self._given + most if self._is_whole else min(self._given + most, len(self._start))
            rows, self._given = np.arange(self._given, end), end
            return picked(self._start, rows % len(self._start))
        block = self._source.read(most)
        if len(block) or not most:
            return block
        self._source.close()
        self._source = open_to_rearrange(self._stream)
        if self._source.header != self.header or not len(block := self._source.read(most)):
            raise MoapyError(f"ConceptDriftRealStream cannot repeat {self._stream}: it has no rows, or has changed")
        return block

    def close(self) -> None:
        self._source.close()


class _SideBySide(DriftingSource):
    def __init__(self, options: ConceptDriftRealStream, first: Source, second: Source) -> None:
        targets = first.header.target, second.header.target
        covering(*targets, "the target", "")
        target, inputs = max(targets, key=lambda t: len(t.labels)), first.header.inputs + second.header.inputs
        if matches_by_name(options.stream, options.drift_stream, *(each.labels for each in targets)):
            target = with_labels_of(*targets)
            second = Rearranged.into(replace(second.header, target=target), second)
        super().__init__(options, first, second)
        names = distinct(tuple(attribute.name for attribute in (target, *inputs)))[1:]
        inputs = tuple(replace(attribute, name=name) for attribute, name in zip(inputs, names, strict=True))
        self.header = Header(str(options), inputs, target)
        self._latest = np.hstack([first.read(1).inputs[0], second.read(1).inputs[0]])

    def read(self, most: int) -> Block:
        from_second, count = self.next_turns(most)
        parts = read_fully(self.first, most - count), read_fully(self.second, count)
        block = Block.blank(most, len(self._latest))
        _update_in_turn(from_second, arrays(parts[0]), arrays(parts[1]), self._latest, arrays(block))
        return block


@kernel
def _update_in_turn(from_second: Bools, first: Arrays, second: Arrays, latest: Floats, out: Arrays) -> None:
    seconds = 0
    for row in range(len(from_second)):
        inputs, targets, weights = second if from_second[row] else first
        at = seconds if from_second[row] else row - seconds
        copy_into(latest[first[0].shape[1] * from_second[row] :], inputs[at])
        copy_into(out[0][row], latest)
        out[1][row], out[2][row] = targets[at], weights[at]
        seconds += from_second[row]
