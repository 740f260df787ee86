"""What the readers of all formats give."""

from typing import NamedTuple, Protocol

from moapy.core.arrays import Floats
from moapy.core.header import Attribute


class Rows(NamedTuple):
    values: Floats
    weights: Floats
    texts: list[str]
    """What the string cells index."""


class Reader(Protocol):
    relation: str
    attributes: tuple[Attribute, ...]

    @property
    def expected_rows(self) -> int | None: ...

    def read(self, most: int) -> Rows:
        """Return up to `most` rows, and none only at the end."""
        ...

    def close(self) -> None: ...
