"""Taking the learned state out of a compiled object, and laying it over a fresh one.

State is made of dicts, lists, numbers and arrays. It names fields and never a class: types come from the fresh object.
"""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from moapy.core.compiled import Compiled
from moapy.core.errors import MoapyError
from moapy.core.jit.drafts import assembled, draft_of
from moapy.core.jit.structs import fields_of
from moapy.core.state import BadState, LaterState, declaration_of
from moapy.core.state_steps import FRESH, Stored, columns_of

C = TypeVar("C", bound=Compiled)
VERSION = "@version"
"""The key of the names of the steps that an object's class had when it was saved, if it had any."""

_SAME_SHAPE, _GROWING, _ANY_SHAPE = range(3)
_MISFITS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_SEQUENCES = (list, tuple)
_HOLDERS = (Compiled, *_SEQUENCES)


def state_of(value: Any) -> Any:
    """Return what a compiled object has learned. The arrays are its own, not copies."""
    if not isinstance(value, Compiled):
        return [state_of(item) for item in value] if isinstance(value, _SEQUENCES) else value
    declared, fields = declaration_of(type(value)), fields_of(value)
    state = {name: state_of(fields[name]) for name in _saved_fields(value._numba_type_) if _is_in_use(value, name)}
    return {VERSION: [step.name for step in declared.steps], **state} if declared.steps else state


def restored(fresh: C, state: Any, given: object = None) -> C:
    """Return a new object with the settings of `fresh` and this state, or raise BadState.

    Steps change the state in place. `given` is passed to the outermost `__check__`.
    """
    draft = _laid_over(draft_of(fresh), state, _SAME_SHAPE)
    with np.errstate(all="ignore"):
        _check(draft, given)
    return assembled(draft)


@cache
def _saved_fields(struct: Any) -> dict[str, int]:
    """Return the freedom of shape of each field that a file holds, with those last that depend on the others."""
    declared, fields = declaration_of(struct.python_class), struct.field_dict
    _require_sound_names(struct)
    scratch = {*declared.scratch, *declared.growing_scratch}
    freedoms = {} if declared.is_complete else dict.fromkeys(fields.keys() - scratch, _ANY_SHAPE)
    for names, freedom in (
        (declared.learned, _SAME_SHAPE),
        (declared.growing, _GROWING),
        (declared.any_shape, _ANY_SHAPE),
    ):
        freedoms |= dict.fromkeys(names, freedom)
    always = {name: freedoms[name] for name in fields if name in freedoms and name not in declared.learned_if}
    return always | dict.fromkeys(declared.learned_if, _SAME_SHAPE)


def _require_sound_names(struct: Any) -> None:
    """A slip of the pen would lose a field, or skip a step, in silence."""
    steps = declaration_of(struct.python_class).steps
    if len({step.name for step in steps}) < len(steps):
        raise MoapyError(f"two steps of {struct.python_class.__name__} have one name: make the later a Converted")
    if own := getattr(struct.python_class, "__state__", None):
        named = f"{own.learned} {own.growing} {own.any_shape} {own.scratch} {own.growing_scratch}".split()
        for name in (*named, *own.learned_if):
            if name not in struct.field_dict:
                raise MoapyError(
                    f"the __state__ of {struct.python_class.__name__} names {name}, which is no field of it"
                )


def _is_in_use(instance: Compiled, name: str) -> bool:
    tests = declaration_of(type(instance)).learned_if
    return name not in tests or tests[name](instance)


def _laid_over(like: Any, stored: Any, freedom: int) -> Any:
    kind = type(like)
    if stored is FRESH:
        return like
    if kind is np.ndarray:
        return _array_like(like, stored, freedom)
    if isinstance(like, Compiled):
        return _object_like(like, stored)
    if isinstance(like, _SEQUENCES):
        return _sequence_like(like, stored, freedom)
    number = stored.item() if isinstance(stored, np.generic) else stored
    if type(number) is not kind and not (type(number) is int and kind is not bool):
        raise BadState("has another type")
    if kind is int and not -(2**63) <= number < 2**63:
        raise BadState("is too large")
    return kind(number)


