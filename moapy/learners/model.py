"""The compiled side of a learner."""

import math
from typing import Any, Self

import numpy as np

from moapy.core.arrays import Floats, Ints, copy_into, first_largest, total
from moapy.core.columns import Columns
from moapy.core.compiled import Compiled, allocates, bytes_held, clear_period_counts, clone, exchange, kernel, outlined
from moapy.core.errors import MoapyError
from moapy.core.state import State, require
from moapy.core.state_steps import Added

COMMON_MEASUREMENTS = ("model training instances", "model serialized size (bytes)")
# With no votes MOA predicts the first class, and its curves depend on that. Another must be clearly more frequent.
_TIMES_THE_FIRST, _ROWS_MORE = 3.0, 10.0
_ROWS_OF_THE_PRIOR = 100_000  # counting on would cost the fastest learners a tenth of their speed


@kernel
def teaches(y: float, weight: float) -> bool:
    return weight > 0.0 and math.isfinite(y)


class Model(Compiled):
    """A subclass writes `predict` and `learn`. Wrappers call `predict`, `train` and `test_then_train`.

    A wrapper that renews members keeps one more that it never trains. Given that blank, `member.reset(blank)` is
    MOA's reset, `restore(member, blank)` is a new copy, and `exchange(member, other)` swaps two members.

    Random patches give an untrained model other inputs, as many as before and with no more labels than the most. So
    a model or part that depends on which inputs are nominal has a method `take_inputs(label_counts)`. What that
    changes counts as learned, so a wrapper of classifiers saves its blank too.

    A member that has no votes abstains. Only the outermost classifier has `prior_weights`, the weight of each class
    in its first `prior_rows` rows, and falls back on those.
    """

    __state__ = State(
        learned="trained_weight prior_rows",
        any_shape="prior_weights",
        steps=[Added("prior_rows"), Added("prior_weights")],
    )

    def __init__(self) -> None:
        self.trained_weight = 0.0
        self.prior_weights, self.prior_rows = np.zeros(0), 0

    def __check__(self, columns: Columns) -> Any:
        require(prior_weights=not len(self.prior_weights) or len(self.prior_weights) == columns.classes)

    def predict(self, x: Floats, votes: Floats) -> None:
        """Write a vote for each class, or the predicted number (NaN for none yet). Change nothing."""
        raise MoapyError("a Model needs a method predict(self, x, votes)")

    def learn(self, x: Floats, y: float, weight: float) -> None:
        """Learn from a row that has a target and a positive weight."""
        raise MoapyError("a Model needs a method learn(self, x, y, weight)")

    def predict_and_learn(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        """Override this where learning can use the work of predicting."""
        self.predict(x, votes)
        self.learn(x, y, weight)

    def learn_unlabelled(self, x: Floats, weight: float) -> None:
        """Learn from a row that has a positive weight but no target. Most learners do not."""

    def predict_and_learn_unlabelled(self, x: Floats, weight: float, votes: Floats) -> None:
        self.predict(x, votes)
        self.learn_unlabelled(x, weight)

    def measure_own(self, out: Floats) -> None:
        """Write the measurements that the learner declares."""

    def carry_over(self, used: Self) -> None:
        """Take from a model whose place this untrained one gets whatever MOA's `resetLearning` fails to forget."""

    @allocates
    def reset(self, blank: Self) -> None:
        fresh = clone(blank)
        fresh.carry_over(self)
        exchange(self, fresh)

    def size(self) -> int:
        return bytes_held(self) - self.prior_weights.nbytes

    @allocates
    def keep_prior(self, weights: Floats, rows: int) -> None:
        self.prior_weights, self.prior_rows = weights, rows

    def prior_is_open(self) -> bool:
        return len(self.prior_weights) > 0 and self.prior_rows < _ROWS_OF_THE_PRIOR

    def prior_has_a_leader(self) -> bool:
        weights = self.prior_weights
        if not len(weights):
            return False
        lead = weights[first_largest(weights)] - _TIMES_THE_FIRST * weights[0]
        return lead * self.prior_rows > _ROWS_MORE * total(weights)

    def add_to_prior(self, y: float, weight: float) -> None:
        if self.prior_is_open() and teaches(y, weight):
            self.prior_weights[np.uint64(y)] += weight
            self.prior_rows += 1

    def fall_back_on_prior(self, votes: Floats) -> None:
        voted = False
        for label in range(len(votes)):
            voted |= abs(votes[label]) > 0.0
        if not voted:
            self.vote_by_prior(votes)

    @outlined
    def vote_by_prior(self, votes: Floats) -> None:
        if self.prior_has_a_leader():
            whole = total(self.prior_weights)
            for label in range(len(votes)):
                votes[label] = self.prior_weights[label] / whole

    def follow_with_prior(self, targets: Floats, weights: Floats, votes: Floats) -> None:
        """Go through rows that have just been run, so that each falls back on the classes of the rows before it."""
        for row in range(len(targets) if self.prior_is_open() or self.prior_has_a_leader() else 0):
            if len(votes):
                self.fall_back_on_prior(votes[row])
            self.add_to_prior(targets[row], weights[row])

    def choose(self, x: Floats, votes: Floats) -> int:
        """Predict one row as the outermost model."""
        self.predict(x, votes)
        self.fall_back_on_prior(votes)
        return first_largest(votes)

    def train_outermost(self, x: Floats, y: float, weight: float) -> None:
        self.train(x, y, weight)
        self.add_to_prior(y, weight)

    def train(self, x: Floats, y: float, weight: float) -> None:
        if teaches(y, weight):
            self.learn(x, y, weight)
            self.trained_weight += weight
        elif weight > 0.0:
            self.learn_unlabelled(x, weight)

    def test_then_train(self, x: Floats, y: float, weight: float, votes: Floats) -> None:
        if teaches(y, weight):
            self.predict_and_learn(x, y, weight, votes)
            self.trained_weight += weight
        elif weight > 0.0:
            self.predict_and_learn_unlabelled(x, weight, votes)
        else:
            self.predict(x, votes)

    def test_train_test(self, x: Floats, y: float, weight: float, votes: Floats, later_votes: Floats) -> None:
        """Also predict the row again, once it has been learned. Adaptive ensembles judge their members by that."""
        self.test_then_train(x, y, weight, votes)
        self.predict(x, later_votes)

    @outlined
    def measure(self, out: Floats) -> None:
        out[0], out[1] = self.trained_weight, self.size()
        self.measure_own(out[len(COMMON_MEASUREMENTS) :])

    def measure_around(self, inner: "Model", measured: Floats, out: Floats) -> None:
        """Measure a wrapper that, as in MOA, shows its inner model's training instances, and lists its own last."""
        inner.measure(measured)
        out[0], out[1], out[-1] = measured[0], self.size(), self.trained_weight
        copy_into(out[len(out) - len(measured) + 1 :], measured[len(COMMON_MEASUREMENTS) :])

    def end_period(self) -> None:
        """Start again the counts that cover the time between two rows of the curve. Measuring never does that."""
        clear_period_counts(self)

    def run_rows(self, inputs: Floats, targets: Floats, weights: Floats, votes: Floats) -> None:
        """Train on each row, first predicting it unless `votes` has no rows. A row of weight 0 is only predicted."""
        if len(votes):
            for row in range(len(targets)):
                self.test_then_train(inputs[row], targets[row], weights[row], votes[row])
        else:
            for row in range(len(targets)):
                self.train(inputs[row], targets[row], weights[row])

    def run_block(
        self, inputs: Floats, targets: Floats, weights: Floats, votes: Floats, stops: Ints, out: Floats
    ) -> None:
        """Run the rows, and measure the model after the first `stops[i]` of them into `out[i]`."""
        start = 0
        for i in range(len(stops) + 1):
            end = stops[i] if i < len(stops) else len(targets)
            self.run_rows(inputs[start:end], targets[start:end], weights[start:end], votes[start:end])
            if i < len(stops):
                self.measure(out[i])
            start = end


@allocates
def copy_of(model: Model) -> Model:
    return clone(model)
