"""Refusing a learner that is too large to build, before any of it is built."""

from moapy.core.errors import MoapyError
from moapy.learners.learner import Learner
from moapy.learners.meta.members import MAX_MEMBERS

MAX_DEPTH = 6


def require_sane_size(learner: Learner, copies: int = 1, depth: int = 1) -> None:
    if depth > MAX_DEPTH:
        raise MoapyError(f"learners can be nested {MAX_DEPTH} deep")
    copies *= learner.values.get("ensemble_size", 1)
    if copies > MAX_MEMBERS:
        raise MoapyError(f"a task can have {MAX_MEMBERS:,} models, counting the members of members, and this has more")
    for part in learner.values.values():
        if isinstance(part, Learner):
            require_sane_size(part, copies, depth + 1)
