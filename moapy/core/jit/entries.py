"""Calls from Python into compiled code."""

from collections.abc import Callable
from typing import Any

import numba

from moapy.core.collector import collector_paused
from moapy.core.compiled import Kernel
from moapy.core.jit.cache import KernelCache


def cached_entry(function: Callable[..., Any], name: str, module: str) -> Any:
    """Compile `function` on demand. `module` is where the source that it runs starts."""
    dispatcher = numba.njit(function, nogil=True, no_cfunc_wrapper=True, no_rewrites=True)
    dispatcher._cache = KernelCache(name, module)
    dispatcher.compile = collector_paused()(dispatcher.compile)
    return dispatcher


def entry_to(kernel: Kernel) -> Callable[..., Any]:
    function, scope = kernel.function, {"kernel": kernel, "__name__": __name__}
    # Not *arguments: Numba would then work out the types of a call in Python, which takes some 40 microseconds.
    parameters = ", ".join(f"argument{i}" for i in range(function.__code__.co_argcount))
    exec(f"def entry({parameters}): return kernel({parameters})", scope)
    entry: Any = scope["entry"]
    # Machine code is linked by name, across processes too.
    entry.__qualname__ = f"entry.{function.__module__}.{function.__qualname__}"
    return cached_entry(entry, function.__qualname__, function.__module__)


def machine_code(entry: Any, *samples: Any) -> Callable[..., Any]:
    return entry.compile(tuple(map(numba.typeof, samples)))
