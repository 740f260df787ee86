"""Components from outside moapy: in files that the user names, and behind the entry points of installed packages."""

import hashlib
import os
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from moapy.core.errors import DataError, MoapyError

_VARIABLE, _GROUP = "MOAPY_PLUGINS", "moapy.plugins"
_PREFIX = "moapy_plugin_"
LOADED_WITH: dict[str, list[str]] = {}
"""For each plugin's module, the modules beside it that loading it has imported, by whatever means."""


def add_plugins(paths: Iterable[Path]) -> None:
    """Load these files, here and in every process that this one starts."""
    for path in paths:
        load_plugin(path)
        os.environ[_VARIABLE] = os.pathsep.join(filter(None, [os.environ.get(_VARIABLE), str(path.absolute())]))


@cache
def load_named_plugins() -> None:
    for file in filter(None, os.environ.get(_VARIABLE, "").split(os.pathsep)):
        load_plugin(Path(file))


@cache
def load_installed_plugins() -> None:
    """Looking for them takes a while, so it waits until a name is unknown or all are listed."""
    for entry in import_module("importlib.metadata").entry_points(group=_GROUP):
        try:
            entry.load()
        except Exception as error:
            print(f"moapy: left out the plugin {entry.name}: {type(error).__name__}: {error}", file=sys.stderr)


def load_plugin(path: Path) -> None:
    """The module is named by its content, so it is the same on every machine that is sent the file."""
    source = path.read_bytes()
    name = _PREFIX + hashlib.sha256(source).hexdigest()[:16]
    if name in sys.modules:
        return
    if (spec := spec_from_file_location(name, path.absolute())) is None:
        raise DataError(path, None, "a plugin is a Python file, ending in .py")
    sys.modules[name] = module = module_from_spec(spec)
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it, and last so that none of those hides another
    known = set(sys.modules)
    try:
        exec(compile(source, path.absolute(), "exec"), vars(module))
    except Exception as error:
        failure = failure_in_a_plugin(error) or DataError(path, getattr(error, "lineno", None), _cause(error))
        del sys.modules[name]
        raise failure from error
    LOADED_WITH[name] = [new for new in sorted(sys.modules.keys() - known) if _lies_in(path.absolute().parent, new)]


def _lies_in(folder: Path, module: str) -> bool:
    top = folder / module.partition(".")[0]
    return top.is_dir() or top.with_suffix(".py").is_file()


def failure_in_a_plugin(error: Exception) -> DataError | None:
    """Return the error at the last line of a plugin that it passed through, if there is one."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(_PREFIX)
    ]
    return DataError(*places[-1], _cause(error)) if places else None


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, MoapyError) else f"{type(error).__name__}: {getattr(error, 'msg', error)}"


def is_plugin_file(module: str) -> bool:
    """Say whether the module was loaded from a file that the user named, and so cannot be imported."""
    return module.startswith(_PREFIX)
