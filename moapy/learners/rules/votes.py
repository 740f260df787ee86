"""Ways to join the predictions of several rules, or of several rule sets."""

import math

from moapy.core.arrays import Floats
from moapy.core.compiled import kernel
from moapy.options.component import Component

_UNIFORM, _INVERSE_ERROR, _FIRST = range(3)
_LEAST_ERROR = 1e-9


class Vote(Component, role="vote", package="moa.classifiers.rules.multilabel.core.voting"):
    kind: int


class UniformWeightedVoteMultiLabel(Vote, name="UniformWeightedVoteMultiLabel"):
    """The plain mean."""

    kind = _UNIFORM


class InverseErrorWeightedVoteMultiLabel(Vote, name="InverseErrorWeightedVoteMultiLabel"):
    """The mean, with each prediction weighted by one over its maker's error."""

    kind = _INVERSE_ERROR


class FirstHitVoteMultiLabel(Vote, name="FirstHitVoteMultiLabel"):
    """The first prediction alone."""

    kind = _FIRST


@kernel
def joined(kind: int, ballots: Floats) -> tuple[float, float]:
    """Join ballots, each a prediction (NaN for none) and an error (infinite if unknown), into one of the same form."""
    count, trust = 0, 0.0
    for i in range(len(ballots)):
        if not math.isnan(ballots[i, 0]):
            count += 1
            trust += 1.0 / (ballots[i, 1] + _LEAST_ERROR) if kind == _INVERSE_ERROR else 0.0
    prediction, error = 0.0 if count else math.nan, 0.0
    for i in range(len(ballots)):
        if not math.isnan(ballots[i, 0]):
            share = (
                1.0 if kind == _FIRST else 1.0 / (ballots[i, 1] + _LEAST_ERROR) / trust if trust > 0.0 else 1.0 / count
            )
            prediction += ballots[i, 0] * share
            error += 0.0 if math.isinf(ballots[i, 1]) else ballots[i, 1] * share
            if kind == _FIRST:
                break
    return prediction, error
