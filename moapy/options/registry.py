"""Finding components by name."""

import re
from collections.abc import Iterable
from functools import cache, partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TypeVar

from moapy.core.errors import shorten
from moapy.options.component import DECLARED, Component
from moapy.options.errors import MoaOnlyError, TaskError, nearest
from moapy.options.plugins import load_installed_plugins, load_named_plugins

C = TypeVar("C", bound=Component)
_DECLARATION = re.compile(rb'name="(?:\w+\.)*(\w+)"')
_PACKAGES = ("streams", "detectors", "learners", "evaluation", "tasks")


@cache
def _modules_by_name() -> dict[str, list[str]]:
    """Reading the source for the names that it declares takes a tenth of the time of importing it all."""
    root, modules = Path(__file__).parents[1], dict[str, list[str]]()
    for path in (path for package in _PACKAGES for path in sorted((root / package).rglob("*.py"))):
        for name in _DECLARATION.findall(path.read_bytes()):
            modules.setdefault(name.decode(), []).append(".".join(path.relative_to(root.parent).with_suffix("").parts))
    return modules


def built_in() -> list[type[Component]]:
    return [component for component in _declared(Component) if component.__module__.startswith("moapy.")]


def components(role: type[C]) -> list[type[C]]:
    """Return every component of the role, in the order of their names."""
    load_installed_plugins()
    return _declared(role)


def _declared(role: type[C], last_name: str | None = None) -> list[type[C]]:
    """With a last name, others than those of that name may be missing."""
    modules = _modules_by_name()
    for module in chain(*modules.values()) if last_name is None else modules.get(last_name, ()):
        import_module(module)
    load_named_plugins()
    return [component for _, component in sorted(DECLARED.items()) if issubclass(component, role)]


def _ending_in(word: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if f".{name}".endswith(f".{word}")]


def find(word: str, role: type[C]) -> type[C]:
    """Return the component of the role whose MOA class name ends in `word`."""
    matches = find_all(word, role)
    own = [component for component in matches if component.__module__.startswith("moapy.")]
    spelled = ([each for each in matches if each.short_name(package) == word] for package in (role.package, ""))
    for chosen in (matches, *spelled, own):  # the last, so that no plugin hides one of moapy's
        if len(chosen) == 1:
            return chosen[0]
    raise TaskError(f"{word} could be {' or '.join(component.short_name() for component in matches)}")


def find_all(word: str, role: type[C]) -> list[type[C]]:
    """Return the one or more components of the role whose MOA class names end in `word`."""
    for known in (partial(_declared, last_name=word.rpartition(".")[2]), components):
        candidates = {component.moa_name: component for component in known(role)}
        if matches := _ending_in(word, candidates):
            return [candidates[name] for name in matches]
    if others := _ending_in(word, DECLARED):
        raise TaskError(f"{word} is {DECLARED[others[0]].described_role()}, and {role.described_role()} belongs here")
    moa_classes = Path(__file__).with_name("moa_classes.txt").read_text(encoding="ascii").split()
    if _ending_in(word, moa_classes) or word.startswith("weka."):
        raise MoaOnlyError(shorten(word))
    by_last_name = {name.rpartition(".")[2]: component.short_name() for name, component in candidates.items()}
    guess = nearest(word.rpartition(".")[2], by_last_name)
    advice = f"Did you mean {by_last_name[guess]}?" if guess else "`moapy list` shows them all."
    error = TaskError(f"there is no {role.role} named '{shorten(word)}'. {advice}")
    error.choices = [component.short_name(role.package) for component in candidates.values()]
    raise error
