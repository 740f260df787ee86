"""Rows on demand, made ahead on another thread."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from moapy.core.block import Block, rows_in_a_block
from moapy.streams.stream import Source

_BLOCKS_AHEAD = 3


class Feed:
    """Hands out the first `limit` rows of a source. A source's error comes when its rows are due."""

    def __init__(self, source: Source, limit: int | None, *, ahead: bool) -> None:
        self._source, self._limit = source, limit
        self._block_rows = rows_in_a_block(len(source.header.inputs) + 2)
        self._rows_read = 0
        self._reader = ThreadPoolExecutor(1, "moapy-stream") if ahead else None
        self._coming: deque[Future[Block]] = deque()
        self._block = source.read(0)

    @property
    def expected_rows(self) -> int | None:
        return min((rows for rows in (self._limit, self._source.expected_rows) if rows is not None), default=None)

    def has_more(self) -> bool:
        if not len(self._block):
            while self._reader and len(self._coming) < _BLOCKS_AHEAD:
                self._coming.append(self._reader.submit(self._read))
            self._block = self._coming.popleft().result() if self._reader else self._read()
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
        if self._reader:
            self._reader.shutdown(cancel_futures=True)

    def _read(self) -> Block:
        left = self._block_rows if self._limit is None else self._limit - self._rows_read
        block = self._source.read(min(left, self._block_rows))
        self._rows_read += len(block)
        return block
