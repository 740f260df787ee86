import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.block import BLOCK_CELLS, Block
from moapy.core.compiled import kernel
from moapy.core.errors import MoapyError, shorten
from moapy.core.java_random import JavaRandom
from moapy.options.errors import TaskError
from moapy.options.kinds import Int, Text
from moapy.streams.feed import Feed
from moapy.streams.stream import Source, Stream
from moapy.streams.wrapping import inner_stream, joined, open_to_rearrange, picked

MOST_WAITING_CELLS = 4 * BLOCK_CELLS
MOST_CELLS_WITHOUT_A_CLASS = 400 * BLOCK_CELLS


class ImbalancedStream(Stream, name="ImbalancedStream"):
    """Draws a class by the given shares, and gives the next row of that class from another stream.

    It ends when the other stream has ended, or lacks the class that was drawn. Rows with no class are left out.
    """

    stream = inner_stream("The rows to draw from.")
    shares = Text("classRatio", "c", "Share of each class, with semicolons between. They add up to 1.")
    shares.default = "0.9;0.1"
    seed = Int("instanceRandomSeed", "i", 1, "Seed of the classes that are drawn.")

    def is_endless(self) -> bool:
        return self.stream.is_endless()

    def open(self, *, strings: bool = False) -> Source:
        try:
            shares = np.array([float(share) for share in self.shares.rstrip(";").split(";")])
        except ValueError:
            shares = np.array([math.nan])
        if not ((shares >= 0.0).all() and math.isclose(shares.sum(), 1.0)):
            wanted = "shares that add up to 1, such as 0.9;0.1"
            raise TaskError(f"-c (classRatio) of ImbalancedStream takes {wanted}, not '{shorten(self.shares)}'")
        source = open_to_rearrange(self.stream)
        if (classes := source.header.classes) < len(shares):
            source.close()
            raise TaskError(f"ImbalancedStream has {len(shares)} shares (-c), but its stream has {classes} classes")
        return _Imbalanced(self, source, shares)


class _Reading:
    """One pass over the stream, which deals its rows out to the queues of some classes."""

    def __init__(self, source: Source, labels: set[int]) -> None:
        self.source, self.labels, self.rows = source, labels, 0
        self.feed = Feed(source, None, ahead=False)
        self.last_label = -1

    def deal(self, queues: list["_Queue"]) -> None:
        block = self.feed.take(BLOCK_CELLS)
        labels = np.nan_to_num(block.targets, nan=-1.0)
        for label in self.labels:
            start = max(queues[label].rows_searched - self.rows, 0)
            queues[label].put(picked(block, np.flatnonzero(labels[start:] == label) + start), len(block) - start)
        self.rows += len(block)
        self.last_label = int(labels[-1])


class _Queue:
    """The rows of one class that have been read and not yet given."""

    def __init__(self) -> None:
        self._blocks = deque[Block]()
        self.count = self.rows_searched = self.searched_in_vain = 0

    def put(self, block: Block, searched: int) -> None:
        self.count += len(block)
        self.rows_searched += max(searched, 0)
        self.searched_in_vain = 0 if len(block) else self.searched_in_vain + max(searched, 0)
        if len(block):
            self._blocks.append(block)

    def take(self, rows: int) -> Iterator[Block]:
        self.count -= rows
        while rows:
            block = self._blocks.popleft()
            if len(block) > rows:
                self._blocks.appendleft(block[rows:])
            yield block[:rows]
            rows -= min(rows, len(block))


class _Imbalanced(Source):
    """Rows of a class that is seldom drawn pile up. So that memory stays flat, that class then stops collecting, and
    when it has used up its rows it goes on with a pass of its own over the stream."""

    def __init__(self, options: ImbalancedStream, source: Source, shares: Floats) -> None:
        self.header, self._stream, self._shares = source.header, options.stream, shares
        self._random, self._drawn, self._empty = JavaRandom(options.seed), np.empty(0, np.int64), source.read(0)
        self._queues = [_Queue() for _ in shares]
        self._readings = [_Reading(source, set(np.flatnonzero(shares).tolist()))]
        self._cells = max(len(self.header.inputs) + 2, 8)
        self._most_waiting = MOST_WAITING_CELLS // self._cells if options.is_endless() else math.inf
        self._ended = False

    def read(self, most: int) -> Block:
        if not most or self._ended:
            return self._empty
        more = np.empty(max(most - len(self._drawn), 0), np.int64)
        _draw_classes(self._random, self._shares, more)
        self._drawn = np.concatenate([self._drawn, more])
        self._search_for(int(self._drawn[0]))
        waiting = np.array([queue.count for queue in self._queues])
        shared, taken, order = self._readings[0], np.zeros_like(waiting), np.empty(most, np.int64)
        last_label = -1 if shared.feed.has_more() else shared.last_label
        rows = _line_up(self._drawn[:most], waiting, last_label, taken, order)
        self._ended = 0 <= last_label < len(taken) and 0 < taken[last_label] == waiting[last_label]
        labels, self._drawn = self._drawn[:rows], self._drawn[rows:]
        parts = [
            block for queue, count in zip(self._queues, taken.tolist(), strict=True) for block in queue.take(count)
        ]
        return picked(joined([self._empty, *parts]), order[:rows] + (np.cumsum(taken) - taken)[labels])

    def close(self) -> None:
        for reading in self._readings:
            reading.source.close()

    def _search_for(self, label: int) -> None:
        queue = self._queues[label]
        if not queue.count and not any(label in reading.labels for reading in self._readings):
            self._readings.append(_Reading(open_to_rearrange(self._stream), {label}))
        for reading in self._readings:
            while label in reading.labels and not queue.count and reading.feed.has_more():
                if self._most_waiting < math.inf and queue.searched_in_vain * self._cells > MOST_CELLS_WITHOUT_A_CLASS:
                    name = shorten(self.header.target.labels[label])
                    raise MoapyError(f"ImbalancedStream found no '{name}' in {queue.searched_in_vain:,} rows on end")
                reading.deal(self._queues)
                reading.labels -= {i for i in reading.labels - {label} if self._queues[i].count > self._most_waiting}


@kernel
def _draw_classes(random: JavaRandom, shares: Floats, labels: Ints) -> None:
    last = len(shares) - 1
    while shares[last] == 0.0:
        last -= 1
    for row in range(len(labels)):
        left, label = random.next_double(), 0
        for i in range(last):
            left -= shares[i]
            label += left > 0.0
        labels[row] = label


@kernel
def _line_up(labels: Ints, waiting: Ints, last_label: int, taken: Ints, order: Ints) -> int:
    """Return how many of the drawn classes have a row waiting, up to the stream's last row, which is of `last_label`.

    Count those rows by class in `taken`, and write in `order` how many of its class come before each.
    """
    rows = 0
    for label in labels:
        if taken[label] == waiting[label]:
            break
        order[rows] = taken[label]
        taken[label] += 1
        rows += 1
        if taken[label] == waiting[label] and label == last_label:
            break
    return rows
