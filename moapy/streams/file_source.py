"""An open file as a source of rows, and the account of what was read from it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from moapy.core.block import Block
from moapy.core.errors import shorten
from moapy.core.header import Attribute, Header
from moapy.core.telling import counted, quoted_list
from moapy.formats.rows import Reader
from moapy.formats.selection import Roles
from moapy.streams.stream import Source

_MOST_REMARKS = 8


class OpenFile(NamedTuple):
    reader: Reader
    roles: Roles
    remarks: Sequence[str] = ()
    """What was worked out, and that a user would not take for granted."""
    others: Sequence[tuple[str, str]] = ()
    """The columns that the reader does not give at all, and why."""
    rows: int | None = None
    """If they were counted."""

    def inputs(self, *, strings: bool) -> list[int]:
        attributes, trained_on = self.reader.attributes, self.roles.trained_on
        return [i for i in self.roles.inputs if strings or attributes[i].kind != "string" or i in trained_on]

    def what_was_read(self, *, strings: bool = False) -> str:
        attributes, target = self.reader.attributes, self.roles.target
        facts = [counted(self.rows, "row")] if self.rows is not None else []
        facts += [counted(len(self.inputs(strings=strings)), "input")]
        facts += ["no target" if target is None else f"target {_described(attributes[target])}"]
        remarks = ["columns taken in the model's order"] * self.roles.by_position + list(self.remarks)
        more = [f"and {len(remarks) - _MOST_REMARKS} more such"] * (len(remarks) > _MOST_REMARKS)
        return "; ".join([", ".join(facts), *remarks[:_MOST_REMARKS], *more])

    def what_was_left_out(self, *, strings: bool = False) -> str:
        kept = set(self.inputs(strings=strings))
        reasons = [
            (self.reader.attributes[i].name, why) for i, why in sorted(self.roles.left_out.items()) if i not in kept
        ]
        by_reason: dict[str, list[str]] = {}
        for name, why in (*reasons, *self.others):
            by_reason.setdefault(why, []).append(name)
        return "; ".join(f"{quoted_list(names)} ({why})" for why, names in by_reason.items())


def _described(target: Attribute) -> str:
    kind = {"nominal": counted(len(target.labels), "class", "classes"), "string": "text"}.get(target.kind, target.kind)
    return f"'{shorten(target.name)}' ({kind})"


class FileSource(Source):
    def __init__(self, file: OpenFile, *, strings: bool, absent_target: Attribute) -> None:
        self._reader, self._target = file.reader, file.roles.target
        attributes, inputs = file.reader.attributes, file.inputs(strings=strings)
        self._inputs = np.array(inputs, np.int64)
        self._inputs_first = inputs == list(range(len(inputs)))  # then a copy is several times faster than picking
        target = absent_target if self._target is None else attributes[self._target]
        before_target = None if self._target is None else sum(index < self._target for index in inputs)
        self.header = Header(file.reader.relation, tuple(attributes[i] for i in inputs), target, before_target)

    @property
    def expected_rows(self) -> int | None:
        return self._reader.expected_rows

    def read(self, most: int) -> Block:
        values, weights, texts = self._reader.read(most)
        inputs = values[:, : len(self._inputs)].copy() if self._inputs_first else values.take(self._inputs, axis=1)
        targets = np.full(len(values), math.nan) if self._target is None else values[:, self._target].copy()
        return Block(inputs, targets, weights, texts)

    def close(self) -> None:
        self._reader.close()
