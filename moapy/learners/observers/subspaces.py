"""Observations in which each slot has inputs of its own, drawn at random."""

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.compiled import outlined
from moapy.core.header import Header
from moapy.core.java_random import JavaRandom
from moapy.core.state import State
from moapy.learners.observers.gaussian import NumericObserver
from moapy.learners.observers.nominal import NominalObserver
from moapy.learners.observers.observations import Observations


class SubspaceObservations(Observations):
    __state__ = State(learned="random", scratch="pool")

    def __init__(
        self, header: Header, numeric: NumericObserver, nominal: NominalObserver, size: int, seed: int
    ) -> None:
        super().__init__(header, numeric, nominal)
        self.inputs_a_slot, self.layouts = size, np.zeros((0, size + 1), np.int32)
        self.random, self.pool = JavaRandom(seed), np.zeros(len(header.inputs), np.int64)

    @outlined
    def choose_inputs(self, slot: int) -> None:
        pool = self.pool
        for position in range(len(pool)):
            pool[position] = position
        self.random.take_from(pool, self.inputs_a_slot)
        for i in range(len(pool)):
            self.chosen[pool[i]] = i >= len(pool) - self.inputs_a_slot
        self.lay_out(slot)

    def look_at(self, slot: int, x: Floats) -> None:
        if slot >= 0:
            self.watch(slot)
            self.numeric.row.look_at(x)
