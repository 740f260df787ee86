"""Learning on data streams: MOA's task strings, files and numbers, in Python.

Every component is here too, as a class: `moapy.HoeffdingTree(grace_period=50)`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from moapy.core.version import __version__ as __version__

if TYPE_CHECKING:
    from moapy.components import *  # noqa: F403
    from moapy.core.errors import DataError as DataError
    from moapy.core.errors import MoapyError as MoapyError
    from moapy.evaluation.curve import Curve as Curve
    from moapy.formats.arff.table import Table as Table
    from moapy.formats.arff.table import read_arff as read_arff
    from moapy.learners.model_file import load_model as load_model
    from moapy.learners.plain.estimators import plug_in as plug_in
    from moapy.learners.plain.learner import PythonClassifier as PythonClassifier
    from moapy.learners.plain.learner import PythonRegressor as PythonRegressor
    from moapy.options.errors import TaskError as TaskError
    from moapy.options.parser import parse as parse
    from moapy.streams.given import stream as stream
    from moapy.streams.samples import sample_path as sample_path
    from moapy.tasks.running import Interrupted as Interrupted
    from moapy.tasks.running import run as run

_MODULES = {
    "Curve": "evaluation.curve",
    "DataError": "core.errors",
    "Interrupted": "tasks.running",
    "MoapyError": "core.errors",
    "PythonClassifier": "learners.plain.learner",
    "PythonRegressor": "learners.plain.learner",
    "Table": "formats.arff.table",
    "TaskError": "options.errors",
    "load_model": "learners.model_file",
    "parse": "options.parser",
    "plug_in": "learners.plain.estimators",
    "read_arff": "formats.arff.table",
    "run": "tasks.running",
    "sample_path": "streams.samples",
    "stream": "streams.given",
}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name not in _MODULES and name.islower():
        raise AttributeError(f"module 'moapy' has no attribute '{name}'")
    return getattr(import_module(f"moapy.{_MODULES.get(name, 'components')}"), name)


def __dir__() -> list[str]:
    return [*_MODULES, *import_module("moapy.components").by_name()]
