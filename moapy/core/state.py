"""How a compiled class declares what it has learned, which is all of it that a file holds.

    class Chunk(Compiled):
        __state__ = State(learned="count", growing="targets", scratch="votes", steps=[Renamed("rows", "count")])

        def __check__(self, columns: Columns) -> None:
            require(count=0 <= self.count <= len(self.targets))

Loading lays the learned fields over a freshly built object, which supplies the settings and the scratch, and tests
their types and shapes. `__check__` then refuses whatever else would take compiled code outside an array or into an
endless loop. It is plain Python, like `__init__`, and changes nothing. Its argument is what the owner of the object
passes down, and a result other than None is passed to the object's own parts in place of that.

A class speaks only of the fields that it adds: the declarations and checks of its bases hold too.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from moapy.core.state_steps import Step


@dataclass(frozen=True, kw_only=True)
class State:
    """Each text lists names of fields. A field that is in none is a setting, which only `build` sets."""

    learned: str = ""
    """Numbers, parts, and arrays and lists that keep their shape. What depends on the task's seed is learned too."""
    growing: str = ""
    """Learned arrays and lists that get more rows, and never have fewer than at first."""
    any_shape: str = ""
    """Learned arrays and lists whose shape is left to `__check__`."""
    learned_if: Mapping[str, Callable[[Any], bool]] = field(default_factory=dict)
    """Parts that are in use only while the object's other learned fields pass a test."""
    scratch: str = ""
    """What is always written before it is read."""
    growing_scratch: str = ""
    """Scratch that gets more rows. It does not count in `bytes_held`, which a loaded object could not match."""
    as_long_as: str = ""
    """The learned array or list whose length the growing scratch must have, unless that makes its own room."""
    steps: Sequence[Step] = ()
    """Each change to the learned fields, oldest first. Their names are the version that a file records."""


class Declaration(NamedTuple):
    """The states of a class and its bases, taken together."""

    learned: frozenset[str]
    growing: frozenset[str]
    any_shape: frozenset[str]
    learned_if: Mapping[str, Callable[[Any], bool]]
    scratch: frozenset[str]
    growing_scratch: Mapping[str, str]
    steps: tuple[Step, ...]
    checks: tuple[Callable[[Any, Any], Any], ...]
    is_complete: bool
    """False if a class has an `__init__` and no `__state__`. Then all its fields are saved, and none is checked."""


@cache
def declaration_of(compiled_class: type) -> Declaration:
    classes = [vars(base) for base in reversed(compiled_class.__mro__[:-1])]
    states: list[State] = [own["__state__"] for own in classes if "__state__" in own]

    def names(kind: str) -> frozenset[str]:
        return frozenset(name for state in states for name in getattr(state, kind).split())

    return Declaration(
        names("learned"),
        names("growing"),
        names("any_shape"),
        {name: test for state in states for name, test in state.learned_if.items()},
        names("scratch"),
        {name: state.as_long_as for state in states for name in state.growing_scratch.split()},
        tuple(step for state in states for step in state.steps),
        tuple(own["__check__"] for own in classes if "__check__" in own),
        all("__state__" in own for own in classes if "__init__" in own),
    )


class BadState(ValueError):
    """Stored state that its class cannot have had. `place` leads from the outermost object to the field."""

    def __init__(self, cause: str, *place: str) -> None:
        super().__init__(cause, *place)
        self.cause, self.place = cause, list(place)

    def __str__(self) -> str:
        return f"{'.'.join(self.place) or 'its state'} {self.cause}"


class LaterState(BadState):
    """State that has been through a step that its class does not know."""


def require(**fields: object) -> None:
    """Refuse the state, naming the first of these fields whose condition is false."""
    for name, holds in fields.items():
        if not holds:
            raise BadState("has a value that it cannot have", name)


def are_within(values: NDArray[Any], end: ArrayLike, start: int = 0) -> bool:
    """Say whether all are whole numbers from `start` up to, but not including, `end`."""
    inside = (start <= values) & (values < end)
    return bool((inside & (values == np.floor(values)) if values.dtype.kind == "f" else inside).all())


def are_distinct(indices: NDArray[Any], end: int) -> bool:
    """Say whether all are below `end`, and none is negative or repeated.

    Given a structure's heads and all its links, that shows that no walk from a head meets another, or goes round.
    """
    return are_within(indices, end) and not (np.bincount(indices) > 1).any()
