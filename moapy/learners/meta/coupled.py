"""Ensembles whose members affect each other, but only at rows that can be foreseen.

ADWIN can find a change only at every 32nd value. One thread leads: it draws the weights in MOA's order, and brings a
member up to date only when a change may be due. Other threads meanwhile run any member through rows already drawn.
"""

import numpy as np

from moapy.core.arrays import Floats, Ints
from moapy.core.bits import swap_if
from moapy.core.block import Block
from moapy.core.compiled import Compiled, outlined
from moapy.learners.meta.ensemble import Ensemble
from moapy.learners.meta.independent import EnsembleDriver
from moapy.learners.model import teaches

_LINE = 16  # cells from one counter to the next, so that no two share a line of the processor's cache
_OVER = -1
_PATIENCE = 400_000  # looks without work, after which a thread takes it that the leader has no core, and leaves
_MEMBERS_A_THREAD, _MOST_THREADS = 3, 8


class Rota(Compiled):
    """A block's work. Counter 0 has the rows drawn. A member's has twice its rows done, plus 1 while it runs."""

    def __init__(self, block: Block, weights: Floats, drawn: Floats, votes: Floats, counters: Ints) -> None:
        self.inputs, self.targets, self.weights = block.inputs, block.targets, weights
        self.drawn, self.votes, self.counters = drawn, votes, counters

    def read(self, counter: int) -> int:
        return swap_if(self.counters, counter * _LINE, 0, 0)

    def change(self, counter: int, old: int, new: int) -> bool:
        return swap_if(self.counters, counter * _LINE, old, new) == old

    def release(self, rows: int) -> None:
        """Let any thread run any member through so many rows."""
        released = self.read(0)
        if released != _OVER:
            self.change(0, released, rows)


class CoupledMembers(Ensemble):
    def begin(self) -> None:
        """Get ready to lead. All members are up to date."""

    def lead(self, rota: Rota, row: int) -> None:
        """Draw the weights for a row that teaches, and deal with the changes that may be found at it."""
        raise NotImplementedError

    @outlined
    def advance(self, rota: Rota, i: int, end: int) -> bool:
        """Run a member up to a row unless another thread has it, and say whether it is now that far."""
        counter = rota.read(1 + i)
        start = counter >> 1
        if start < end and not counter & 1 and rota.change(1 + i, counter, counter + 1):
            inputs, targets, weights = rota.inputs[start:end], rota.targets[start:end], rota.weights[start:end]
            self.teach_rows(i, inputs, targets, weights, rota.drawn[i][start:end], rota.votes[i][start:end])
            return rota.change(1 + i, counter + 1, 2 * end)
        return start >= end

    def catch_up(self, rota: Rota, i: int, end: int) -> None:
        while not self.advance(rota, i, end):
            if rota.read(0) == _OVER:
                raise MemoryError  # the thread that had the member has failed, and only allocating can

    def catch_all_up(self, rota: Rota, end: int) -> None:
        rota.release(end)
        for i in range(len(self.members)):
            self.advance(rota, i, end)
        for i in range(len(self.members)):
            self.catch_up(rota, i, end)

    def work(self, thread: int, threads: int, rota: Rota, votes: Floats, stops: Ints, out: Floats) -> None:
        if thread:
            self.assist(rota, len(self.members) * (threads - thread) // (threads - 1))
            return
        start = 0
        self.begin()
        for stop in range(len(stops) + 1):
            end = stops[stop] if stop < len(stops) else len(rota.targets)
            for row in range(start, end):
                if teaches(rota.targets[row], rota.weights[row]):
                    self.lead(rota, row)
                    self.trained_weight += rota.weights[row]
            self.catch_all_up(rota, end)
            if stop < len(stops):
                self.measure(out[stop])
            start = end
        rota.release(_OVER)
        self.join_rows(rota.votes, votes)

    def assist(self, rota: Rota, first: int) -> None:
        """Go round the members against the leader's direction, so that each tends to stay with one core."""
        done = end = idle = 0
        while idle < _PATIENCE and end != _OVER:
            idle = idle + 1 if end == done else 0
            for step in range(0 if idle else len(self.members)):
                self.advance(rota, (first - 1 - step) % len(self.members), max(end, rota.read(0)))
            done, end = end, rota.read(0)


class LeaderAndAssistants(EnsembleDriver):
    model: CoupledMembers

    def run_model(self, block: Block, weights: Floats, votes: Floats, stops: Ints, measured: Floats) -> None:
        counters = np.zeros((1 + self._size) * _LINE, np.int64)
        rota = Rota(block, weights, *self._tables(len(block), len(block)), counters)
        threads = max(1, min(self._workers.threads, self._size // _MEMBERS_A_THREAD, _MOST_THREADS, len(block)))

        def work(thread: int) -> None:
            try:
                self.model.work(thread, threads, rota, votes, stops, measured)
            except MemoryError:
                counters[0] = _OVER
                raise

        self._workers.for_each(work, threads)
