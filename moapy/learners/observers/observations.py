"""Both kinds of observer together, and naive Bayes over them."""

import math

import numpy as np

from moapy.core.arrays import Floats, fill, total
from moapy.core.compiled import Compiled, outlined
from moapy.core.header import Header
from moapy.learners.observers.gaussian import NumericObserver
from moapy.learners.observers.nominal import NominalObserver

MOST_INPUTS_UNSCALED = 30
_NEAR_UNDERFLOW = 1e-200


class Observations(Compiled):
    """Each slot holds the observations of one set of rows. Call `look_at` on a row before the methods that take it."""

    def __init__(self, header: Header, numeric: NumericObserver, nominal: NominalObserver) -> None:
        self.numeric, self.nominal = numeric.build(header), nominal.build(header)
        self.exponents = np.empty(header.classes)
        self.factors = np.empty(min(len(header.inputs), MOST_INPUTS_UNSCALED))

    def clear(self, slot: int) -> None:
        self.numeric.clear(slot)
        self.nominal.clear(slot)

    def slot_size(self) -> int:
        return self.numeric.slot_size() + self.nominal.slot_size()

    def look_at(self, x: Floats) -> None:
        self.numeric.look_at(x)

    def observe(self, slot: int, x: Floats, label: int, weight: float) -> None:
        self.numeric.observe(slot, label, weight)
        self.nominal.observe(slot, x, label, weight)

    def bayes_votes(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Write each class's prior times the likelihood of the row, with one `exp` a class."""
        weight, highest = total(class_weights), -math.inf
        for label in range(len(votes)):
            factor, exponent = self.nominal.likelihood(slot, x, label, class_weights[label] / weight)
            factor, exponent = self.numeric.likelihood(slot, label, factor, exponent)
            votes[label], self.exponents[label] = factor, exponent if factor > 0.0 else -math.inf
            highest = max(highest, self.exponents[label])
        if highest == -math.inf:
            fill(votes, 0.0)
            return
        wide = len(x) > MOST_INPUTS_UNSCALED
        for label in range(len(votes)):
            votes[label] *= math.exp(self.exponents[label] - (highest if wide else 0.0))
        if not wide and not _NEAR_UNDERFLOW < total(votes) < math.inf:
            self.votes_near_underflow(slot, x, class_weights, votes)

    @outlined
    def votes_near_underflow(self, slot: int, x: Floats, class_weights: Floats, votes: Floats) -> None:
        """Multiply input by input. That order decides which votes fall to 0, and MOA's curves depend on it."""
        for label in range(len(votes)):
            self.numeric.densities(slot, label, self.factors)
            self.nominal.probabilities(slot, x, label, self.factors)
            votes[label] = class_weights[label] / total(class_weights)
            for i in range(len(x)):
                votes[label] *= self.factors[i]
