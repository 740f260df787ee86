"""One run of an experiment, and the key that its result is stored under."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import DataError
from moapy.core.version import __version__
from moapy.experiments.execution.code import library_versions, moapy_digest, plugin_digest
from moapy.experiments.store import MOAPY
from moapy.options.kinds import path_of
from moapy.options.plugin_code import PluginCode, declaring_modules, plugin_code
from moapy.tasks.evaluation_task import EvaluationTask
from moapy.tasks.task import Task

_KEY_VERSION = "0.1.0"


class Trial(NamedTuple):
    task: EvaluationTask
    engine: str = MOAPY


class Key(NamedTuple):
    """Hashes of what a result was asked for by, and of the code that makes it."""

    trial: str
    code: str
    trial_in_format_1: str
    """That format had no hash of the code, and counted a plugin's own file as a part of the trial."""


class Fingerprints:
    """The hashes of input files and of code. Each file is read once."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[str, object]] = {}
        self._plugins: dict[tuple[str, ...], tuple[PluginCode, str]] = {}

    @cached_property
    def moapy(self) -> str:
        return moapy_digest()

    @cached_property
    def _versions(self) -> list[str]:
        return [__version__, *library_versions()]

    def digest(self, path: Path) -> str:
        if path not in self._known:
            stamp = _stamp(path)
            if path.is_dir():
                digest = _hash([(name, self.digest(part)) for name, part in files_under(path).items()])
            elif path.is_file():
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
            else:
                raise DataError(path, None, "an experiment needs a file here, which it can read more than once")
            self._known[path] = digest, stamp
        return self._known[path][0]

    def plugins(self, task: Task) -> tuple[PluginCode, str]:
        """Return the task's code from outside moapy, and its hash."""
        if (declaring := declaring_modules(task)) not in self._plugins:
            code = plugin_code(declaring)
            for path in code.modules.values():
                self.digest(path)
            self._plugins[declaring] = code, plugin_digest(code)
        return self._plugins[declaring]

    def require_unchanged(self, path: Path) -> None:
        if _stamp(path) != self._known[path][1]:
            raise DataError(path, None, "it changed during the experiment")

    def key(self, trial: Trial, jar: Path | None) -> Key:
        """The names of files are no part of it, so they can move."""
        task, (code, plugins) = trial.task, self.plugins(trial.task)
        if task.files():
            task = task.with_files(lambda _, file: self.digest(path_of(file)))
        engine = trial.engine if trial.engine == MOAPY or jar is None else self.digest(jar)
        asked = _KEY_VERSION, engine, str(task)
        modules = dict.fromkeys(type(part).__module__ for part in task.walk()) if code.modules else ()
        own_files = [self.digest(code.modules[name]) for name in modules if name in code.modules]
        return Key(_hash(asked), _hash((self.moapy, self._versions, plugins)), _hash((*asked, *own_files)))


def files_under(folder: Path) -> dict[str, Path]:
    """Return them by their paths from the folder, which are the same on every system."""
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*") if path.is_file()))


def _hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _stamp(path: Path) -> object:
    if path.is_dir():
        return [(name, _stamp(part)) for name, part in files_under(path).items()]
    status = path.stat()
    return status.st_size, status.st_mtime_ns
