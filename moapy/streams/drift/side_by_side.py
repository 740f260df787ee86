"""Drift between two streams whose inputs have nothing in common."""

from dataclasses import replace

import numpy as np

from moapy.core.block import Block
from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.streams.drift.drifting import DriftingSource, DriftingStream, covering, distinct
from moapy.streams.stream import Source, Stream
from moapy.streams.wrapping import joined, open_to_rearrange, picked, read_fully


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
    def __init__(self, stream: Stream) -> None:
        self._stream, self._source = stream, open_to_rearrange(stream)
        self.header = self._source.header

    def read(self, most: int) -> Block:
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
        super().__init__(options, first, second)
        targets = first.header.target, second.header.target
        covering(*targets, "the target", "")
        target, inputs = max(targets, key=lambda t: len(t.labels)), first.header.inputs + second.header.inputs
        names = distinct(tuple(attribute.name for attribute in (target, *inputs)))[1:]
        inputs = tuple(replace(attribute, name=name) for attribute, name in zip(inputs, names, strict=True))
        self.header = Header(str(options), inputs, target)
        self._latest = first.read(1), second.read(1)

    def read(self, most: int) -> Block:
        from_second, count = self.next_turns(most)
        first = joined([self._latest[0], read_fully(self.first, most - count)])
        second = joined([self._latest[1], read_fully(self.second, count)])
        self._latest = first[-1:], second[-1:]
        seconds = np.cumsum(from_second, dtype=np.int64)
        first, second = picked(first, np.arange(1, most + 1) - seconds), picked(second, seconds)
        return Block(
            np.hstack([first.inputs, second.inputs]),
            np.where(from_second, second.targets, first.targets),
            np.where(from_second, second.weights, first.weights),
        )