def _object_like(like: Compiled, stored: Any) -> Compiled:
    declared, draft = declaration_of(type(like)), object.__new__(type(like))
    if type(stored) is not dict:
        raise BadState("does not fit its learner")
    if declared.steps or VERSION in stored:
        stored = _brought_up_to_date(stored, declared.steps)
    fields = vars(draft)
    fields.update(vars(like))
    for name, freedom in _saved_fields(like._numba_type_).items():
        if name in declared.learned_if and not declared.learned_if[name](draft):
            continue
        if name not in stored:
            raise BadState("is missing", name)
        try:
            fields[name] = _laid_over(fields[name], stored[name], freedom)
        except _MISFITS as error:
            raise _placed(error, name) from None
    for name, path in declared.growing_scratch.items():
        if path and (rows := len(attrgetter(path)(draft))) > len(fields[name]):
            fields[name] = np.zeros((rows, *fields[name].shape[1:]), fields[name].dtype)
    return draft


def _brought_up_to_date(stored: Stored, steps: Any) -> Stored:
    try:
        taken = set(stored.get(VERSION, ()))
        for step in steps:
            stored = stored if step.name in taken else step(stored)
        # A step may have moved the fields, and their version with them, into a part.
        unknown = set(stored.get(VERSION, ())) - {step.name for step in steps}
    except _MISFITS as error:
        raise BadState("is of no known version") from error
    if unknown:
        raise LaterState("has changed since this version")
    return stored


def _sequence_like(like: Any, stored: Any, freedom: int) -> Any:
    """An item beyond those of the fresh list has the settings of the first."""
    if not isinstance(stored, _SEQUENCES):
        raise BadState("has another type")
    if not _fits((len(like),), (len(stored),), freedom if type(like) is list else _SAME_SHAPE):
        raise BadState("has another length")
    items = []
    for index, item in enumerate(stored):
        try:
            items.append(_laid_over(like[index if index < len(like) else 0], item, freedom))
        except _MISFITS as error:
            raise _placed(error, str(index)) from None
    return items if type(like) is list else getattr(type(like), "_make", tuple)(items)


def _array_like(like: NDArray[Any], stored: Any, freedom: int) -> NDArray[Any]:
    if like.dtype.names:
        stored = _records_like(like, stored)
    if type(stored) is not np.ndarray or stored.dtype != like.dtype:
        raise BadState("has another type")
    if not _fits(like.shape, stored.shape, freedom):
        raise BadState("has another shape")
    return stored if like.flags.c_contiguous else np.asfortranarray(stored)


def _records_like(like: NDArray[Any], stored: Any) -> NDArray[Any]:
    """Match columns by name. A file leaves out the gaps between them."""
    if type(stored) is np.ndarray and _have_same_columns(stored.dtype, like.dtype):
        return stored.astype(like.dtype)
    columns = columns_of(stored)
    rows = max(column.shape[: like.ndim] for column in columns.values() if type(column) is np.ndarray)
    records = np.zeros(rows, like.dtype)
    for name in like.dtype.names or ():
        if name not in columns:
            raise BadState("is missing", name)
        if columns[name] is not FRESH:
            np.copyto(records[name], columns[name], "safe")
        elif len(like):
            records[name] = like[name][0]
    return records


@cache
def _have_same_columns(first: Any, second: Any) -> bool:
    return first.names == second.names and all(first[name] == second[name] for name in first.names)


def _fits(fresh: tuple[int, ...], stored: tuple[int, ...], freedom: int) -> bool:
    if fresh == stored or freedom == _SAME_SHAPE or len(fresh) != len(stored):
        return fresh == stored
    return freedom == _ANY_SHAPE or (stored[0] > fresh[0] and stored[1:] == fresh[1:])


def _check(holder: Any, given: object) -> None:
    parts: Iterable[tuple[object, Any]]
    if isinstance(holder, Compiled):
        declared, fields = declaration_of(type(holder)), vars(holder)
        if not declared.is_complete:  # there is no telling what it gives its parts
            return
        for check in declared.checks:
            try:
                result = check(holder, given)
            except _MISFITS as error:
                raise _placed(error) from None
            given = given if result is None else result
        parts = ((name, fields[name]) for name in _saved_fields(holder._numba_type_))
    else:
        parts = enumerate(holder)
    for name, part in parts:
        if isinstance(part, _HOLDERS) and (type(name) is int or _is_in_use(holder, str(name))):
            try:
                _check(part, given)
            except BadState as error:
                raise _placed(error, str(name)) from None


def _placed(error: Exception, *place: str) -> BadState:
    """Python's own errors count as refusals, so that a check can index with what it has not yet tested."""
    if not isinstance(error, BadState):
        error = BadState(f"does not hold together ({error})")
    error.place[:0] = place
    return error
