"""Calls from Python into compiled code."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba

from moapy.core.compiled import Kernel
from moapy.core.jit.cache import KernelCache


def cached_entry(function: Callable[..., Any], name: str, module: str) -> Any:
    """Compile `function` on demand. `module` is where the source that it runs starts."""
    dispatcher = numba.njit(function, nogil=True, no_cfunc_wrapper=True, no_rewrites=True)
    dispatcher._cache = KernelCache(name, module)
    dispatcher.compile = _collector_paused()(dispatcher.compile)
    return dispatcher


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes millions of objects that live on, and searching them for garbage would add a seventh."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def entry_to(kernel: Kernel) -> Callable[..., Any]:
    function, scope = kernel.function, {"kernel": kernel, "__name__": __name__}
    # Not *arguments: Numba would then work out the types of a call in Python, which takes some 40 microseconds.
    parameters = ", ".join(f"argument{i}" for i in range(function.__code__.co_argcount))
    exec(f"def entry({parameters}): return kernel({parameters})", scope)
    entry: Any = scope["entry"]
    # Machine code is linked by name, across processes too.
    entry.__qualname__ = f"entry.{function.__module__}.{function.__qualname__}"
    return cached_entry(entry, function.__qualname__, function.__module__)
