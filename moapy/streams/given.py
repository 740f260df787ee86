"""A stream of the user's own arrays or data frame."""

import copy
from typing import Any, Self

from moapy.core.block import Block
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Header
from moapy.formats.frames.cells import attribute_for, values_of
from moapy.formats.frames.rows import columns_of, input_attributes, input_rows, row_weights, target_column
from moapy.options.kinds import Flag, Held
from moapy.streams.memory import MemorySource
from moapy.streams.stream import Source, Stream


class _Rows:
    """A copy of the data. The targets are read when the task says whether they are classes or numbers."""

    def __init__(self, inputs: Any, name: str, targets: Any, weights: Any) -> None:
        self.attributes = input_attributes(inputs)
        self.inputs, self.name, self.targets = input_rows(inputs, self.attributes), name, copy.deepcopy(targets)
        self.weights = row_weights(weights, len(self.inputs))
        if len(targets) != len(self.inputs):
            raise MoapyError(f"there are {len(self.inputs):,} rows and {len(targets):,} targets")


class GivenStream(Stream):
    labels_are = "found"

    rows = Held[_Rows]("rows")
    numeric_target = Flag("numericTarget", "n", "Take whole numbers as numbers, not as classes.")

    def for_numbers(self) -> Self:
        return self.replace(numeric_target=True)

    def for_model(self, header: Header) -> Self:
        return self.replace(numeric_target=not header.classes)

    def open(self, *, strings: bool = False) -> Source:
        rows = self.rows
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
    if y is not None and not isinstance(y, str | int):
        return GivenStream(rows=_Rows(X, *target_column(y), weights))
    if not (columns := columns_of(X)):
        raise MoapyError("give the targets as well: stream(X, y)")
    if (name := list(columns)[-1] if y is None else str(y)) not in columns:
        raise MoapyError(f"the data has no column '{shorten(name)}'")
    targets = columns.pop(name)
    return GivenStream(rows=_Rows(columns, name, targets, weights))
