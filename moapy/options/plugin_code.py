"""All the code from outside moapy that a component runs: the plugins that declare its parts, and what they import."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

from moapy.options.component import Component
from moapy.options.plugins import LOADED_WITH


class PluginCode(NamedTuple):
    modules: dict[str, Path]
    """The user's own files, by the names that they are imported under."""
    packages: tuple[str, ...]
    """The installed packages that those import, each with its version."""


def declaring_modules(component: Component) -> tuple[str, ...]:
    names = {type(part).__module__ for part in component.walk()}
    return tuple(sorted(name for name in names if _is_foreign(name)))


def plugin_code(declaring: tuple[str, ...]) -> PluginCode:
    """Imports are read from the source, since one inside a function has not happened yet."""
    own_packages = {_top(name) for name in declaring}
    names, modules, installed = list(declaring), dict[str, Path](), set[str]()
    for name in names:
        if (file := _file_of(name)) is None:
            continue
        if _is_installed(file) and _top(name) not in own_packages:
            installed.add(_top(name))
            continue
        modules[name] = file
        imported = dict.fromkeys([name.rpartition(".")[0], *_imports(name, file), *LOADED_WITH.get(name, ())])
        names += [each for each in imported if _is_foreign(each) and each not in names]
    return PluginCode(modules, tuple(sorted({version for name in installed for version in _versions(name)})))


def _top(name: str) -> str:
    return name.partition(".")[0]


def _is_foreign(name: str) -> bool:
    return _top(name) not in ("", "moapy") and _top(name) not in sys.stdlib_module_names


def _is_installed(file: Path) -> bool:
    in_site = any(file.is_relative_to(sysconfig.get_path(kind)) for kind in ("purelib", "platlib"))
    return in_site or not {"site-packages", "dist-packages"}.isdisjoint(file.parts)


def _file_of(name: str) -> Path | None:
    file = getattr(sys.modules[name], "__file__", None) if name in sys.modules else getattr(_spec(name), "origin", None)
    return Path(file) if file and Path(file).is_file() else None


def _spec(name: str) -> object:
    """Unlike `find_spec`, this imports no parent package."""
    parent, _, last = name.rpartition(".")
    with suppress(ImportError, ValueError):
        if not parent:
            return find_spec(name)
        return PathFinder.find_spec(last, list(getattr(_spec(parent), "submodule_search_locations", None) or ()))
    return None


def _imports(name: str, file: Path) -> Iterator[str]:
    """Yield each name that may be a module which the file imports."""
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # an extension module, or one whose import will fail
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level) if package or not level:
                with suppress(ImportError):
                    source = resolve_name("." * level + (module or ""), package)
                    yield from (source, *(f"{source}.{alias.name}" for alias in aliases))
            case ast.Call(func=called, args=[ast.Constant(value=str(module)), *_]) if "import" in ast.unparse(called):
                yield module


@cache
def _distributions() -> dict[str, list[str]]:
    return import_module("importlib.metadata").packages_distributions()


def _versions(package: str) -> list[str]:
    version = import_module("importlib.metadata").version
    return [f"{name} {version(name)}" for name in _distributions().get(package, ())]
