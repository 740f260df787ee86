from collections.abc import Iterator

import numpy as np

from moapy.core.header import Header
from moapy.learners.observers.label_counts import MOST_LABELS_UNPAGED, LabelCounts, PagedLabelCounts
from moapy.learners.wording import label_weights
from moapy.options.component import Component


class NominalObserver(Component, role="nominal observer", package="moa.classifiers.core.attributeclassobservers"):
    def build(self, header: Header) -> LabelCounts:
        raise NotImplementedError


class NominalAttributeClassObserver(NominalObserver, name="NominalAttributeClassObserver"):
    """Counts each label of a nominal input in each class."""

    def build(self, header: Header) -> LabelCounts:
        return (PagedLabelCounts if (header.label_counts() > MOST_LABELS_UNPAGED).any() else LabelCounts)(header)


def describe_counts(counts: LabelCounts, label: int, header: Header) -> Iterator[str]:
    """Show one class of slot 0."""
    for i, position in enumerate(counts.positions[: counts.count]):
        attribute = header.inputs[position]
        counts.read(i, label, weights := np.empty(len(attribute.labels)))
        yield f"{attribute.name}: {label_weights(attribute, weights)}"
