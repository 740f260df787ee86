"""A whole ARFF file in memory."""

import os
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from moapy.core.arrays import Floats
from moapy.core.header import Attribute
from moapy.formats.arff.reader import ArffReader
from moapy.formats.rows import Rows


@dataclass(frozen=True, eq=False)
class Table:
    """`values` has a row for each row of the file and a column for each attribute. Missing is NaN."""

    name: str
    attributes: tuple[Attribute, ...]
    values: Floats
    weights: Floats


def read_arff(path: str | os.PathLike[str]) -> Table:
    """Read an ARFF file, plain or gzipped. A broken one raises `DataError` with its line and cause."""
    with closing(ArffReader(Path(path))) as reader:
        strings: dict[int, dict[str, int]] = {i: {} for i, a in enumerate(reader.attributes) if a.kind == "string"}
        blocks: list[Rows] = []
        while not blocks or len(blocks[-1].values):
            blocks.append(block := reader.read(reader.block_rows))
            for column, labels in strings.items():
                present = ~np.isnan(block.values[:, column])
                texts = (block.texts[int(cell)] for cell in block.values[present, column])
                block.values[present, column] = [labels.setdefault(text, len(labels)) for text in texts]
    attributes = (replace(a, labels=tuple(strings[i])) if i in strings else a for i, a in enumerate(reader.attributes))
    values, weights = np.concatenate([b.values for b in blocks]), np.concatenate([b.weights for b in blocks])
    return Table(reader.relation, tuple(attributes), values, weights)
