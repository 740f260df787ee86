"""Learning on data streams: MOA's task strings, files and numbers, in Python."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from moapy.core.errors import DataError, MoapyError
    from moapy.evaluation.curve import Curve
    from moapy.formats.arff.table import Table, read_arff
    from moapy.options.errors import TaskError
    from moapy.streams.samples import sample_path
    from moapy.tasks.running import Interrupted, run

__version__ = "0.1.0"
__all__ = ["Curve", "DataError", "Interrupted", "MoapyError", "Table", "TaskError", "read_arff", "run", "sample_path"]

_MODULES = {
    "Curve": "evaluation.curve",
    "DataError": "core.errors",
    "Interrupted": "tasks.running",
    "MoapyError": "core.errors",
    "Table": "formats.arff.table",
    "TaskError": "options.errors",
    "read_arff": "formats.arff.table",
    "run": "tasks.running",
    "sample_path": "streams.samples",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'moapy' has no attribute '{name}'")
    return getattr(import_module(f"moapy.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
