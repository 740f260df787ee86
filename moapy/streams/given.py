"""A stream of the user's own arrays or data frame."""

from typing import Any, Self

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.block import Block
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Header
from moapy.formats.frames import attribute_for, columns_of, input_attributes, input_rows, is_frame, values_of
from moapy.options.kinds import Flag, Option
from moapy.streams.memory import MemorySource
from moapy.streams.stream import Source, Stream


class _Rows:
    """The targets are read when the task says whether they are classes or numbers."""

    def __init__(self, inputs: Any, targets: Any, name: str, weights: Any) -> None:
        self.attributes = input_attributes(inputs)
        self.inputs, self.targets, self.name = input_rows(inputs, self.attributes), targets, name
        self.weights = row_weights(weights, len(self.inputs))
        if len(targets) != len(self.inputs):
            raise MoapyError(f"there are {len(self.inputs):,} rows and {len(targets):,} targets")


class _Held(Option[Any]):
    allowed = "rows"

    def checked(self, value: Any) -> Any:
        return value


class GivenStream(Stream):
    rows = _Held("rows", "d", None, "The data.")
    numeric_target = Flag("numericTarget", "n", "Take whole numbers as numbers, not as classes.")

    def for_numbers(self) -> Self:
        return self.replace(numeric_target=True)

    def open(self, *, strings: bool = False) -> Source:
        rows: _Rows = self.rows
        target = attribute_for(rows.name, rows.targets)
        if target.kind == "numeric" and not (self.numeric_target or (values_of(rows.targets, target) % 1 > 0).any()):
            target = attribute_for(rows.name, rows.targets, labelled=True)
        block = Block(rows.inputs, values_of(rows.targets, target), rows.weights)
        return MemorySource(Header("data", rows.attributes, target), [block])

    def canonical(self, package: str = "") -> str:
        return f"<{len(self.rows.inputs):,} rows at {id(self.rows):#x}{', numeric' * self.numeric_target}>"

    def __repr__(self) -> str:
        return str(self)


def stream(X: Any, y: Any = None, *, weights: Any = None) -> Stream:
    """Return a stream of the rows of an array or a data frame.

    `y` is the targets, or the name of the frame's column that has them: by default its last. Text and categories are
    nominal. For a classifier, so are targets that are all whole numbers.
    """
    name = getattr(y, "name", None) or "y"
    if y is None or isinstance(y, str):
        if not is_frame(X) or not (X := columns_of(X)):
            raise MoapyError("give the targets as well: stream(X, y)")
        if (name := y or list(X)[-1]) not in X:
            raise MoapyError(f"the data has no column '{shorten(name)}'")
        y = X.pop(name)
    return GivenStream(rows=_Rows(X, y, str(name), weights))


def row_weights(weights: Any, rows: int) -> Floats:
    if weights is None:
        return np.ones(rows)
    given = np.array(weights, np.float64, ndmin=1)
    if given.shape != (rows,) or not (np.isfinite(given) & (given >= 0)).all():
        raise MoapyError(f"the weights must be {rows:,} finite numbers of 0 or more")
    return given
