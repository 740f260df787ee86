"""Rows on demand, made ahead on another thread."""

import math
from collections.abc import Generator, Iterator

from moapy.core.block import Block, rows_in_a_block
from moapy.core.workers import made_ahead
from moapy.streams.stream import Source


class Feed:
    """Hands out the first `limit` rows of a source. A source's error comes when its rows are due."""

    def __init__(self, source: Source, limit: int | None, *, ahead: bool) -> None:
        self._source, self._limit = source, limit
        self._blocks = made_ahead(_blocks(source, limit)) if ahead else _blocks(source, limit)
        self._block = source.read(0)

    @property
    def expected_rows(self) -> int | None:
        return min((rows for rows in (self._limit, self._source.expected_rows) if rows is not None), default=None)

    def has_more(self) -> bool:
        if not len(self._block):
            self._block = next(self._blocks, self._block)
        return len(self._block) > 0

    def take(self, most: int) -> Block:
        """Return up to `most` rows, and none only at the end."""
        if most:
            self.has_more()
        taken, self._block = self._block[:most], self._block[most:]
        return taken

    def __iter__(self) -> Iterator[Block]:
        while self.has_more():
            yield self.take(len(self._block))

    def close(self) -> None:
        self._blocks.close()


def _blocks(source: Source, limit: int | None) -> Generator[Block, None, None]:
    most, left = rows_in_a_block(len(source.header.inputs) + 2), math.inf if limit is None else limit
    while len(block := source.read(int(min(left, most)))):
        left -= len(block)
        yield block
