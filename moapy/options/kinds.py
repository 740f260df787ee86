"""The kinds of option. Each is a descriptor on a component class, and turns text into a value and back."""

import math
import os
import re
from collections.abc import Sequence
from copy import copy
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast, overload

from moapy.core.errors import shorten
from moapy.options.errors import TaskError

if TYPE_CHECKING:
    from moapy.options.component import Component

T = TypeVar("T")
C = TypeVar("C", bound="Component")
JAVA_INT_MAX = 2**31 - 1
JAVA_FLOAT_MAX = 3.4028234663852886e38


class Option(Generic[T]):
    keyword: str
    """The name in Python. `name` and `letter` are MOA's."""
    in_panel = True
    canonical = True
    offered = True
    in_moa = True
    hint = "str"
    """The type that its keyword takes."""

    def __init__(self, name: str, letter: str, default: T, help: str) -> None:
        self.name, self.letter, self.default, self.help = name, letter, default, help

    def __set_name__(self, owner: type, keyword: str) -> None:
        self.keyword = keyword

    @overload
    def __get__(self, component: None, owner: type) -> Self: ...
    @overload
    def __get__(self, component: "Component", owner: type) -> T: ...
    def __get__(self, component: "Component | None", owner: type) -> Self | T:
        return self if component is None else component.values.get(self.keyword, self.default)

    def __set__(self, component: "Component", value: T) -> None:
        raise AttributeError(f"a component never changes: use replace({self.keyword}=...)")

    def hidden(self, *, canonical: bool = True) -> Self:
        """Keep the option out of the app's panels and, unless `canonical`, out of the canonical string."""
        self.in_panel, self.canonical = False, canonical
        return self

    def beyond_moa(self) -> Self:
        """Mark an option that MOA's component of the same name lacks."""
        self.in_moa, self.help = False, f"{self.help} MOA lacks this option."
        return self

    def fixed(self, value: T) -> Self:
        """Return this for a subclass that has no such option, and always this value."""
        option = copy(self)
        option.default, option.offered = value, False
        return option

    def without_effect(self) -> Self:
        """Return this option for a subclass in which MOA accepts it and does nothing with it."""
        option = copy(self)
        option.help = "Has no effect here, as in MOA."
        return option.hidden()

    @property
    def allowed(self) -> str:
        """Say which values the option takes."""
        raise NotImplementedError

    def explained(self) -> str:
        default = self.format(self.default)
        return f"{self.help} Takes {self.allowed}{f'; by default {default}' if default else ''}."

    def checked(self, value: Any) -> T:
        """Return the value, or the one that this text spells, if the option allows it."""
        raise NotImplementedError

    def format(self, value: T) -> str:
        return str(value)

    def refusal(self, value: object) -> TaskError:
        return TaskError(f"-{self.letter} ({self.name}) takes {self.allowed}, not '{shorten(str(value))}'")


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


class Int(Option[int]):
    hint = "int"

    def __init__(
        self, name: str, letter: str, default: int, help: str, low: int = -JAVA_INT_MAX - 1, high: int = JAVA_INT_MAX
    ) -> None:
        super().__init__(name, letter, default, help)
        self.low, self.high = low, high

    @property
    def allowed(self) -> str:
        if self.high == self.low:
            return f"only {self.low}"
        if self.high < JAVA_INT_MAX:
            return f"a whole number from {self.low} to {self.high}"
        return "a whole number" + f" of {self.low} or more" * (self.low >= -JAVA_INT_MAX)

    def checked(self, value: Any) -> int:
        number = _number(value)
        if abs(number) > JAVA_INT_MAX + (number < 0):
            raise TaskError(
                f"-{self.letter} ({self.name}) is {shorten(str(value))}, past MOA's limit of {JAVA_INT_MAX}"
            )
        if not (number.is_integer() and self.low <= number <= self.high):
            raise self.refusal(value)
        return int(number)


class Float(Option[float]):
    hint = "float"

    def __init__(
        self, name: str, letter: str, default: float, help: str, low: float = -math.inf, high: float = math.inf
    ) -> None:
        super().__init__(name, letter, default, help)
        self.low, self.high = low, high

    @property
    def allowed(self) -> str:
        if math.isinf(self.high):
            return "a number" if math.isinf(self.low) else f"a number of {self.low:g} or more"
        return f"a number from {self.low:g} to {self.high:g}"

    def checked(self, value: Any) -> float:
        number = _number(value)
        if not (math.isfinite(number) and self.low <= number <= self.high):
            raise self.refusal(value)
        return number


class Flag(Option[bool]):
    allowed, hint = "True or False", "bool"

    def __init__(self, name: str, letter: str, help: str) -> None:
        super().__init__(name, letter, False, help)

    def explained(self) -> str:
        return self.help

    def checked(self, value: Any) -> bool:
        if value not in (True, False):
            raise self.refusal(value)
        return bool(value)


