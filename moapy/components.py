"""Every component, by the name of its class. `components.pyi` gives editors their options."""

from functools import cache
from typing import Any

from moapy.options.component import Component
from moapy.options.errors import nearest
from moapy.options.registry import built_in


@cache
def by_name() -> dict[str, type[Component]]:
    return {component.python_name(): component for component in built_in()}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return list(by_name())
    if name.startswith("_") or name not in by_name():
        known = {each.moa_name.rpartition(".")[2]: own for own, each in by_name().items()} | {n: n for n in by_name()}
        guess = known.get(nearest(name, known) or "")
        raise AttributeError(f"module 'moapy' has no attribute '{name}'" + f". Did you mean {guess}?" * bool(guess))
    return by_name()[name]
