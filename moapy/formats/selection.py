"""Which of a file's columns is the target, and which are inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from moapy.core.errors import MoapyError, shorten
from moapy.core.header import Attribute, Header, numbered

LAST = -1
ColumnKey = int | str
"""A column's place, counted from 1, or its name."""


class Unfitting(MoapyError):
    """The columns are not those that were asked for. Whoever knows the file adds its name."""


@dataclass(frozen=True)
class Roles:
    """Columns are counted from 0 here."""

    inputs: tuple[int, ...]
    target: int | None
    """Only a model's later data may lack it."""
    left_out: dict[int, str]
    """Why each other column is."""
    trained_on: dict[int, Attribute] = field(default_factory=dict)
    """What a model has in the place of each."""
    by_position: bool = False


class Names:
    """The names of some columns, of which any may be empty. Letter case counts only where it tells two apart."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._exact = {name: index for index, name in enumerate(names) if name}
        self._loose: dict[str, int | None] = {}
        for name, index in self._exact.items():
            self._loose[name.casefold()] = None if name.casefold() in self._loose else index

    def find(self, name: str) -> int | None:
        return self._exact.get(name, self._loose.get(name.casefold()))

    def index(self, key: ColumnKey, option: str) -> int:
        """A number past the last column may be a name, such as a year."""
        if isinstance(key, int) and key <= len(self.names):
            return max(key - 1, 0)
        if (index := self.find(str(key))) is not None:
            return index
        if isinstance(key, int):
            raise Unfitting(f"{option} is {key}, but it has {len(self.names)} attributes")
        raise Unfitting(f"{option} names '{shorten(key)}', but it has no such column. {self.advice(key)}")

    def advice(self, name: str) -> str:
        if close := get_close_matches(name[:100], list(self._exact)[:10_000], n=1):
            return f"Did you mean '{shorten(close[0])}'?"
        return f"It has {shorten(', '.join(self._exact), 200)}."


@dataclass(frozen=True)
class Selection:
    """What the user has said, and the header of the model that the rows are for, if there is one."""

    target: ColumnKey = LAST
    ignored: tuple[ColumnKey, ...] = ()
    model: Header | None = None

    def roles(self, names: Names, *, made_up: bool = False) -> Roles:
        """The names are `made_up` if the data has none of its own."""
        left_out = {names.index(key, "-ignore"): "by -ignore" for key in self.ignored}
        target = None if self.target == LAST else names.index(self.target, "-c")
        if target in left_out:
            raise Unfitting(f"'{shorten(names.names[target])}' is both the target (-c) and left out (-ignore)")
        kept = [index for index in range(len(names.names)) if index not in left_out]
        if not kept:
            raise Unfitting("-ignore leaves no column")
        if self.model:
            return _roles_for_model(self.model, names, kept, target, left_out, made_up=made_up)
        if target is None:
            target = next((index for index in reversed(kept) if names.names[index]), kept[-1])
        return Roles(tuple(index for index in kept if index != target), target, left_out)


def _roles_for_model(
    model: Header, names: Names, kept: list[int], target: int | None, left_out: dict[int, str], *, made_up: bool
) -> Roles:
    wanted = tuple(attribute.name for attribute in model.inputs)
    found = [None if (index := names.find(name)) in left_out else index for name in wanted]
    by_position = None in found and (
        made_up or wanted == numbered("x", len(wanted))
    )  # an array's columns are x1, x2...
    if by_position:
        if target is None and len(kept) == len(wanted) + 1:
            target = kept[len(wanted) if model.target_position is None else model.target_position]
        inputs = tuple(index for index in kept if index != target)
        if len(inputs) != len(wanted):
            raise Unfitting(
                f"the model was trained on {len(wanted)} inputs, and there are {len(kept)} columns whose names do not "
                "tell which they are: leave out the others with -ignore"
            )
    elif None in found:
        absent = [name for name, index in zip(wanted, found, strict=True) if index is None]
        others = f", and {len(absent) - 1} more" * (len(absent) > 1)
        raise Unfitting(f"it lacks the model's input '{shorten(absent[0])}'{others}. {names.advice(absent[0])}")
    else:
        inputs = tuple(index for index in found if index is not None)
        if target is None and (named := names.find(model.target.name)) not in (*left_out, *inputs):
            target = named
        if target in inputs:
            raise Unfitting(f"the target '{shorten(names.names[target])}' is one of the model's inputs")
    trained_on = dict(zip(inputs, model.inputs, strict=True)) | ({} if target is None else {target: model.target})
    unused = {index: "not among the model's inputs" for index in kept if index not in trained_on}
    return Roles(inputs, target, left_out | unused, trained_on, by_position)
