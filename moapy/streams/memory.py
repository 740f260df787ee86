"""Rows that are already in memory."""

from moapy.core.block import Block
from moapy.core.header import Header
from moapy.streams.stream import Source


class MemorySource(Source):
    def __init__(self, header: Header, blocks: list[Block]) -> None:
        """There must be a block, if only an empty one."""
        self.header, self._blocks = header, blocks[::-1]
        self._rows = sum(map(len, blocks))

    @property
    def expected_rows(self) -> int:
        return self._rows

    def read(self, most: int) -> Block:
        while len(self._blocks) > 1 and not len(self._blocks[-1]):
            self._blocks.pop()
        block = self._blocks.pop()
        self._blocks.append(block[most:])
        return block[:most]
