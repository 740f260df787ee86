"""The rows of a source under another header: its columns in another order, and its labels by their text."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.block import Block
from moapy.core.errors import shorten
from moapy.core.header import Attribute, Header
from moapy.formats.labels import TRUTH_VALUES, has_numbers_for_labels, label_indices
from moapy.formats.selection import Unfitting
from moapy.streams.stream import Source

_KINDS = {"numeric": "numeric", "nominal": "nominal", "date": "a date", "string": "text"}


class Rearranged(Source):
    def __init__(self, source: Source, header: Header, columns: Sequence[int | None]) -> None:
        """`columns` says where each input and then the target stand among the source's, if it has them."""
        self._source, self.header = source, header
        own, wanted = attributes_of(source.header), attributes_of(header)
        self._columns = np.array([len(own) if column is None else column for column in columns], np.int64)
        self._in_place = list(columns) == list(range(len(own)))
        pairs = {place: (own[column], wanted[place]) for place, column in enumerate(columns) if column is not None}
        self._from_labels = {
            place: np.append(_values_for(*pair), math.nan)
            for place, pair in pairs.items()
            if pair[0].kind == "nominal"
            and (pair[1].kind, pair[1].labels[: len(pair[0].labels)]) != ("nominal", pair[0].labels)
        }
        self._from_numbers = {place: pair[1] for place, pair in pairs.items() if _is_numbered(*pair)}

    @classmethod
    def into(cls, header: Header, source: Source) -> Self:
        """Change only the labels."""
        return cls(source, header, range(len(header.inputs) + 1))

    @property
    def expected_rows(self) -> int | None:
        return self._source.expected_rows

    def unknown_labels(self) -> dict[str, list[str]]:
        """Return, for each attribute, the source's labels that it lacks, which become missing values."""
        own, wanted = attributes_of(self._source.header), attributes_of(self.header)
        unknown = {
            wanted[place].name: [own[self._columns[place]].labels[i] for i in np.flatnonzero(np.isnan(values[:-1]))]
            for place, values in self._from_labels.items()
        }
        return {name: labels for name, labels in unknown.items() if labels}

    def read(self, most: int) -> Block:
        block = self._source.read(most)
        if self._in_place and not (self._from_labels or self._from_numbers):
            return block
        cells = np.column_stack([block.inputs, block.targets, np.full(len(block), math.nan)]).take(
            self._columns, axis=1
        )
        for place, values in self._from_labels.items():
            cells[:, place] = values[np.nan_to_num(cells[:, place], nan=-1).astype(int)]
        for place, attribute in self._from_numbers.items():
            numbers, which = np.unique(cells[:, place], return_inverse=True)
            cells[:, place] = label_indices(attribute, numbers.tolist())[which]
        return Block(cells[:, :-1].copy(), cells[:, -1].copy(), block.weights)

    def close(self) -> None:
        self._source.close()


def attributes_of(header: Header) -> tuple[Attribute, ...]:
    return (*header.inputs, header.target)


def _values_for(own: Attribute, wanted: Attribute) -> Floats:
    """Return what each of the labels becomes."""
    values = label_indices(wanted if wanted.kind == "nominal" else TRUTH_VALUES, own.labels)
    if wanted.kind != "nominal" and np.isnan(values).any():
        example = shorten(own.labels[int(np.isnan(values).argmax())])
        raise Unfitting(f"'{shorten(own.name)}' must be {_KINDS[wanted.kind]}, and it has labels such as '{example}'")
    return values


def _is_numbered(own: Attribute, wanted: Attribute) -> bool:
    """Say whether numbers stand where labels are wanted, as in a frame of class codes. Refuse any other mismatch."""
    if own.kind in ("nominal", wanted.kind):
        return False
    if own.kind == "numeric" and wanted.kind == "nominal" and has_numbers_for_labels(wanted):
        return True
    raise Unfitting(f"'{shorten(own.name)}' must be {_KINDS[wanted.kind]}, and it is {_KINDS[own.kind]}")
