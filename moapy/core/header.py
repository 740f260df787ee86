"""What the rows of a stream mean."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from moapy.core.arrays import Ints

Kind = Literal["numeric", "nominal", "string", "date"]
NUMERIC: tuple[Kind, ...] = ("numeric", "date")
MAX_ATTRIBUTES = 1_000_000
MAX_LABELS = 1_000_000
NO_LABELS = -1


@dataclass(frozen=True)
class Attribute:
    """A column. A nominal or string cell is its index in `labels`; a date is milliseconds since 1970 UTC."""

    name: str
    kind: Kind = "numeric"
    labels: tuple[str, ...] = ()
    date_pattern: str = ""
    label_type: str = field(default="str", compare=False)
    """What the labels were before they became text, so that Python gets them back: str, int, float or bool."""

    @cached_property
    def label_indices(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self.labels)}


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def class_attribute(count: int) -> Attribute:
    return Attribute("class", "nominal", numbered("class", count))


@dataclass(frozen=True)
class Header:
    name: str
    inputs: tuple[Attribute, ...]
    target: Attribute
    target_position: int | None = None
    """How many inputs stand before the target in a file, if not all."""

    @property
    def classes(self) -> int:
        return len(self.target.labels)

    @property
    def vote_count(self) -> int:
        """The length of a prediction: a vote for each class, or one number."""
        return self.classes or 1

    def label_counts(self) -> Ints:
        """Return the number of labels of each input, which is NO_LABELS for one that is not nominal."""
        return np.array([len(a.labels) if a.kind == "nominal" else NO_LABELS for a in self.inputs], np.int64)

    def positions(self, *kinds: Kind) -> Ints:
        """Return where the inputs of these kinds stand."""
        return np.array([i for i, attribute in enumerate(self.inputs) if attribute.kind in kinds], np.int64)