class Choice(Option[str]):
    """One of a few labels, which may also be given by its position from 0."""

    def __init__(self, name: str, letter: str, default: str, labels: Sequence[str], help: str) -> None:
        super().__init__(name, letter, default, help)
        self.labels = tuple(labels)

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.labels)

    def checked(self, value: Any) -> str:
        for position, label in enumerate(self.labels):
            if " ".join(str(value).lower().split()) in (label.lower(), str(position)):
                return label
        raise self.refusal(value)


class Text(Option[str]):
    allowed = "text"

    def __init__(self, name: str, letter: str, help: str) -> None:
        super().__init__(name, letter, "", help)

    def checked(self, value: Any) -> str:
        if not isinstance(value, str):
            raise self.refusal(value)
        return value.strip()


class Column(Option[int | str]):
    """A column of a file, by its place or its name. A name with a comma stands in parentheses."""

    allowed, hint = "a column's name, or its number from 1", "int | str"

    def __init__(self, name: str, letter: str, default: int, help: str) -> None:
        """The default is also the lowest number that it takes."""
        super().__init__(name, letter, default, help)
        self.low = default

    def checked(self, value: Any) -> int | str:
        if isinstance(value, str):
            value = value.strip()
            if re.fullmatch(r"\(.*,.*\)|'.*'|\".*\"", value):
                return value[1:-1]
            if value and not re.fullmatch(r"[-+]?\d{1,9}", value):
                return value
        if not ((number := _number(value)).is_integer() and number >= self.low):
            raise self.refusal(value)
        return int(number)

    def format(self, value: int | str) -> str:
        return str(value) if isinstance(value, int) or "," not in value else f"({value})"


class File(Option[str]):
    """A path as the user wrote it, or nothing."""

    allowed, hint = "a path", "str | PathLike[str]"

    def __init__(self, name: str, letter: str, help: str, *, extension: str, output: bool) -> None:
        super().__init__(name, letter, "", help)
        self.extension, self.output = extension, output

    def checked(self, value: Any) -> str:
        if not isinstance(value, str | os.PathLike) or "\0" in str(value):
            raise self.refusal(value)
        return str(value).strip()


def path_of(value: str) -> Path:
    return Path(os.path.expanduser(value))  # noqa: PTH111 - Path.expanduser fails on a name such as ~draft.arff


class Held(Option[T]):
    """An object from Python, which no task string can spell."""

    def __init__(self, name: str) -> None:
        super().__init__(name, name[0], cast(T, None), "")

    def checked(self, value: Any) -> T:
        return value


class Part(Option[C]):
    """Another component, of the given role. `package` is where MOA looks for it, if not in the role's."""

    def __init__(self, name: str, letter: str, role: type[C], default: C, help: str, package: str = "") -> None:
        super().__init__(name, letter, default, help)
        self.role, self.package, self.hint = role, package or role.package, f"{role.__name__} | str"

    @property
    def allowed(self) -> str:
        return self.role.described_role()

    def checked(self, value: Any) -> C:
        if isinstance(value, str):
            return import_module("moapy.options.parser").parse_value(value, self)
        if isinstance(value, type) and issubclass(value, self.role):
            return value()
        if hasattr(type(value), "as_part"):
            value = value.as_part()
        if hasattr(value, "shape") or isinstance(value, tuple):
            raise TaskError(f"-{self.letter} ({self.name}) takes {self.allowed}; moapy.stream(X, y) makes one of data")
        if not isinstance(value, self.role):
            raise self.refusal(value)
        return value

    def starting_at(self, default: "Component", role: type["Component"] | None = None) -> "Part[Any]":
        """Return this option for a subclass, with another default and perhaps another role."""
        return Part(self.name, self.letter, role or self.role, default, self.help, self.package)

    def format(self, value: C) -> str:
        return value.canonical(self.package)


class ListOf(Option[tuple[T, ...]]):
    """Values of another kind, with commas between them. `item` gives the names and the help."""

    def __init__(self, item: Option[T], default: tuple[T, ...]) -> None:
        super().__init__(item.name, item.letter, default, item.help)
        self.item, self.hint = item, "Sequence[Any]"

    @property
    def allowed(self) -> str:
        return f"a list with commas, each item {self.item.allowed}"

    def checked(self, value: Any) -> tuple[T, ...]:
        if isinstance(value, str):
            return import_module("moapy.options.parser").parse_value(value, self)
        if not isinstance(value, list | tuple):
            raise self.refusal(value)
        return tuple(map(self.item.checked, value))

    def format(self, value: tuple[T, ...]) -> str:
        return ",".join(map(self.item.format, value))
