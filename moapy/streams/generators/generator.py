"""Endless streams of made-up rows."""

from moapy.core.arrays import Floats
from moapy.core.block import Block
from moapy.core.compiled import Compiled
from moapy.core.header import Attribute, Header
from moapy.streams.stream import Source, Stream


class RowMaker(Compiled):
    def make_row(self, x: Floats) -> float:
        """Fill in the inputs of the next row, and return its target."""
        raise NotImplementedError

    def make_rows(self, inputs: Floats, targets: Floats) -> None:
        for row in range(len(targets)):
            targets[row] = self.make_row(inputs[row])


class Generator(Stream):
    def attributes(self) -> list[Attribute]:
        """Return the inputs, and then the target."""
        raise NotImplementedError

    def build(self) -> RowMaker:
        raise NotImplementedError

    def is_endless(self) -> bool:
        return True

    def open(self, *, strings: bool = False) -> Source:
        *inputs, target = self.attributes()
        return _GeneratedSource(Header(self.canonical(Stream.package), tuple(inputs), target), self.build())


class _GeneratedSource(Source):
    def __init__(self, header: Header, maker: RowMaker) -> None:
        self.header, self._maker = header, maker

    def read(self, most: int) -> Block:
        block = Block.blank(most, len(self.header.inputs))
        self._maker.make_rows(block.inputs, block.targets)
        return block
