"""Finding the LLVM code behind each `@primitive`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from numba.core.registry import cpu_target
from numba.extending import intrinsic

_PRIMITIVES: dict[str, Any] = {}


def emits(declaration: Callable[..., Any]) -> None:
    """Register the code for the primitive of the same name."""
    _PRIMITIVES[declaration.__name__] = intrinsic(declaration)


def function_type(name: str) -> Any:
    for module in ("for_numbers", "for_objects"):
        import_module(f"moapy.core.jit.{module}")
    cpu_target.typing_context.refresh()  # those are first imported in the middle of a compilation
    cpu_target.target_context.refresh()
    return cpu_target.typing_context.resolve_value_type(_PRIMITIVES[name])
