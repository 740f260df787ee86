"""One run of an experiment, and the key that its result is stored under."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import DataError
from moapy.core.version import __version__
from moapy.experiments.store import MOAPY
from moapy.options.kinds import path_of
from moapy.options.plugins import source_files
from moapy.tasks.evaluation_task import EvaluationTask


class Trial(NamedTuple):
    task: EvaluationTask
    engine: str = MOAPY


class Fingerprints:
    """The hashes of input files. Each is read once."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[str, object]] = {}

    def digest(self, path: Path) -> str:
        if path not in self._known:
            stamp = _stamp(path)
            if not path.is_file():
                raise DataError(path, None, "an experiment needs a file here, which it can read more than once")
            with path.open("rb") as file:
                self._known[path] = hashlib.file_digest(file, "sha256").hexdigest(), stamp
        return self._known[path][0]

    def require_unchanged(self, path: Path) -> None:
        if _stamp(path) != self._known[path][1]:
            raise DataError(path, None, "it changed during the experiment")

    def key(self, trial: Trial, jar: Path | None) -> str:
        """The names of files are no part of it, so they can move."""
        task = trial.task
        if task.files():
            task = task.with_files(lambda _, file: self.digest(path_of(file)))
        engine = trial.engine if trial.engine == MOAPY or jar is None else self.digest(jar)
        return hashlib.sha256(
            ascii((__version__, engine, str(task), *map(self.digest, source_files(task)))).encode()
        ).hexdigest()


def _stamp(path: Path) -> object:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
