from dataclasses import replace

from moapy.core.block import Block
from moapy.options.kinds import Part
from moapy.streams.filters.filter import Filter
from moapy.streams.filters.noise import AddNoiseFilter
from moapy.streams.stream import Drift, Source, Stream
from moapy.streams.wrapping import inner_stream


class FilteredStream(Stream, name="FilteredStream"):
    """The rows of another stream, passed through a filter. Nest it to apply several."""

    stream = inner_stream("The rows to filter.")
    filter = Part("filters", "f", Filter, AddNoiseFilter(), "What changes them.")

    def is_endless(self) -> bool:
        return self.stream.is_endless()

    def true_drifts(self, rows: int) -> list[Drift]:
        return self.stream.true_drifts(rows)

    def open(self, *, strings: bool = False) -> Source:
        return _Filtered(self.stream.open(strings=strings), self.filter)


class _Filtered(Source):
    def __init__(self, source: Source, filter: Filter) -> None:
        self.header, self._source, self._filter = source.header, source, filter.build(source.header)

    @property
    def expected_rows(self) -> int | None:
        return self._source.expected_rows

    def read(self, most: int) -> Block:
        block = self._source.read(most)
        block = replace(block, inputs=block.inputs.copy(), targets=block.targets.copy())
        self._filter.filter_rows(block.inputs, block.targets, block.weights)
        return block

    def close(self) -> None:
        self._source.close()
