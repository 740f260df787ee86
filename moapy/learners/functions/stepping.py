"""How a model that takes a step of a set size at each row heeds the rows' weights."""

import math

from moapy.core.arrays import Floats
from moapy.core.columns import Columns
from moapy.core.compiled import outlined
from moapy.core.state import State, require
from moapy.core.state_steps import Added
from moapy.learners.model import Model

_MOST_STEPS = 100_000.0  # on one row


class SteppingModel(Model):
    """A row gets as many steps as its weight is times the mean weight so far, and the last may be a part of one.

    So the unit of the weights does not matter, and a heavy row cannot overshoot as one long step would. A subclass
    writes `look_at`, `vote` and `step`.
    """

    __state__ = State(learned="rows", steps=[Added("rows", lambda old: float(old.get("steps", old["trained_weight"])))])

    def __init__(self) -> None:
        super().__init__()
        self.rows = 0.0

    def __check__(self, columns: Columns) -> None:
        require(rows=0.0 <= self.rows < math.inf, trained_weight=self.trained_weight >= 0.0)

    def look_at(self, x: Floats) -> None:
        """Work out the outputs for a row."""
        raise NotImplementedError

    def vote(self, votes: Floats) -> None:
        raise NotImplementedError

    def step(self, x: Floats, y: float, share: float) -> None:
        """Take this share of a step on the row that was last looked at."""
        raise NotImplementedError

    def predict(self, x: Floats, votes: Floats) -> None:
        self.look_at(x)
        self.vote(votes)

    def learn(self, x: Floats, y: float, weight: float) -> None:
        self.look_at(x)
        self.take_steps(x, y, weight)

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.take_steps(x, y, weight)

    def take_steps(self, x: Floats, y: float, weight: float) -> None:
        self.rows += 1.0
        if weight * self.rows == self.trained_weight + weight:
            self.step(x, y, 1.0)
        else:
            self.repeat(x, y, weight / (self.trained_weight + weight) * self.rows)

    @outlined
    def repeat(self, x: Floats, y: float, steps: float) -> None:
        self.step(x, y, min(steps, 1.0))
        for taken in range(1, math.ceil(min(steps, _MOST_STEPS)) if steps > 1.0 else 0):
            self.look_at(x)
            self.step(x, y, min(steps - taken, 1.0))
