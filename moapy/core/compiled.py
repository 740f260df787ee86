"""Plain annotated functions and classes that run as machine code.

Declaring them costs nothing: Numba is imported at the first call, which compiles what it reaches or loads it from
the cache. Compiled code holds its arrays and objects without counting references, so a row slice or a nested
model is free. That takes two rules:

- Only a function marked `@allocates` may create an array, return one or assign one to a field. The compiler
  checks this.
- After calling such a function, read the field again: a local variable may still point at the array it replaced.

A model's arrays start as zeros, never as `np.empty`: saving it would write out whatever the memory last held.
No array or object may be held by two fields of one model, since a copy of the model would have two of it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from importlib import import_module
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Kernel:
    """A compiled function or method, callable from Python and from other compiled code."""

    def __init__(self, function: Callable[..., Any], *, inlined: bool = True, counts_references: bool = False) -> None:
        update_wrapper(self, function)
        with suppress(NameError):  # from Python 3.14 they are not copied, and may name what is not defined yet
            self.__annotations__ = function.__annotations__
        self.function, self.inlined, self.counts_references = function, inlined, counts_references

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else MethodType(self._entry, instance)

    @cached_property
    def _entry(self) -> Callable[..., Any]:
        return import_module("moapy.core.jit.entries").entry_to(self)

    @cached_property
    def _numba_type_(self) -> Any:
        return import_module("moapy.core.jit.calls").function_type(self)


class Primitive(Kernel):
    """An operation that Python cannot spell. `moapy.core.jit` emits its code, under the same name."""

    @cached_property
    def _numba_type_(self) -> Any:
        return import_module("moapy.core.jit.primitives").function_type(self.function.__name__)


def kernel(function: F) -> F:
    """Compile a function. Its callers inline it."""
    return cast(F, Kernel(function))


def outlined(function: F) -> F:
    """Compile a function or method that is large or seldom called, and keep it out of its callers' code."""
    return cast(F, Kernel(function, inlined=False))


def allocates(function: F) -> F:
    """Compile a function or method that creates arrays or replaces those in fields."""
    return cast(F, Kernel(function, inlined=False, counts_references=True))


def primitive(stub: F) -> F:
    return cast(F, Primitive(stub))


@primitive
def bytes_held(instance: "Compiled | list[Any]") -> int:
    """Return the size of the object with all its arrays and parts, but for scratch that grows."""
    raise NotImplementedError


@primitive
def clone(original: T) -> T:
    """Return a copy of an object, array or list that shares nothing with it. The caller must be `@allocates`."""
    raise NotImplementedError


@primitive
def clear_period_counts(instance: "Compiled") -> None:
    """Zero the fields that a class names in `period_counts`, in this object and all its parts."""
    raise NotImplementedError


@primitive
def exchange(first: T, second: T) -> None:
    """Swap all the fields of two compiled objects of one kind. Read their fields again afterwards."""
    raise NotImplementedError


@allocates
def restore(instance: T, original: T) -> None:
    """Make a compiled object a copy of another of its kind, and free what it held. Any function may call this."""
    exchange(instance, clone(original))


@primitive
def broadcast(instance: "Compiled", method: str, argument: Any) -> None:
    """Call the method of this name on the object or, if it has none, on its parts in the same way."""
    raise NotImplementedError


def for_arguments_like(method: Any, *samples: Any) -> Callable[..., Any]:
    """Return a method that does not look at the types of its arguments, which halves the cost of a call.

    The caller must see to it that they are those of the samples.
    """
    entries = import_module("moapy.core.jit.entries")
    return MethodType(entries.machine_code(method.__func__, method.__self__, *samples), method.__self__)


class _FreezeAfterInit(type):
    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        draft = super().__call__(*arguments, **keywords)
        return import_module("moapy.core.jit.structs").freeze(cls, vars(draft))


class Compiled(metaclass=_FreezeAfterInit):
    """A class whose methods are compiled.

    `__init__` is ordinary Python. The attributes that it sets become the fields: numbers, arrays, other compiled
    objects, or lists of those. Their types are taken from the values (write `0.0` for a float), so a class that
    holds another is compiled once for each kind that it is given. Python can read the fields, but only methods
    can assign them. `__state__` says which of them a file holds: see `moapy.core.state`.
    """

    _numba_type_: ClassVar[Any]
    period_counts: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if isinstance(member, FunctionType) and not name.startswith("__"):
                setattr(cls, name, Kernel(member))

    @classmethod
    def _numba_box_(cls, struct_type: Any, meminfo: Any) -> Self:
        instance: Self = object.__new__(struct_type.python_class)
        vars(instance).update(_numba_type_=struct_type, _meminfo=meminfo)
        return instance

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if "_meminfo" in vars(self) and name in self._numba_type_.field_dict:
                return import_module("moapy.core.jit.structs").fields_of(self)[name]
            raise AttributeError(f"{type(self).__name__} has no field {name}")

        def __setattr__(self, name: str, value: Any) -> None:
            if "_meminfo" in vars(self):
                raise AttributeError(f"only a method of {type(self).__name__} can assign {name}")
            vars(self)[name] = value
