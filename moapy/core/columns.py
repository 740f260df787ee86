"""What the checks of a loaded model know about its rows."""

from typing import NamedTuple

from moapy.core.arrays import Bools, Floats, Ints
from moapy.core.header import NO_LABELS
from moapy.core.state import are_within


class Columns(NamedTuple):
    """The inputs as one model sees them, which inside a wrapper may not be as the header has them."""

    label_counts: Ints
    classes: int

    @property
    def inputs(self) -> int:
        return len(self.label_counts)

    @property
    def is_nominal(self) -> Bools:
        return self.label_counts != NO_LABELS

    def only(self, positions: Ints) -> "Columns":
        return self._replace(label_counts=self.label_counts[positions])

    def have_labels(self, positions: Ints, values: Floats) -> bool:
        """Say whether these are inputs, and whether the value for each that is nominal is one of its labels."""
        if not are_within(positions, self.inputs):
            return False
        nominal = self.is_nominal[positions]
        return are_within(values[nominal], self.label_counts[positions[nominal]])
