"""A component: something that a task string can name, with its options."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, Self, TypeVar

from moapy.options.errors import TaskError, nearest
from moapy.options.kinds import File, Flag, Option

C = TypeVar("C", bound="Component")
DECLARED: dict[str, type["Component"]] = {}


class _Signature:
    """What `help()` and notebooks show for a class."""

    def __get__(self, component: object, owner: type["Component"]) -> inspect.Signature:
        by_keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Signature(
            [inspect.Parameter(o.keyword, by_keyword, default=o.default, annotation=o.hint) for o in owner.options]
        )


class Component:
    """The declaration and the settings of a learner, stream, evaluator, task or part. It never changes.

    A base class states a role, and the Java package that MOA keeps it in. A subclass states its name in that
    package, which registers it. Its docstring is its help, and its options are class attributes:

        class Classifier(Component, role="classifier", package="moa.classifiers"): ...

        class Perceptron(Classifier, name="functions.Perceptron"):
            learning_ratio = Float("learningRatio", "r", 1.0, "Size of each step.")
    """

    role: ClassVar[str] = "component"
    package: ClassVar[str] = "moa"
    moa_name: ClassVar[str] = ""
    options: ClassVar[tuple[Option[Any], ...]] = ()
    reference: ClassVar[str] = ""
    prefix: ClassVar[str] = ""
    """If there is one, the component is also spelled as this and its first option's value, with nothing between."""

    __signature__ = _Signature()

    def __init_subclass__(cls, name: str = "", role: str = "", package: str = "") -> None:
        cls.role, cls.package = role or cls.role, package or cls.package
        if name:
            cls.moa_name = name if name.startswith("moa.") else f"{cls.package}.{name}"
            DECLARED[cls.moa_name] = cls
        cls._states_role = bool(role)  # type: ignore[attr-defined]
        # The options that a whole role shares come last.
        bases = list(reversed(cls.__mro__))
        bases.sort(key=lambda base: vars(base).get("_states_role", False))
        keywords = dict.fromkeys(
            key for base in bases for key, value in vars(base).items() if isinstance(value, Option)
        )
        cls.options = tuple(getattr(cls, keyword) for keyword in keywords if getattr(cls, keyword).offered)

    def __init__(self, **values: Any) -> None:
        by_keyword = {option.keyword: option for option in self.options}
        for keyword in values.keys() - by_keyword.keys():
            known = {word: option.keyword for option in self.options for word in (option.name, option.keyword)}
            guess = known.get(nearest(keyword, known) or "")
            raise TaskError(
                f"{type(self).__name__} has no option {keyword}" + (f". Did you mean {guess}?" * bool(guess))
            )
        self.values: Mapping[str, Any] = {
            keyword: option.checked(values[keyword]) if keyword in values else option.default
            for keyword, option in by_keyword.items()
        }

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.values, **changes})

    def with_value(self, path: Sequence[str], value: Any) -> Self:
        """Return a copy in which the option at this path of keywords, through nested parts, has the value."""
        keyword, *rest = path
        return self.replace(**{keyword: self.values[keyword].with_value(rest, value) if rest else value})

    def with_parts(self, change: Callable[["Component"], "Component"]) -> Self:
        """Return a copy in which each component inside, at any depth, is the one that `change` gives for it."""

        def changed(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return change(value.with_parts(change)) if isinstance(value, Component) else value

        return type(self)(**{keyword: changed(value) for keyword, value in self.values.items()})

    def with_files(self, change: Callable[[File, str], str]) -> Self:
        """Return a copy in which each file that is named, at any depth, is the one that `change` gives for it."""

        def changed(part: C) -> C:
            named = (o for o in part.options if isinstance(o, File) and part.values[o.keyword])
            return part.replace(**{option.keyword: change(option, part.values[option.keyword]) for option in named})

        return changed(self.with_parts(changed))

    def changed_options(self) -> list[Option[Any]]:
        return [option for option in self.options if option.canonical and self.values[option.keyword] != option.default]

    def walk(self) -> Iterator["Component"]:
        """Yield this component and all those inside it."""
        yield self
        for value in self.values.values():
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Component):
                    yield from item.walk()

    def canonical(self, package: str = "") -> str:
        """Return the one spelling of this component, named within the package or its own. MOA accepts it too."""
        if self.prefix and self.changed_options():
            return self.prefix + self.values[self.options[0].keyword]
        words = [self.short_name(package)]
        for option in self.changed_options():
            words.append(f"-{option.letter}")
            if not isinstance(option, Flag):
                words.append(as_one_word(option.format(self.values[option.keyword])))
        return " ".join(words)

    @classmethod
    def short_name(cls, package: str = "") -> str:
        return cls.moa_name.removeprefix(f"{package or cls.package}.").removeprefix("moa.tasks.")

    @classmethod
    def python_name(cls) -> str:
        return cls.__name__

    @classmethod
    def described_role(cls) -> str:
        return f"{'an' if cls.role[0] in 'aeiou' else 'a'} {cls.role}"

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def summary(cls) -> str:
        return cls.description().partition("\n")[0]

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return self.canonical()

    def __repr__(self) -> str:
        arguments = (f"{option.keyword}={self.values[option.keyword]!r}" for option in self.changed_options())
        return f"{self.python_name()}({', '.join(arguments)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and str(other) == str(self)

    def __hash__(self) -> int:
        return hash(str(self))


def as_one_word(text: str) -> str:
    if re.fullmatch(r"[^\s()'\"<>|&;#\\‐‑–—−-][^\s()]*|-[\d.][^\s()]*", text):
        return text
    depths = list(accumulate(((c == "(") - (c == ")") for c in text), initial=0))
    if min(depths) == depths[-1] == 0:
        return f"({text})"
    return f"'{text}'" if '"' in text else f'"{text}"'
