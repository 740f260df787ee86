"""A job for another machine, which may run another system. Paths travel as text, and files under their hashes."""

import pickle
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from moapy.core.errors import USER_ERRORS, explain
from moapy.experiments.execution.code import plugin_digest
from moapy.experiments.execution.job import Job, Outcome
from moapy.experiments.execution.trial import Fingerprints, files_under
from moapy.options.kinds import path_of
from moapy.options.plugin_code import declaring_modules, plugin_code
from moapy.options.plugins import is_plugin_file, load_plugin


class Shipment(NamedTuple):
    """The job stays pickled until its plugins are loaded. Every name is a path from `folder`, where it arrives."""

    job: bytes
    jar: str
    plugins: tuple[str, ...]
    plugin_digest: str
    files: dict[str, str]
    """The name of each file that it needs, and what the sender calls it."""
    folder: str = ""

    def has_arrived(self) -> bool:
        return all(Path(self.folder, name).exists() for name in self.files)

    def outcome(self) -> Outcome:
        try:
            outcome = self._outcome()
        except USER_ERRORS as error:
            outcome = explain(error)
        except Exception as error:  # such as a plugin's import of what this machine lacks
            outcome = f"on the cluster: {type(error).__name__}: {error}"
        for name, original in self.files.items():
            outcome = outcome.replace(str(Path(self.folder, name)), original) if isinstance(outcome, str) else outcome
        return outcome

    def _outcome(self) -> Outcome:
        if (modules := str(Path(self.folder, self.plugin_digest))) not in sys.path:
            sys.path.insert(0, modules)
        for name in self.plugins:
            load_plugin(Path(self.folder, name))
        job: Job = pickle.loads(self.job)
        code = plugin_code(declaring_modules(job.trials[0].task))
        if plugin_digest(code) != self.plugin_digest:
            return f"a worker has other versions of what the plugin imports: {', '.join(code.packages) or 'none'}"
        return job.moved(lambda name: str(Path(self.folder, name))).outcome()


def packed(job: Job, fingerprints: Fingerprints) -> tuple[Shipment, Mapping[str, Path]]:
    """Return the shipment, and the files to send ahead of it by their names there."""
    files: dict[str, Path] = {}

    def name_of(file: str) -> str:
        path = path_of(file)
        name = fingerprints.digest(path) + re.sub(r"[^\w.]", "", "".join(path.suffixes[-2:]), flags=re.ASCII)
        parts = files_under(path) if path.is_dir() else {}
        files.update({f"{name}/{inner}": part for inner, part in parts.items()} if parts else {name: path})
        return name

    moved, (code, digest) = job.moved(name_of), fingerprints.plugins(job.trials[0].task)
    names = {
        module: f"{digest}/{module.replace('.', '/')}{'/__init__' * (path.stem == '__init__')}{path.suffix}"
        for module, path in code.modules.items()
    }
    files |= {names[module]: path for module, path in code.modules.items()}
    plugins = tuple(name for module, name in names.items() if is_plugin_file(module))
    originals = {name: str(path) for name, path in files.items()}
    return Shipment(pickle.dumps(moved), moved.jar, plugins, digest, originals), files
