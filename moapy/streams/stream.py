"""What every stream is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import closing
from typing import ClassVar, Literal, Self

from moapy.core.block import Block, rows_in_a_block
from moapy.core.header import Header
from moapy.options.component import Component

Drift = tuple[int, int]
"""The row at its centre, counted from 1, and its width in rows."""


class Source(ABC):
    """An open stream."""

    header: Header

    @property
    def expected_rows(self) -> int | None:
        """About how many rows there are in all, if the stream ends and can tell."""
        return None

    @abstractmethod
    def read(self, most: int) -> Block:
        """Return the next rows: up to `most`, and none only at the end."""

    def close(self) -> None:  # noqa: B027 - most sources hold nothing
        pass


class Stream(Component, role="stream", package="moa.streams"):
    labels_are: ClassVar[Literal["made up", "declared", "found"]] = "made up"
    """A generator makes up its names, an ARFF file declares them in an order, and a table's are found in its cells."""

    def open(self, *, strings: bool = False) -> Source:
        """Start from the first row. String attributes, which no learner uses, are left out unless asked for."""
        raise NotImplementedError

    def for_numbers(self) -> Self:
        """Return this stream for a regressor. It matters where a file does not say what kind its target is."""
        return self._with_streams(lambda part: part.for_numbers())

    def for_classes(self) -> Self:
        """Return this stream for a classifier."""
        return self._with_streams(lambda part: part.for_classes())

    def for_model(self, header: Header) -> "Stream":
        """Return this stream with its files read as those were that a model with this header was trained on."""
        return self._with_streams(lambda part: part.for_model(header))

    def _with_streams(self, change: Callable[["Stream"], "Stream"]) -> Self:
        parts = {keyword: change(part) for keyword, part in self.values.items() if isinstance(part, Stream)}
        return self.replace(**parts) if parts else self

    def is_endless(self) -> bool:
        return False

    def true_drifts(self, rows: int) -> list[Drift]:
        """Return, in order, the drifts that the options put within the first `rows` rows. No data is read."""
        return []

    def count_rows(self, most: int | None) -> int | None:
        """Return the number of rows, or `most` if that is less, or None if there is no end to them."""
        if self.is_endless():
            return most
        count = 0
        with closing(self.open()) as source:
            step = rows_in_a_block(len(source.header.inputs))
            while rows := len(source.read(step if most is None else min(step, most - count))):
                count += rows
        return count
