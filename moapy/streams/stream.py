"""What every stream is."""

from abc import ABC, abstractmethod
from contextlib import closing
from typing import Self

from moapy.core.block import Block, rows_in_a_block
from moapy.core.header import Header
from moapy.options.component import Component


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
    def open(self, *, strings: bool = False) -> Source:
        """Start from the first row. String attributes, which no learner uses, are left out unless asked for."""
        raise NotImplementedError

    def for_numbers(self) -> Self:
        """Return this stream for a regressor. It matters where a file does not say what kind its target is."""
        return self

    def count_rows(self, most: int | None) -> int | None:
        """Return the number of rows, or `most` if that is less, or None if there is no end to them."""
        count = 0
        with closing(self.open()) as source:
            step = rows_in_a_block(len(source.header.inputs))
            while rows := len(source.read(step if most is None else min(step, most - count))):
                count += rows
        return count
