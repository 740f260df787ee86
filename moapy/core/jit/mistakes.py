"""Saying in one line why a function does not compile. Numba says it in hundreds, once for each level of calls."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import errors, ir, types

from moapy.core.compiled import Kernel
from moapy.core.errors import DataError

NEEDS_ALLOCATES = "a function that makes, stores or takes a new array must be marked @allocates"
_PREAMBLE = re.compile(r"\x1b\[\d*m|Failed in \w+ mode pipeline \(step: [^)]*\)")


class CompileError(DataError):
    """Its `__cause__` has all that Numba said."""


@contextmanager
def explaining(kernel: Kernel, argument_types: tuple[Any, ...]) -> Iterator[None]:
    code = kernel.function.__code__
    if code.co_argcount != len(argument_types):
        raise _error(kernel, f"it has {code.co_argcount} parameters, and is given {len(argument_types)}")
    try:
        yield
    except errors.NumbaError as error:
        text = _PREAMBLE.sub("", str(error)).strip()
        lines = re.findall(rf"{re.escape(code.co_filename)}(?:\", line | \()(\d+)", text)
        cause = " ".join(re.split(r"\n\s*(?:There are \d|During:|File \")", text)[0].split())
        cause = NEEDS_ALLOCATES if re.search("@allocates|returning of array|array_allocate", text) else cause
        raise _error(kernel, cause, int(lines[0]) if lines else 0) from error


def require_no_lost_result(kernel: Kernel, argument_types: tuple[Any, ...], result: Any) -> None:
    """A method that overrides one with no result is called for what it writes, and anything it returned is lost."""
    owner = getattr(next(iter(argument_types), None), "python_class", object)
    inherited = (vars(base).get(kernel.function.__name__) for base in owner.__mro__)
    if result != types.none and any(getattr(m, "__annotations__", {}).get("return", 0) is None for m in inherited):
        raise _error(kernel, "it must return nothing, and write any result into the array that it is given")


def require_no_lost_fraction(kernel: Kernel, typed: Any) -> None:
    """Numba would turn a float into the type of the field without a word."""
    for store in (store for block in typed.blocks.values() for store in block.find_insts(ir.SetAttr)):
        field = getattr(typed.typemap[store.target.name], "field_dict", {}).get(store.attr)
        if isinstance(field, types.Integer) and isinstance(typed.typemap[store.value.name], types.Float):
            cause = f"the field {store.attr} would cut off a fraction: start it as a float, such as 0.0"
            raise _error(kernel, cause, store.loc.line)


def _error(kernel: Kernel, cause: str, line: int = 0) -> CompileError:
    code = kernel.function.__code__
    return CompileError(code.co_filename, line or code.co_firstlineno, f"cannot compile {code.co_qualname}: {cause}")
