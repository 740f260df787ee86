"""Which classes a classifier mistakes for which."""

import math

import numpy as np

from moapy.core.arrays import Floats, first_largest
from moapy.core.compiled import kernel
from moapy.core.header import Header

MOST_CLASSES = 200


def confusion_matrix(header: Header) -> Floats | None:
    """Return an empty matrix, unless there are no classes or too many to show."""
    return np.zeros((header.classes, header.classes)) if 0 < header.classes <= MOST_CLASSES else None


@kernel
def count_confusion(votes: Floats, targets: Floats, weights: Floats, matrix: Floats) -> None:
    """Add each labelled row's weight at `matrix[actual, predicted]`."""
    for row in range(len(votes)):
        if not math.isnan(targets[row]):
            matrix[int(targets[row]), first_largest(votes[row])] += weights[row]
