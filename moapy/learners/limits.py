"""Refusing a learner that is too large to build, before any of it is built."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from moapy.core.errors import MoapyError
from moapy.core.header import Header
from moapy.core.memory import SURELY_FITS, require_memory, usable_memory
from moapy.learners.learner import DEFAULT_SEED, Learner
from moapy.learners.meta.members import MAX_MEMBERS

MAX_DEPTH = 6
_MEMBERS = "ensemble_size"
_MOST_BYTES_A_CELL, _MOST_BYTES_A_MODEL = 512, 16 << 10
_SAMPLE_CELLS, _SAMPLE_ROWS = 1 << 19, 8


def require_sane_size(learner: Learner, copies: int = 1) -> None:
    if _depth(learner) > MAX_DEPTH:
        raise MoapyError(f"learners can be nested {MAX_DEPTH} deep")
    if copies * model_count(learner) > MAX_MEMBERS:
        raise MoapyError(f"a task can have {MAX_MEMBERS:,} models, counting the members of members, and this has more")


def models_in(learner: Learner, copies: int = 1) -> Iterator[tuple[Learner, int]]:
    """Yield it and each learner inside it, with the number of models of each."""
    yield learner, copies
    for part in _inner(learner):
        yield from models_in(part, copies * learner.values.get(_MEMBERS, 1))


def model_count(learner: Learner) -> int:
    return max(copies * part.values.get(_MEMBERS, 1) for part, copies in models_in(learner))


def require_room_for_models(learner: Learner, header: Header, copies: int = 1) -> None:
    """Where they might not fit, a sample of the members, on a sample of the inputs, shows what all would take."""
    require_sane_size(learner, copies)
    count, cells = copies * model_count(learner), (len(header.inputs) + 1) * header.vote_count
    most = count * (cells * _MOST_BYTES_A_CELL + _MOST_BYTES_A_MODEL)
    if not learner.can_be_saved or most < SURELY_FITS or most < usable_memory():
        return
    sample = replace(header, inputs=header.inputs[:: 1 + cells // _SAMPLE_CELLS])
    ensembles = [part for part, _ in models_in(learner) if _MEMBERS in part.values]
    if ensembles:
        few, more = (_bytes_after_a_few_rows(ensembles[-1].replace(**{_MEMBERS: size}), sample) for size in (2, 4))
        each = (more - few) / 2
    else:
        each = _bytes_after_a_few_rows(learner, sample)
    models = "a model" if count == 1 else f"{count:,} models"
    shape = f"{len(header.inputs):,} inputs" + f" and {header.classes:,} classes" * bool(header.classes)
    require_memory(count * each * (len(header.inputs) + 1) / (len(sample.inputs) + 1), f"{models} of {shape}")


def _bytes_after_a_few_rows(learner: Learner, header: Header) -> int:
    """A tree makes room for its counts only when the first row comes."""
    model = learner.build(header, DEFAULT_SEED)
    for _ in range(_SAMPLE_ROWS):
        model.train(np.zeros(len(header.inputs)), 0.0, 1.0)
    return model.size()


def _inner(learner: Learner) -> list[Learner]:
    return [part for part in learner.values.values() if isinstance(part, Learner)]


def _depth(learner: Learner) -> int:
    return 1 + max(map(_depth, _inner(learner)), default=0)
