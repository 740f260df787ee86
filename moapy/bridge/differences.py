"""What moapy does otherwise than MOA, on purpose. The list is `differences.toml`, of which the manual has a page."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from moapy.options.component import Component
from moapy.streams.stream import Stream


@dataclass(frozen=True)
class Difference:
    subject: str
    moa: str
    moapy: str
    moves: Sequence[str] = ()
    """The classes of component whose curves it can move."""
    on_own_data: bool = False
    """Whether that takes what no generator gives, such as weights or missing values."""

    def may_explain(self, task: Component) -> bool:
        parts = list(task.walk())
        has_own_data = any(isinstance(part, Stream) and part.labels_are != "made up" for part in parts)
        kinds = {kind.__name__ for part in parts for kind in type(part).__mro__}
        return not kinds.isdisjoint(self.moves) and (has_own_data or not self.on_own_data)


def differences() -> list[Difference]:
    listed = tomllib.loads(files("moapy.bridge").joinpath("differences.toml").read_text(encoding="utf-8"))
    return [Difference(subject, **entry) for subject, entries in listed.items() for entry in entries]
