"""Every component, by the name of its class. `components.pyi` gives editors their options."""

from functools import cache
from typing import Any

from moapy.options.component import Component
from moapy.options.registry import built_in


@cache
def by_name() -> dict[str, type[Component]]:
    return {component.python_name(): component for component in built_in()}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return list(by_name())
    if name.startswith("_") or name not in by_name():
        raise AttributeError(f"module 'moapy' has no attribute '{name}'")
    return by_name()[name]
