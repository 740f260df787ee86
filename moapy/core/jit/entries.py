"""Calls from Python into compiled code."""

from collections.abc import Callable, Hashable
from typing import Any

import numba
import numpy as np

from moapy.core.compiled import Compiled, Kernel
from moapy.core.jit.cache import KernelCache


def cached_entry(function: Callable[..., Any], name: str, module: str) -> Any:
    """Compile `function` on demand. `module` is where the source that it runs starts."""
    dispatcher = numba.njit(function, nogil=True, no_cfunc_wrapper=True, no_rewrites=True)
    dispatcher._cache = KernelCache(name, module)
    return dispatcher


def entry_to(kernel: Kernel) -> Callable[..., Any]:
    function, scope = kernel.function, {"kernel": kernel, "__name__": __name__}
    # Not *arguments: Numba would then work out the types of a call in Python, which takes some 40 microseconds.
    parameters = ", ".join(f"argument{i}" for i in range(function.__code__.co_argcount))
    exec(f"def entry({parameters}): return kernel({parameters})", scope)
    entry: Any = scope["entry"]
    # Machine code is linked by name, across processes too.
    entry.__qualname__ = f"entry.{function.__module__}.{function.__qualname__}"
    dispatcher, known = cached_entry(entry, function.__qualname__, function.__module__), dict[Hashable, Any]()

    def call(*arguments: Any) -> Any:
        """Numba would work out the arguments' types in Python at each call, which takes ten times as long."""
        kinds = tuple(map(_kind, arguments))
        if kinds not in known:
            known[kinds] = dispatcher._compile_for_args(arguments)
        return known[kinds](arguments)

    return call


def _kind(value: Any) -> Hashable:
    """Return something that differs between values of different Numba types."""
    if type(value) is np.ndarray:
        return value.dtype, value.ndim, value.flags.num
    return (value._numba_type_ if isinstance(value, Compiled) else numba.typeof(value)).name
