from contextlib import closing

import numpy as np

from moapy.core.block import Block
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.options.kinds import Int
from moapy.streams.feed import Feed
from moapy.streams.stream import Source, Stream
from moapy.streams.wrapping import inner_stream, joined, open_to_rearrange, picked


class CacheShuffledStream(Stream, name="moa.tasks.CacheShuffledStream"):
    """The first rows of a stream, held in memory and given in a random order."""

    stream = inner_stream("The rows to shuffle.")
    most_rows = Int("maximumCacheSize", "m", 1000000, "Number of rows to take, at most.", 1)
    seed = Int("shuffleRandomSeed", "r", 1, "Seed of the order.")

    def open(self, *, strings: bool = False) -> Source:
        with closing(open_to_rearrange(self.stream)) as source:
            rows = joined([source.read(0), *Feed(source, self.most_rows, ahead=False)])
        return _Shuffled(source.header, rows, self.seed)


class _Shuffled(Source):
    def __init__(self, header: Header, rows: Block, seed: int) -> None:
        self.header, self._rows, self._order = header, rows, np.arange(len(rows))
        JavaRandom(seed).shuffle(self._order)

    @property
    def expected_rows(self) -> int:
        return len(self._rows)

    def read(self, most: int) -> Block:
        chosen, self._order = self._order[:most], self._order[most:]
        return picked(self._rows, chosen)
