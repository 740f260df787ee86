"""A stream in the terms of the one that a model was trained on."""

import math

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.block import Block
from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Attribute, Header
from moapy.streams.stream import Source


class Conforming(Source):
    """The attributes must be the same. Labels may come in another order, and some may be absent."""

    def __init__(self, source: Source, header: Header) -> None:
        self._source, self.header = source, header
        found, wanted = ((*each.inputs, each.target) for each in (source.header, header))
        if len(found) != len(wanted):
            raise MoapyError(f"the model was trained on {len(wanted) - 1} inputs, and the stream has {len(found) - 1}")
        pairs = enumerate(zip(found, wanted, strict=True))
        self._indices = {position: _indices(own, known) for position, (own, known) in pairs if own != known}

    @property
    def expected_rows(self) -> int | None:
        return self._source.expected_rows

    def read(self, most: int) -> Block:
        block = self._source.read(most)
        if not self._indices:
            return block
        inputs, targets = block.inputs.copy(), block.targets.copy()
        for position, indices in self._indices.items():
            cells = inputs[:, position] if position < inputs.shape[1] else targets
            if len(indices) > 1:
                cells[:] = indices[np.nan_to_num(cells, nan=-1).astype(int)]
        return Block(inputs, targets, block.weights)

    def close(self) -> None:
        self._source.close()


def _indices(own: Attribute, known: Attribute) -> Floats:
    """Return the model's index of each of the stream's labels, and then NaN."""
    if (own.name, own.kind) != (known.name, known.kind):
        raise MoapyError(
            f"where the model has the {known.kind} attribute '{shorten(known.name)}', "
            f"the stream has the {own.kind} attribute '{shorten(own.name)}'"
        )
    for label in own.labels:
        if label not in known.label_indices:
            raise MoapyError(f"the model was trained with no label '{shorten(label)}' in '{shorten(own.name)}'")
    return np.array([*map(known.label_indices.get, own.labels), math.nan])
