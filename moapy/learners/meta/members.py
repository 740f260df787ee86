"""What ensembles share: the report on their members, and adding up their votes."""

import math

from moapy.core.arrays import Floats
from moapy.core.compiled import kernel

MAX_MEMBERS = 100_000


def member_measurements(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{statistic} {name}" for name in dict.fromkeys(names) for statistic in ("[avg]", "[err]"))


@kernel
def summarise_members(measured: Floats, out: Floats) -> None:
    """Write the mean and the standard deviation of each column. As in MOA, both are 0 for a single member.

    Columns that `out` has no room for repeat the name of the first, and MOA pools them with it.
    """
    named = min(measured.shape[1], len(out) // 2)
    for column in range(named):
        count, mean, squares = 0, 0.0, 0.0
        for member in range(len(measured)):
            for repeat in range(1 if column else 1 + measured.shape[1] - named):
                value = measured[member, named + repeat - 1 if repeat else column]
                if math.isfinite(value):
                    count += 1
                    pull = value - mean
                    mean += pull / count
                    squares += pull * (value - mean)
        out[2 * column], out[2 * column + 1] = (mean, math.sqrt(squares / (count - 1))) if count > 1 else (0.0, 0.0)


@kernel
def unit_scale(votes: Floats) -> float:
    """Return the factor that normalises a member's votes, or 0 if they count for nothing."""
    weight = magnitude = 0.0
    for label in range(len(votes)):
        weight, magnitude = weight + votes[label], magnitude + abs(votes[label])
    return 1.0 / magnitude if weight > 0.0 else 0.0


@kernel
def add_normalised(votes: Floats, member_votes: Floats) -> None:
    scale = unit_scale(member_votes)
    if scale:
        for label in range(len(votes)):
            votes[label] += member_votes[label] * scale


@kernel
def weigh(votes: Floats, say: float) -> None:
    """Make a member's votes sum to its say."""
    scale = unit_scale(votes)
    for label in range(len(votes)):
        votes[label] = votes[label] * scale * say if scale else 0.0


@kernel
def or_zero(prediction: float) -> float:
    """Inside a wrapper, no prediction counts as 0."""
    return 0.0 if math.isnan(prediction) else prediction
